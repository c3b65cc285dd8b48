#pragma once

// Repair as steps of a document. Each replaces the parts that it changes, which renumbers them.

#include "hem/core/script/document.h"

namespace hem::edit {

/// Mends all defects in the parts in reach.
void repair_parts(Document::Step& step, Goal goal);

/// Mends the defects of one kind in the parts in reach, or only one of the current part's, by its
/// place in `check`'s list. Throws Refusal if that changes nothing.
void mend_defects(Document::Step& step, DefectKind kind, std::optional<Index> number);

}  // namespace hem::edit
