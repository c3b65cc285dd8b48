#pragma once

// Small moves that get a skin past rounding. Each stays within a few times its vertices' leeway.

#include "hem/core/geometry/crossings.h"
#include "hem/core/solid/skin.h"

namespace hem {

/// Removes the fresh edges that are too short to survive rounding, and the twins that this leaves.
void remove_slivers(Skin& skin);

/// Notes a failure at the vertices of these triangles, and returns the highest heat.
int heat_up(Skin& skin, std::span<const Index> triangles);

}  // namespace hem
