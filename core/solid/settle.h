#pragma once

#include "hem/core/solid/rebuild.h"
#include "hem/core/solid/unite.h"

namespace hem {

/// Mends what rounding did to a united skin, round by round, until it is a solid exactly as it
/// stands. `is_lining` marks the given faces that only line the back of a sheet.
///
/// Returns the shells that had to be rebuilt for that, and how far from the old surface they are.
Rebuilding settle(Skin& skin, const std::vector<std::uint8_t>& is_lining, const Progress& progress);

}  // namespace hem
