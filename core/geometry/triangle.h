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

inline double distance_to_triangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const auto to_segment = [&](const Vec3& from, const Vec3& to) {
    const double along = (p - from).dot(to - from) / (to - from).squaredNorm();
    return (p - from - std::fmin(std::fmax(along, 0), 1) * (to - from)).norm();
  };
  const Vec3 shares = barycentric(p, a, b, c);
  return (shares.array() >= 0).all()
             ? (p - a - shares[1] * (b - a) - shares[2] * (c - a)).norm()
             : std::min({to_segment(a, b), to_segment(b, c), to_segment(c, a)});
}

/// The angle between two vectors, accurate near 0 and near pi.
inline double angle_between(const Vec3& u, const Vec3& v) {
  return std::atan2(u.cross(v).norm(), u.dot(v));
}

}  // namespace hem
