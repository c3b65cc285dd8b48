#pragma once

#include <vector>

#include "hem/core/detect/sheets.h"

namespace hem {

/// Pairs the loose sides at edges where more than two faces meet, so that closed shells stay closed
/// and apart, and fins come off. `junctions` lists the sides at each such edge that have no twin.
void pair_at_junctions(const Survey& survey, const Lists& junctions, Sheets& sheets,
                       std::vector<Index>& twin);

}  // namespace hem
