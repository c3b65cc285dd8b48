#include "hem/core/geometry/hulls.h"

#include <algorithm>

#include "hem/core/geometry/triangle_pair.h"

namespace hem {
namespace {

/// Far more than the rounding of anything here, as a share of its size.
constexpr double hull_margin = 1e-13;

/// A leaf gets a hull if the square of its box's diagonal is this many times its area.
constexpr double slender_leaf = 50;

constexpr std::size_t most_points = 3 * Bvh::leaf_size;

/// Whether a leaf's box holds much more than its triangles: if they are slivers, or lie behind
/// each other like the fins of a heat sink. The two sides of a thin wall are too few for that to
/// matter, and then a `branch` of a few leaves is much larger than one.
bool needs_hull(const Bvh::Node& leaf, const Bvh::Node& branch, std::span<const Vec3> points,
                std::span<const Triangle> triangles) {
  double area = 0;
  Vec3 facing = Vec3::Zero();  // their normals, each turned to agree
  for (const auto& [a, b, c] : triangles.subspan(leaf.begin, leaf.size())) {
    const Vec3 normal = (points[b] - points[a]).cross(points[c] - points[a]) / 2;
    area += normal.norm();
    facing += std::copysign(1, normal.dot(facing)) * normal;
  }
  const Vec3 sizes = leaf.high - leaf.low;
  if (sizes.squaredNorm() > slender_leaf * area) return true;
  if (2 * sizes.squaredNorm() < (branch.high - branch.low).squaredNorm()) return false;
  const Vec3 shadows(sizes.y() * sizes.z(), sizes.z() * sizes.x(), sizes.x() * sizes.y());
  return (facing.cwiseAbs().array() > shadows.array() + 0.1 * area).any() &&
         facing.norm() > 0.9 * area;
}

/// A box around the unit directions that lead from a vertex into its triangle.
Box directions_from(Index vertex, std::span<const Vec3> points, const Triangle& t) {
  const auto [hub, b, c] = corners_of(points, starting_at(t, vertex));
  const Vec3 u = (b - hub).stableNormalized();
  const Vec3 v = (c - hub).stableNormalized();
  const double bulge = (u - v).squaredNorm() / 4 + hull_margin;  // of the arc over its chord
  return {u.cwiseMin(v).array() - bulge, u.cwiseMax(v).array() + bulge};
}

/// The line that no point rises above, and that is lowest at `middle`: its value at 0 and its
/// slope. That is the edge of their convex hull there, which a few steps of the simplex method
/// find.
std::pair<double, double> line_over(std::span<const Vec3> points, const Vec3& up, double middle) {
  double slope = 0;
  for (int step = 0;; ++step) {
    std::array<Vec2, 2> highest;  // on either side of the middle, by their height over the slope
    highest.fill({0, -std::numeric_limits<double>::infinity()});
    for (const Vec3& p : points) {
      Vec2& best = highest[p.x() > middle ? 1 : 0];
      if (const double height = p.dot(up) - slope * p.x(); height > best.y())
        best = {p.x(), height};
    }
    const Vec2 rise = highest[1] - highest[0];
    const double steeper = slope + rise.y() / rise.x();
    if (step == 4 || !(std::abs(steeper) < 1) || std::abs(steeper - slope) < hull_margin)
      return {std::max(highest[0].y(), highest[1].y()), slope};
    slope = steeper;
  }
}

/// For each triangle, the vertex with the most triangles, if that has very many, or else `none`.
/// Empty if there is no such vertex.
std::vector<Index> find_hubs(std::span<const Triangle> triangles, Index vertex_count) {
  constexpr Index many = 64;
  if (triangles.size() <= many) return {};
  std::vector<Index> uses = large_vector<Index>(vertex_count);
  for (const Triangle& t : triangles)
    for (const Index vertex : t) ++uses[vertex];
  if (!any_index(vertex_count, [&](Index v) { return uses[v] > many; })) return {};
  return tabulate<Index>(count(triangles), [&](Index t) {
    const Index hub = std::ranges::max(triangles[t], {}, [&](Index v) { return uses[v]; });
    return uses[hub] > many ? hub : none;
  });
}

}  // namespace

Bvh triangle_tree(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  return {count(triangles), [&](Index t) { return box_of(points, triangles[t]); },
          find_hubs(triangles, count(points))};
}

void Hulls::Hull::fit(const Vec3& along, const Vec3& beside, std::span<const Vec3> points) {
  axes.row(0) = along.normalized();
  axes.row(1) = along.cross(beside).cross(along).normalized();
  axes.row(2) = axes.row(0).cross(axes.row(1));
  if (!axes.isUnitary(1e-14)) axes.setIdentity();

  std::array<Vec3, most_points> slots;
  const std::span turned(slots.data(), points.size());
  Box box;
  for (std::size_t i = 0; i < points.size(); ++i)
    box.extend(turned[i] = axes * (points[i] - points[0]));
  const double margin = hull_margin * (points[0].lpNorm<1>() + box.sizes().sum());
  const double start = box.min().x() - margin;
  for (Vec3& p : turned) p.x() -= start;
  origin = points[0] + start * axes.row(0).transpose();
  length = box.sizes().x() + 2 * margin;
  for (int k = 0; k < 2; ++k) {
    std::tie(upper.value[k], upper.slope[k]) = line_over(turned, Vec3::Unit(k + 1), length / 2);
    std::tie(lower.value[k], lower.slope[k]) = line_over(turned, -Vec3::Unit(k + 1), length / 2);
  }
  upper.value += 2 * margin;
  lower.value += 2 * margin;
}

Hulls::Vertices Hulls::Hull::vertices_seen_from(const Hull& other) const {
  const Eigen::Matrix3d turn = other.axes * axes.transpose();
  const Vec3 start = other.axes * (origin - other.origin);
  Vertices corners;
  for (int end = 0; end < 2; ++end) {
    const double x = end * length;
    const Eigen::Array2d high = upper.value + x * upper.slope;
    const Eigen::Array2d low = -(lower.value + x * lower.slope);
    const Eigen::Array2d y(low[0], high[0]);
    for (int axis = 0; axis < 3; ++axis) {
      const Eigen::Array2d middle = start[axis] + turn(axis, 0) * x + turn(axis, 1) * y;
      corners.block<2, 1>(4 * end, axis) = middle + turn(axis, 2) * low[1];
      corners.block<2, 1>(4 * end + 2, axis) = middle + turn(axis, 2) * high[1];
    }
  }
  return corners;
}

/// Whether all the points, as seen from here, lie beyond one of the six faces.
bool Hulls::Hull::is_clear_of(const auto& points) const {
  const auto x = points.col(0);
  const double margin = hull_margin * points.abs().maxCoeff();
  for (int k = 0; k < 2; ++k)
    if ((points.col(k + 1) - upper.slope[k] * x).minCoeff() > upper.value[k] + margin ||
        (-points.col(k + 1) - lower.slope[k] * x).minCoeff() > lower.value[k] + margin)
      return true;
  return x.maxCoeff() < -margin || x.minCoeff() > length + margin;
}

unsigned Hulls::Hull::reached_by(std::span<const Vec3> points,
                                 std::span<const Triangle> triangles) const {
  const auto is_clear = [&](const Triangle& t) {
    if (std::ranges::contains(t, hub)) return !touch(directions, directions_from(hub, points, t));
    Eigen::Array33d corners;
    for (int k = 0; k < 3; ++k) corners.row(k) = axes * (points[t[k]] - origin);
    return is_clear_of(corners);
  };
  unsigned bits = 0;
  for (Index i = 0; i < count(triangles); ++i) bits |= (is_clear(triangles[i]) ? 0U : 1U) << i;
  return bits;
}

double Hulls::Hull::squared_gap(const Vec3& point) const {
  const Vec3 p = axes * (point - origin);
  const Eigen::Array2d above = p.tail<2>().array() - upper.value - p.x() * upper.slope;
  const Eigen::Array2d below = -p.tail<2>().array() - lower.value - p.x() * lower.slope;
  const double along = std::max({-p.x(), p.x() - length, 0.0});
  // The sides lean, so a way that is not square to the axis can be shorter by up to this.
  const double lean = 1 + upper.slope.abs().max(lower.slope.abs()).sum();
  return (along * along + above.max(below).max(0).square().sum()) / (lean * lean);
}

Hulls::Hulls(const Bvh& tree, std::span<const Vec3> points, std::span<const Triangle> triangles)
    : nodes_(tree.nodes()), hull_of_(large_vector<Index>(nodes_.size(), none)) {
  std::vector<Index> branch_of = large_vector<Index>(nodes_.size());
  for (Index n = 0; n < count(nodes_); ++n)
    if (const Bvh::Node& node = nodes_[n]; !node.is_leaf())
      branch_of[node.first_child] = branch_of[node.first_child + 1] =
          node.size() > 4 * Bvh::leaf_size ? n : branch_of[n];
  std::vector<std::uint8_t> has_hull = tabulate<std::uint8_t>(count(nodes_), [&](Index n) {
    return nodes_[n].is_leaf() && needs_hull(nodes_[n], nodes_[branch_of[n]], points, triangles);
  });
  Index size = 0;
  for (Index n = count(nodes_); n-- > 0;) {
    if (!nodes_[n].is_leaf())
      has_hull[n] = has_hull[nodes_[n].first_child] | has_hull[nodes_[n].first_child + 1];
    if (has_hull[n] != 0) hull_of_[n] = size++;
  }
  hulls_ = large_vector<Hull>(size);
  if (size > 0) fit_from(0, points, triangles);
}

/// Fits the hulls of a node and of all below it.
void Hulls::fit_from(Index number, std::span<const Vec3> points,
                     std::span<const Triangle> triangles) {
  if (hull_of_[number] == none) return;
  const Bvh::Node& node = nodes_[number];
  Hull& hull = hulls_[hull_of_[number]];
  if (node.is_leaf()) {
    hull = around(points, triangles.subspan(node.begin, node.size()));
    return;
  }
  node.for_each_child([&](Index child) { fit_from(child, points, triangles); });
  hull = around_children(node.first_child);
}

Hulls::Hull Hulls::around(const Box& box) {
  return {.origin = box.min(), .length = box.sizes().x(), .upper = {box.sizes().tail<2>()}};
}

/// It lies along the longest edge, in the plane of that one's triangle.
Hulls::Hull Hulls::around(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  std::array<Vec3, most_points> corners;
  Vec3 along = Vec3::Zero();
  Vec3 beside = Vec3::Zero();
  for (std::size_t c = 0; c < 3 * triangles.size(); ++c) {
    const Triangle& t = triangles[c / 3];
    corners[c] = points[t[c % 3]];
    const Vec3 edge = points[t[(c + 1) % 3]] - corners[c];
    if (edge.squaredNorm() <= along.squaredNorm()) continue;
    along = edge;
    beside = points[t[(c + 2) % 3]] - corners[c];
  }
  Hull hull;
  hull.fit(along, beside, {corners.data(), 3 * triangles.size()});

  for (const Index v : triangles[0])
    if (std::ranges::all_of(triangles,
                            [v](const Triangle& t) { return std::ranges::contains(t, v); }))
      hull.hub = v;
  if (hull.hub == none) return hull;
  for (const Triangle& t : triangles) hull.directions.extend(directions_from(hull.hub, points, t));
  return hull;
}

Hulls::Hull Hulls::around_children(Index first) const {
  Hull hull;
  std::array<Vec3, 16> corners;
  std::array<Vec3, 2> axes{Vec3::Zero(), Vec3::Zero()};
  for (Index k = 0; k < 2; ++k) {
    const Index number = hull_of_[first + k];
    const Hull child = number == none ? around(nodes_[first + k].bounds()) : hulls_[number];
    const Vertices own = child.vertices_seen_from({});
    for (Index i = 0; i < 8; ++i) corners[8 * k + i] = own.row(i);
    if (number == none) continue;
    for (Index i = 0; i < 2; ++i)
      axes[i] += std::copysign(child.length, child.axes.row(i).dot(axes[i])) * child.axes.row(i);
    hull.directions.extend(child.directions);
  }
  hull.fit(axes[0], axes[1], corners);
  if (std::max(hull_of_[first], hull_of_[first + 1]) != none &&
      hulls_[hull_of_[first]].hub == hulls_[hull_of_[first + 1]].hub)
    hull.hub = hulls_[hull_of_[first]].hub;
  return hull;
}

bool Hulls::are_apart(Index a, Index b) const {
  if (hull_of_[a] == none) std::swap(a, b);
  const Hull& first = hulls_[hull_of_[a]];
  if (hull_of_[b] == none)
    return first.is_clear_of(around(nodes_[b].bounds()).vertices_seen_from(first));
  const Hull& second = hulls_[hull_of_[b]];
  if (first.hub != none && first.hub == second.hub)
    return !first.directions.intersects(second.directions);
  const Vertices others = second.vertices_seen_from(first);
  if (first.is_clear_of(others) || second.is_clear_of(first.vertices_seen_from(second)))
    return true;

  // Two long ones that pass each other askew are parted by a plane along both.
  const Vec3 along = first.axes * second.axes.row(0).transpose();
  const auto heights = [&](const Vertices& corners) -> Eigen::Array<double, 8, 1> {
    return along.y() * corners.col(2) - along.z() * corners.col(1);
  };
  const auto here = heights(first.vertices_seen_from(first));
  const auto there = heights(others);
  return here.maxCoeff() < there.minCoeff() || there.maxCoeff() < here.minCoeff();
}

}  // namespace hem
