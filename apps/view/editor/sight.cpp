#include "hem/apps/view/editor/sight.h"

#include <atomic>
#include <bit>

#include "hem/core/soup/triangulate.h"

namespace hem::view {
namespace {

/// A point is hidden only if it lies this share of its distance behind a face.
constexpr double least_gap = 1e-4;

/// The faces that one task takes.
constexpr Index run_length = 256;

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
    : is_hidden_(points.size()),
      open_(tabulate<Index>(count(points), std::identity{})),
      places_(tabulate<Vec3>(count(points), [&](Index i) { return in_perspective(points[i]); })),
      tree_(count(points), [&](Index i) { return Box(places_[i]); }) {}

void Sight::block(const Soup& soup, const Transform& to_eye) {
  const auto points = tabulate<Vec3>(soup.vertex_count(),
                                     [&](Index v) -> Vec3 { return to_eye * soup.positions[v]; });
  const auto point_of = [&](Index vertex) -> const Vec3& { return points[vertex]; };
  const auto block_run = [&](Index run) {
    std::vector<Triangle> triangles;
    for (Index face = run * run_length; face < std::min((run + 1) * run_length, soup.faces.size());
         ++face)
      if (touch(shadow_bounds(soup.faces[face] | std::views::transform(point_of)),
                tree_.nodes()[0].bounds()))
        append_corner_triangles(soup, face, triangles);
    std::size_t hidden = 0;
    for (const auto& [a, b, c] : triangles)
      hidden += block(points[soup.faces.vertex(a)], points[soup.faces.vertex(b)],
                      points[soup.faces.vertex(c)]);
    return hidden;
  };
  // Where many layers lie behind each other, a small sample of the faces hides most points. So
  // each wave takes as many as all before it, from between them, and looks only at what is left.
  const Index runs = (soup.faces.size() + run_length - 1) / run_length;
  for (Index step = std::bit_ceil(runs); step > 0 && !open_.empty(); step /= 2) {
    std::atomic<std::size_t> hidden = 0;
    run_tasks((runs + step) / (2 * step),
              [&](Index i) { hidden += block_run((2 * i + 1) * step - 1); });
    hidden_since_ += hidden;
    if (hidden_since_ > open_.size()) forget_hidden();
  }
}

void Sight::forget_hidden() {
  const std::vector<Index> kept =
      indices_where(count(open_), [&](Index i) { return sees(open_[i]); });
  open_ = gather(open_, kept);
  places_ = gather(places_, kept);
  tree_ = Bvh(count(places_), [&](Index i) { return Box(places_[i]); });
  hidden_since_ = 0;
}

Index Sight::block(const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = (b - a).cross(c - a);
  const double volume = normal.dot(a);
  if (!std::isnormal(volume)) return 0;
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
  Index hidden = 0;
  tree_.search(
      [&](const Box& box) {
        return touch(box, bounds) &&
               ((rising * box.max() + falling * box.min()).array() >= levels.array()).all();
      },
      [&](Index point) {
        if (((slopes * places_[point]).array() >= levels.array()).all()) {
          std::atomic_ref(is_hidden_[open_[point]]).store(1, std::memory_order_relaxed);
          ++hidden;
        }
      });
  return hidden;
}

}  // namespace hem::view
