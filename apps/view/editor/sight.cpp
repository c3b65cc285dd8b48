#include "hem/apps/view/editor/sight.h"

#include <atomic>

#include "hem/core/soup/triangulate.h"

namespace hem::view {
namespace {

/// A point is hidden only if it lies this share of its distance behind a face.
constexpr double least_gap = 1e-4;

/// The place in the picture, and how near it is. Planes stay planes.
Vec3 in_perspective(const Vec3& point) { return Vec3(point.x(), point.y(), 1) / -point.z(); }

/// A box in perspective around all that lies behind some points.
template <class Points>
Box shadow_bounds(const Points& points) {
  constexpr double far = std::numeric_limits<double>::max();
  Box box;
  for (const Vec3& point : points) {
    if (point.z() >= 0) return {Vec3::Constant(-far), Vec3::Constant(far)};
    box.extend(in_perspective(point));
  }
  box.min().z() = 0;
  return box;
}

}  // namespace

Sight::Sight(std::span<const Vec3> points)
    : places_(tabulate<Vec3>(count(points), [&](Index i) { return in_perspective(points[i]); })),
      tree_(count(points), [&](Index i) { return Box(places_[i]); }),
      is_hidden_(points.size()) {}

void Sight::block(const Soup& soup, const Transform& to_eye) {
  if (places_.empty()) return;
  const auto points = tabulate<Vec3>(soup.vertex_count(),
                                     [&](Index v) -> Vec3 { return to_eye * soup.positions[v]; });
  const auto point_of = [&](Index vertex) -> const Vec3& { return points[vertex]; };
  for_each_block(soup.faces.size(), [&](Index, Index begin, Index end) {
    std::vector<Triangle> triangles;
    for (Index face = begin; face < end; ++face)
      if (shadow_bounds(soup.faces[face] | std::views::transform(point_of))
              .intersects(tree_.nodes()[0].bounds()))
        append_corner_triangles(soup, face, triangles);
    for (const auto& [a, b, c] : triangles)
      block(points[soup.faces.vertex(a)], points[soup.faces.vertex(b)],
            points[soup.faces.vertex(c)]);
  });
}

void Sight::block(const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = (b - a).cross(c - a);
  const double volume = normal.dot(a);
  if (!std::isnormal(volume)) return;
  // The rows give a point as a sum of the corners, and then the total of those weights. In the
  // shadow none is negative and the total is above 1, which in perspective is four half-spaces.
  Eigen::Matrix<double, 4, 3> slopes;
  slopes << b.cross(c - b).transpose(), c.cross(a - c).transpose(), a.cross(b - a).transpose(),
      normal.transpose();
  slopes /= volume;
  const Eigen::Vector4d levels = slopes.col(2);
  slopes.col(2) << 1e-9, 1e-9, 1e-9, -1 - least_gap;

  const Box bounds = shadow_bounds(std::array{a, b, c});
  const Eigen::Matrix<double, 4, 3> rising = slopes.cwiseMax(0);
  const Eigen::Matrix<double, 4, 3> falling = slopes.cwiseMin(0);
  tree_.search(
      [&](const Box& box) {
        return box.intersects(bounds) &&
               ((rising * box.max() + falling * box.min()).array() >= levels.array()).all();
      },
      [&](Index point) {
        if (((slopes * places_[point]).array() >= levels.array()).all())
          std::atomic_ref(is_hidden_[point]).store(1, std::memory_order_relaxed);
      });
}

}  // namespace hem::view
