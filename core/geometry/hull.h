#pragma once

#include <span>

#include "hem/core/geometry/polygon.h"

namespace hem {

/// A bound on some triangles that stays tight where a box does not: on long, slanting triangles,
/// whose boxes all overlap, and on fans, which all meet in one vertex.
class Hull {
 public:
  explicit Hull(const Box& box = {});
  Hull(std::span<const Vec3> points, std::span<const Triangle> triangles);

  /// False only if no triangle in one can cross any in the other.
  bool may_cross(const Hull& other) const;

 private:
  // An oriented box, with its axes as rows.
  Eigen::Matrix3d axes_;
  Vec3 centre_, reach_;

  // The vertex that all triangles share, if any, and the box around their unit directions from it.
  Index hub_ = none;
  Box directions_;
};

}  // namespace hem
