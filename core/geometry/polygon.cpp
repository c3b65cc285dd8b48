// Ear clipping (Meisters 1975, "Polygons Have Ears"), best ear first.
#include "hem/core/geometry/polygon.h"

#include <algorithm>
#include <optional>
#include <queue>

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/predicates.h"

namespace hem {
namespace {

/// A corner whose sine is below this may be straight but for rounding.
constexpr double nearly_straight = 1e-4;

double cross(const Vec2& u, const Vec2& v) { return u.x() * v.y() - u.y() * v.x(); }

/// The ring seen along the axis nearest to its normal, counter-clockwise. Coordinates stay exact.
std::vector<Vec2> project(std::span<const Vec3> ring, const Vec3& normal) {
  int axis = 0;
  normal.cwiseAbs().maxCoeff(&axis);
  int x = (axis + 1) % 3;
  int y = (axis + 2) % 3;
  if (normal[axis] < 0) std::swap(x, y);
  std::vector<Vec2> points;
  points.reserve(ring.size());
  for (const Vec3& p : ring) points.emplace_back(p[x], p[y]);
  return points;
}

class EarClipper {
 public:
  EarClipper(std::vector<Vec2> points, const EdgeExists& edge_exists)
      : points_(std::move(points)), edge_exists_(edge_exists), links_(points_.size()) {
    const Index size = count(points_);
    for (Index i = 0; i < size; ++i) links_[i] = {(i + size - 1) % size, (i + 1) % size};
    std::vector<Box> boxes;
    for (Index i = 0; i < size; ++i) {
      if (sine_at(i) > nearly_straight) continue;
      blockers_.push_back(i);
      boxes.emplace_back(Vec3(points_[i].x(), points_[i].y(), 0));
    }
    blocker_tree_.emplace(count(boxes), [&](Index i) { return boxes[i]; });
  }

  void clip_all(std::vector<Triangle>& triangles) {
    std::priority_queue<Ear, std::vector<Ear>, std::greater<>> ears;
    for (Index i = 0; i < count(points_); ++i) ears.push(rate(i));
    for (Index left = count(points_); left >= 3;) {
      const Ear ear = ears.top();
      ears.pop();
      Link& link = links_[ear.tip];
      if (link.clipped || link.version != ear.version) continue;
      triangles.push_back({link.previous, ear.tip, link.next});
      link.clipped = true;
      links_[link.previous].next = link.next;
      links_[link.next].previous = link.previous;
      if (--left < 3) break;
      ears.push(rate(link.previous));
      ears.push(rate(link.next));
    }
  }

 private:
  enum class Flaw : std::uint8_t { none, sliver, edge_exists, flat, outside };
  struct Link {
    Index previous, next;
    Index version = 0;
    bool clipped = false;
  };
  struct Ear {
    Flaw flaw;
    double cost;
    Index tip, version;
    auto operator<=>(const Ear&) const = default;
  };

  double sine_at(Index i) const {
    const Vec2 in = points_[i] - points_[links_[i].previous];
    const Vec2 out = points_[links_[i].next] - points_[i];
    const double sine = cross(in, out) / (in.norm() * out.norm());
    return std::isfinite(sine) ? sine : 0;
  }

  Ear rate(Index tip) {
    Link& link = links_[tip];
    const Vec2& a = points_[link.previous];
    const Vec2& c = points_[link.next];
    const double sine = sine_at(tip);
    const int turn = orientation(a, points_[tip], c);
    Flaw flaw = turn < 0 ? Flaw::outside : turn == 0 ? Flaw::flat : obstruction(tip);
    if (sine < nearly_straight) flaw = std::max(flaw, Flaw::sliver);
    if (flaw < Flaw::edge_exists && edge_exists_(link.previous, link.next))
      flaw = Flaw::edge_exists;
    // Short diagonals first keeps triangles well shaped and searches local.
    return {flaw, (c - a).squaredNorm() / std::max(sine, 1e-12), tip, ++link.version};
  }

  /// What the other corners make of a convex ear: one inside rules it out, and one just beyond its
  /// diagonal would be left as a sliver.
  Flaw obstruction(Index tip) const {
    const Vec2& a = points_[links_[tip].previous];
    const Vec2& b = points_[tip];
    const Vec2& c = points_[links_[tip].next];
    const Vec2 diagonal = c - a;
    const double margin = nearly_straight / 4 * diagonal.norm();
    const Eigen::Array2d low = a.cwiseMin(b).cwiseMin(c).array() - margin;
    const Eigen::Array2d high = a.cwiseMax(b).cwiseMax(c).array() + margin;
    Flaw flaw = Flaw::none;
    const auto enter = [&](const Box& box) {
      return flaw != Flaw::outside && (box.min().head<2>().array() <= high).all() &&
             (box.max().head<2>().array() >= low).all();
    };
    blocker_tree_->search(enter, [&](Index item) {
      const Vec2& p = points_[blockers_[item]];
      if (links_[blockers_[item]].clipped || p == a || p == b || p == c) return;
      if (orientation(a, b, p) < 0 || orientation(b, c, p) < 0) return;
      if (orientation(c, a, p) >= 0) {
        flaw = Flaw::outside;
      } else if (cross(diagonal, p - a) < margin * diagonal.norm()) {
        flaw = std::max(flaw, Flaw::sliver);
      }
    });
    return flaw;
  }

  std::vector<Vec2> points_;
  const EdgeExists& edge_exists_;
  std::vector<Link> links_;
  std::vector<Index> blockers_;  // only corners that are not clearly convex can lie in an ear
  std::optional<Bvh> blocker_tree_;
};

/// The corner, 0 or 1, from which a clearly convex quad is best cut; none for any other quad.
Index convex_quad_diagonal(std::span<const Vec3> quad, const Vec3& normal,
                           const EdgeExists& edge_exists) {
  const Vec3 unit = normal.normalized();
  for (Index i = 0; i < 4; ++i) {
    const Vec3 in = quad[i] - quad[(i + 3) % 4];
    const Vec3 out = quad[(i + 1) % 4] - quad[i];
    if (in.cross(out).dot(unit) <= nearly_straight * (in.squaredNorm() + out.squaredNorm()))
      return none;
  }
  // Near-ties go to the first corner, so that a regular grid is cut all one way.
  const Index shorter =
      (quad[3] - quad[1]).squaredNorm() < 0.999 * (quad[2] - quad[0]).squaredNorm() ? 1 : 0;
  return edge_exists(shorter, shorter + 2) ? 1 - shorter : shorter;
}

}  // namespace

void triangulate_polygon(std::span<const Vec3> ring, const EdgeExists& edge_exists,
                         std::vector<Triangle>& triangles) {
  const Index size = count(ring);
  const Vec3 normal = area_vector(size, [&](Index i) -> const Vec3& { return ring[i]; });
  if (size <= 3 || !is_finite(normal)) {
    for (Index i = 1; i + 1 < size; ++i) triangles.push_back({0, i, i + 1});
    return;
  }
  if (const Index from = size == 4 ? convex_quad_diagonal(ring, normal, edge_exists) : none;
      from != none) {
    triangles.push_back({from, from + 1, from + 2});
    triangles.push_back({from, from + 2, (from + 3) % 4});
    return;
  }
  // The lobes of a figure of eight can cancel, so the widest corner gives the plane then.
  Vec3 widest = normal;
  for (Index i = 1; i + 1 < size && normal.isZero(0); ++i) {
    const Vec3 candidate = (ring[i] - ring[0]).cross(ring[i + 1] - ring[0]);
    if (candidate.squaredNorm() > widest.squaredNorm()) widest = candidate;
  }
  EarClipper(project(ring, widest), edge_exists).clip_all(triangles);
}

}  // namespace hem
