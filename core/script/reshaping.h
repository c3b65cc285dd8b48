#pragma once

#include "hem/core/process/subdivide.h"
#include "hem/core/script/document.h"

// The commands that change the resolution of all parts in reach. Their numbers are in commands.cpp.

namespace hem::edit {

using Numbers = std::span<const double>;

/// A parameter that counts `what`. Throws Refusal if it does not.
int whole_number(double number, std::string_view what);
/// A parameter that was given, and not left for the command to work out.
inline std::optional<double> if_given(double number) {
  return std::isnan(number) ? std::nullopt : std::optional(number);
}

void simplify_parts(Document::Step& step, Numbers numbers);
void remesh_parts(Document::Step& step, Numbers numbers);

/// Selected edges are creases.
void subdivide_parts(Document::Step& step, Numbers numbers, std::optional<Scheme> scheme);

/// Smooths the selection, or all if there is none.
void smooth_parts(Document::Step& step, Numbers numbers);

}  // namespace hem::edit
