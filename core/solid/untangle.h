#pragma once

#include "hem/core/base/progress.h"
#include "hem/core/solid/skin.h"

namespace hem {

/// Removes crossings and flat triangles by collapsing edges, flipping them and nudging vertices.
/// Each step is tried exactly and taken only if it helps, so a skin never gets worse. Steps start
/// at the size of the grain and grow to `reach`.
///
/// `tangled` must hold all triangles that are flat or cross another. Returns those that still do.
std::vector<Index> untangle(Skin& skin, std::vector<Index> tangled, double reach,
                            const Progress& progress);

}  // namespace hem
