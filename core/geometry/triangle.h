#pragma once

#include "hem/core/geometry/vec.h"

namespace hem {

/// The weights of a, b and c, summing to 1, that give the point of their plane nearest to `p`.
inline Vec3 barycentric(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = (b - a).cross(c - a);
  const double at_b = (p - a).cross(c - a).dot(normal) / normal.squaredNorm();
  const double at_c = (b - a).cross(p - a).dot(normal) / normal.squaredNorm();
  return {1 - at_b - at_c, at_b, at_c};
}

/// The angle between two vectors, accurate near 0 and near pi.
inline double angle_between(const Vec3& u, const Vec3& v) {
  return std::atan2(u.cross(v).norm(), u.dot(v));
}

}  // namespace hem
