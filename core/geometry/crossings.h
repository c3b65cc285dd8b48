#pragma once

#include <span>
#include <vector>

#include "hem/core/base/progress.h"
#include "hem/core/geometry/polygon.h"

namespace hem {

/// Two triangles, the lower first.
using Crossing = std::array<Index, 2>;

/// Their number can be the square of the triangles'. Resolving so many takes some 40 GB.
inline constexpr std::size_t most_crossings = 20'000'000;

/// All pairs of triangles that have a point in common other than a vertex or edge that they share,
/// exactly and in order. The triangles must be finite, and those without area cross nothing.
/// Throws TooLarge if there are more than `most`.
std::vector<Crossing> find_crossings(std::span<const Vec3> points,
                                     std::span<const Triangle> triangles,
                                     const Progress& progress = {},
                                     std::size_t most = most_crossings);

/// The same for less work, if each such pair has one of the `suspects` in it.
std::vector<Crossing> find_crossings_near(std::span<const Vec3> points,
                                          std::span<const Triangle> triangles,
                                          std::span<const Index> suspects,
                                          const Progress& progress = {});

}  // namespace hem
