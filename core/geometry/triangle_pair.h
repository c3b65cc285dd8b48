#pragma once

// How two triangles meet, exactly. Both must be finite and have some area.

#include <vector>

#include "hem/core/geometry/exact_point.h"
#include "hem/core/geometry/polygon.h"

namespace hem {

using Corners = std::array<Vec3, 3>;

inline Corners corners_of(std::span<const Vec3> points, const Triangle& t) {
  return {points[t[0]], points[t[1]], points[t[2]]};
}

inline Box box_of(std::span<const Vec3> points, const Triangle& t) {
  return {points[t[0]].cwiseMin(points[t[1]]).cwiseMin(points[t[2]]),
          points[t[0]].cwiseMax(points[t[1]]).cwiseMax(points[t[2]])};
}

/// Whether two triangles have a point in common, other than a vertex or edge that they share.
bool triangles_cross(std::span<const Vec3> points, const Triangle& s, const Triangle& t);

/// A segment or a single point in a triangle, and another plane that holds it.
struct Cut {
  ExactPoint from, to;
  Plane plane;
};

/// What each of two triangles must be cut along to meet the other only in edges and vertices.
std::array<std::vector<Cut>, 2> cuts_between(const Corners& s, const Corners& t);

}  // namespace hem
