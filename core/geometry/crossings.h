#pragma once

#include <span>
#include <vector>

#include "hem/core/base/progress.h"
#include "hem/core/geometry/polygon.h"

namespace hem {

/// Two triangles, the lower first.
using Crossing = std::array<Index, 2>;

/// All pairs of triangles that have a point in common other than a vertex or edge that they share,
/// exactly and in order. The triangles must be finite, and those without area cross nothing.
/// Throws TooLarge if there are tens of millions.
std::vector<Crossing> find_crossings(std::span<const Vec3> points,
                                     std::span<const Triangle> triangles,
                                     const Progress& progress = {});

/// The same for less work, if each such pair has one of the `suspects` in it.
std::vector<Crossing> find_crossings_near(std::span<const Vec3> points,
                                          std::span<const Triangle> triangles,
                                          std::span<const Index> suspects,
                                          const Progress& progress = {});

}  // namespace hem
