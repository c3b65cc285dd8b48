#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

namespace hem {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Box = Eigen::AlignedBox3d;
using Transform = Eigen::Affine3d;

inline bool is_finite(const Vec3& p) {
  return std::isfinite(p.x()) && std::isfinite(p.y()) && std::isfinite(p.z());
}

/// The nearest point that float32 can hold.
inline Vec3 rounded_to_float(const Vec3& p) { return p.cast<float>().cast<double>(); }

}  // namespace hem
