// Ear clipping (Meisters 1975, "Polygons Have Ears"), best ear first.
#include "hem/core/geometry/polygon.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/predicates.h"

namespace hem {
namespace {

/// A corner whose sine is below this may be straight but for rounding.
constexpr double nearly_straight = 1e-4;

/// Rounding to float32 may turn over a triangle that is lower than this share of its polygon.
constexpr double least_height = 1e-5;

constexpr Index usual_fan = 12;

double cross(const Vec2& u, const Vec2& v) { return u.x() * v.y() - u.y() * v.x(); }

/// The ring seen along the axis nearest to its normal, counter-clockwise. Coordinates stay exact.
std::vector<Vec2> project(std::span<const Vec3> ring, const Vec3& normal) {
  std::vector<Vec2> points(ring.size());
  std::ranges::transform(ring, points.begin(), View::facing(normal));
  return points;
}

enum class Flaw : std::uint8_t { none, sliver, edge_exists, flat, outside };

/// Flaw and cost are one number, since comparing ears is most of the work on a large polygon.
struct Ear {
  Ear() = default;
  Ear(Flaw flaw, double cost, Index at, Index fan_size) : tip(at), fan(fan_size) {
    const auto bits = std::bit_cast<std::uint64_t>(cost + 0);
    rank =
        std::uint64_t{std::to_underlying(flaw)} << 61 | (cost < 0 ? ~bits : bits | 1ULL << 63) >> 3;
  }
  Flaw flaw() const { return static_cast<Flaw>(rank >> 61); }
  bool operator>(const Ear& other) const {
    return rank != other.rank ? rank > other.rank : tip > other.tip;
  }

  std::uint64_t rank;
  Index tip, fan;  // it is stale once the tip's fan has grown
};

/// Gives the best ear first. New ears tend to be the best, and are found sooner in a short heap of
/// their own.
class Queue {
 public:
  explicit Queue(std::vector<Ear> ears) : first_(std::move(ears)) {
    std::ranges::sort(first_, std::greater{});
  }

  void push(const Ear& ear) {
    later_.push_back(ear);
    std::ranges::push_heap(later_, std::greater{});
  }
  Ear pop() {
    const bool is_first = later_.empty() || (!first_.empty() && later_[0] > first_.back());
    if (!is_first) std::ranges::pop_heap(later_, std::greater{});
    std::vector<Ear>& ears = is_first ? first_ : later_;
    const Ear best = ears.back();
    ears.pop_back();
    return best;
  }
  /// Drops the ears that are of no more use, each time that their number has doubled.
  void thin_out(const auto& is_stale) {
    if (later_.size() < crowded_) return;
    std::erase_if(later_, is_stale);
    std::ranges::make_heap(later_, std::greater{});
    crowded_ = 2 * later_.size() + 16;
  }

 private:
  std::vector<Ear> first_, later_;
  std::size_t crowded_ = 16;
};

/// An ear is ranked by its shape alone until its turn comes. Most never get that far, which saves
/// searching them for other corners.
class EarClipper {
 public:
  EarClipper(std::vector<Vec2> points, const EdgeExists& edge_exists)
      : points_(std::move(points)), edge_exists_(edge_exists), links_(points_.size()) {
    const Index size = count(points_);
    Eigen::AlignedBox2d extent;
    for (Index i = 0; i < size; ++i) {
      links_[i] = {(i == 0 ? size : i) - 1, i + 1 == size ? 0 : i + 1};
      extent.extend(points_[i]);
      if (sine_at(i) <= nearly_straight) blockers_.push_back(i);
    }
    sliver_height_ = least_height * extent.sizes().maxCoeff();
    blocker_tree_.emplace(count(blockers_), [&](Index i) {
      return Box(Vec3(points_[blockers_[i]].x(), points_[blockers_[i]].y(), 0));
    });
  }

  void clip_all(std::vector<Triangle>& triangles) {
    Queue ears(tabulate<Ear>(count(points_), [&](Index tip) { return rate(tip); }));
    const auto is_stale = [&](const Ear& ear) {
      return links_[ear.tip].is_clipped || links_[ear.tip].fan != ear.fan;
    };
    for (Index left = count(points_); left >= 3;) {
      ears.thin_out(is_stale);
      const Ear ear = ears.pop();
      if (is_stale(ear)) continue;
      Link& link = links_[ear.tip];
      if (!std::exchange(link.is_searched, true))
        if (const Flaw flaw = hidden_flaw(ear); flaw > ear.flaw()) {
          ears.push(rate(ear.tip, flaw));
          continue;
        }
      triangles.push_back({link.previous, ear.tip, link.next});
      link.is_clipped = true;
      links_[link.previous].next = link.next;
      links_[link.next].previous = link.previous;
      --left;
      for (const Index tip : {link.previous, link.next}) {
        ++links_[tip].fan;
        links_[tip].is_searched = false;
        ears.push(rate(tip));
      }
    }
  }

 private:
  struct Link {
    Index previous, next;
    Index fan = 0;  // the triangles that it has so far
    bool is_searched = false, is_clipped = false;
  };

  double sine_at(Index i) const {
    const Vec2 in = points_[i] - points_[links_[i].previous];
    const Vec2 out = points_[links_[i].next] - points_[i];
    const double sine = cross(in, out) / (in.norm() * out.norm());
    return std::isfinite(sine) ? sine : 0;
  }

  Ear rate(Index tip, Flaw flaw = Flaw::none) const {
    const Vec2& a = points_[links_[tip].previous];
    const Vec2& b = points_[tip];
    const Vec2& c = points_[links_[tip].next];
    const double sine = sine_at(tip);
    const double height =
        cross(b - a, c - b) /
        std::sqrt(std::max({(b - a).squaredNorm(), (c - b).squaredNorm(), (c - a).squaredNorm()}));
    if (const int turn = orientation(a, b, c); turn <= 0)
      flaw = std::max(flaw, turn < 0 ? Flaw::outside : Flaw::flat);
    if (sine < nearly_straight || !(height > sliver_height_)) flaw = std::max(flaw, Flaw::sliver);
    // Short diagonals first keeps triangles well shaped. Along a finely drawn curve all ears are
    // slivers, and taking the highest each time soon leads to triangles that reach across.
    // Large fans slow down all later work, so a corner is the more urgent the larger its fan is.
    const Index urgency = 1 + links_[tip].fan / usual_fan;
    const double cost = flaw == Flaw::sliver
                            ? -std::fmax(height, 0) * urgency
                            : (c - a).squaredNorm() / std::max(sine, 1e-12) / urgency;
    return {flaw, cost, tip, links_[tip].fan};
  }

  Flaw hidden_flaw(const Ear& ear) const {
    const Index tip = ear.tip;
    const Link& link = links_[tip];
    if (ear.flaw() >= Flaw::flat) return ear.flaw();
    // Whether a sliver leaves another one need not be known, so its margin is only for rounding.
    const Flaw flaw = obstruction(tip, ear.flaw() == Flaw::none ? nearly_straight / 4 : 1e-9);
    return flaw < Flaw::edge_exists && edge_exists_(link.previous, link.next) ? Flaw::edge_exists
                                                                              : flaw;
  }

  /// What the other corners make of a convex ear: one inside rules it out, and one beyond its
  /// diagonal by under a share of that length would be left as a sliver.
  Flaw obstruction(Index tip, double margin_share) const {
    const Vec2& a = points_[links_[tip].previous];
    const Vec2& b = points_[tip];
    const Vec2& c = points_[links_[tip].next];
    const Vec2 diagonal = c - a;
    const double margin = margin_share * diagonal.norm();
    const double margin_area = margin * diagonal.norm();
    const Eigen::Array2d low = a.cwiseMin(b).cwiseMin(c).array() - margin;
    const Eigen::Array2d high = a.cwiseMax(b).cwiseMax(c).array() + margin;
    // For each side, how far to its left a box reaches, from the way that it runs.
    const Eigen::Array4d x(a.x(), b.x(), c.x(), c.x());
    const Eigen::Array4d y(a.y(), b.y(), c.y(), c.y());
    const Eigen::Array4d left_x = y - Eigen::Array4d(b.y(), c.y(), a.y(), a.y());
    const Eigen::Array4d left_y = Eigen::Array4d(b.x(), c.x(), a.x(), a.x()) - x;
    const auto reach = [&](const Box& box) {
      return (left_x * (box.min().x() - x)).max(left_x * (box.max().x() - x)) +
             (left_y * (box.min().y() - y)).max(left_y * (box.max().y() - y));
    };
    Flaw flaw = Flaw::none;
    const auto enter = [&](const Box& box) {
      return flaw != Flaw::outside &&
             (box.min().head<2>().array() - high)
                     .max(low - box.max().head<2>().array())
                     .maxCoeff() <= 0 &&
             reach(box).minCoeff() >= -margin_area;
    };
    blocker_tree_->search(enter, [&](Index item) {
      const Vec2& p = points_[blockers_[item]];
      if (links_[blockers_[item]].is_clipped || cross(diagonal, p - a) > margin_area || p == a ||
          p == b || p == c || orientation(a, b, p) < 0 || orientation(b, c, p) < 0)
        return;
      flaw = std::max(flaw, orientation(c, a, p) >= 0 ? Flaw::outside : Flaw::sliver);
    });
    return flaw;
  }

  std::vector<Vec2> points_;
  const EdgeExists& edge_exists_;
  std::vector<Link> links_;
  double sliver_height_;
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
