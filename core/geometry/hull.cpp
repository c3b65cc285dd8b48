#include "hem/core/geometry/hull.h"

#include <algorithm>

namespace hem {
namespace {

/// Far more than the rounding of anything here, as a share of its size.
constexpr double hull_margin = 1e-12;

/// Along the longest edge, across its triangle, and along that one's normal.
Eigen::Matrix3d fitting_axes(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  Vec3 along = Vec3::Zero();
  Vec3 beside = Vec3::Zero();
  for (const Triangle& t : triangles)
    for (std::size_t k = 0; k < 3; ++k)
      if (const Vec3 edge = points[t[(k + 1) % 3]] - points[t[k]];
          edge.squaredNorm() > along.squaredNorm()) {
        along = edge;
        beside = points[t[(k + 2) % 3]] - points[t[k]];
      }
  Eigen::Matrix3d axes;
  axes.row(0) = along.normalized();
  axes.row(1) = along.cross(beside).cross(along).normalized();
  axes.row(2) = axes.row(0).cross(axes.row(1));
  return axes.isUnitary(1e-14) ? axes : Eigen::Matrix3d::Identity();
}

}  // namespace

Hull::Hull(const Box& box)
    : axes_(Eigen::Matrix3d::Identity()), centre_(box.center()), reach_(box.sizes() / 2) {}

Hull::Hull(std::span<const Vec3> points, std::span<const Triangle> triangles)
    : axes_(fitting_axes(points, triangles)) {
  Box turned;
  for (const Triangle& t : triangles)
    for (const Index v : t) turned.extend(axes_ * points[v]);
  centre_ = axes_.transpose() * turned.center();
  reach_ = turned.sizes() / 2;

  for (const Index v : triangles[0])
    if (std::ranges::all_of(triangles,
                            [v](const Triangle& t) { return std::ranges::count(t, v) > 0; }))
      hub_ = v;
  if (hub_ == none) return;
  for (Triangle t : triangles) {
    std::ranges::rotate(t, std::ranges::find(t, hub_));
    const Vec3 u = (points[t[1]] - points[hub_]).stableNormalized();
    const Vec3 v = (points[t[2]] - points[hub_]).stableNormalized();
    const double bulge = (u - v).squaredNorm() / 4 + hull_margin;  // of the arc over its chord
    directions_.extend(Box(u.cwiseMin(v).array() - bulge, u.cwiseMax(v).array() + bulge));
  }
}

// Gottschalk, Lin and Manocha 1996, "OBBTree": one of fifteen axes parts two boxes, if any does.
bool Hull::may_cross(const Hull& other) const {
  if (hub_ != none && hub_ == other.hub_) return directions_.intersects(other.directions_);
  const Eigen::Matrix3d turn = axes_ * other.axes_.transpose();
  const Vec3 offset = axes_ * (other.centre_ - centre_);
  const double margin = hull_margin * (centre_.lpNorm<1>() + other.centre_.lpNorm<1>() +
                                       reach_.sum() + other.reach_.sum());
  const auto parts = [&](const Vec3& axis) {
    return std::abs(axis.dot(offset)) > axis.cwiseAbs().dot(reach_) +
                                            (turn.transpose() * axis).cwiseAbs().dot(other.reach_) +
                                            margin;
  };
  for (int i = 0; i < 3; ++i)
    if (parts(Vec3::Unit(i)) || parts(turn.col(i))) return false;
  for (int i = 0; i < 9; ++i)
    if (parts(Vec3::Unit(i / 3).cross(turn.col(i % 3)))) return false;
  return true;
}

}  // namespace hem
