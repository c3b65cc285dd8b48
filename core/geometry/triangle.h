#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include "hem/core/geometry/vec.h"

namespace hem {

/// The weights of a, b and c, summing to 1, that give the point of their plane nearest to `p`.
inline Vec3 barycentric(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = (b - a).cross(c - a);
  const double at_b = (p - a).cross(c - a).dot(normal) / normal.squaredNorm();
  const double at_c = (b - a).cross(p - a).dot(normal) / normal.squaredNorm();
  return {1 - at_b - at_c, at_b, at_c};
}

/// The weights of a, b and c that give the point of the triangle nearest to `p`.
inline Vec3 nearest_shares(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  Vec3 in_plane = barycentric(p, a, b, c);
  if ((in_plane.array() >= 0).all()) return in_plane;
  const std::array corners{&a, &b, &c};
  Vec3 best = Vec3::UnitX();
  double least = std::numeric_limits<double>::infinity();
  for (int k = 0; k < 3; ++k) {
    if (in_plane[(k + 2) % 3] >= 0) continue;  // only a side that faces `p` can be nearest
    const Vec3 &from = *corners[k], side = *corners[(k + 1) % 3] - from;
    const double along = std::min(1.0, std::max(0.0, (p - from).dot(side) / side.squaredNorm()));
    if (const double gap = (p - from - along * side).squaredNorm(); gap < least) {
      least = gap;
      best = (1 - along) * Vec3::Unit(k) + along * Vec3::Unit((k + 1) % 3);
    }
  }
  return best;
}

/// From 0 for a triangle without area to 1 for an equilateral one.
inline double triangle_quality(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double squares = (b - a).squaredNorm() + (c - b).squaredNorm() + (a - c).squaredNorm();
  return squares > 0 ? 2 * std::numbers::sqrt3 * (b - a).cross(c - a).norm() / squares : 0;
}

/// Over its longest side.
inline double triangle_height(const Vec3& a, const Vec3& b, const Vec3& c) {
  return (b - a).cross(c - a).norm() /
         std::sqrt(std::max({(b - a).squaredNorm(), (c - b).squaredNorm(), (a - c).squaredNorm()}));
}

inline double distance_to_triangle(const Vec3& p, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 shares = nearest_shares(p, a, b, c);
  return (p - a - shares[1] * (b - a) - shares[2] * (c - a)).norm();
}

/// The angle between two vectors, accurate near 0 and near pi.
inline double angle_between(const Vec3& u, const Vec3& v) {
  return std::atan2(u.cross(v).norm(), u.dot(v));
}

}  // namespace hem
