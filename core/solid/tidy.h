#pragma once

// Small moves that get a skin past rounding. Each stays within a few times its vertices' leeway.

#include "hem/core/geometry/crossings.h"
#include "hem/core/solid/skin.h"

namespace hem {

/// Removes the fresh edges and triangles that are too small or thin to survive rounding.
void remove_slivers(Skin& skin);

/// Notes a failure at the vertices of these crossings, and returns the highest heat.
int heat_up(Skin& skin, std::span<const Crossing> crossings);

/// Pushes outward those vertices of the crossings that have failed before. Gaps too thin to round
/// become overlaps, which uniting removes, and walls too thin to round thicken. As in Valque and
/// Lazard 2025, "Resolving self-intersections in 3D meshes while preserving floating-point
/// coordinates", the old vertices move much further than the new ones will be rounded.
bool swell(Skin& skin, std::span<const Crossing> crossings);

}  // namespace hem
