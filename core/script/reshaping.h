#pragma once

#include "hem/core/process/subdivide.h"
#include "hem/core/script/document.h"

// The commands that change the resolution of all parts in reach. Their numbers are in commands.cpp.

namespace hem::edit {

using Numbers = std::span<const double>;

void simplify_parts(Document::Step& step, Numbers numbers);
void remesh_parts(Document::Step& step, Numbers numbers);

/// Selected edges are creases.
void subdivide_parts(Document::Step& step, Numbers numbers, std::optional<Scheme> scheme);

/// Smooths the selection, or all if there is none.
void smooth_parts(Document::Step& step, Numbers numbers);

}  // namespace hem::edit
