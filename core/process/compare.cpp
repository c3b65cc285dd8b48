#include "hem/core/process/compare.h"

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/io/format.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

constexpr double least_samples = 200'000;

/// Seen from its axis, all of a tube is about equally near. After so many triangles, one must be
/// nearer by a thousandth to be looked for.
constexpr Index most_rivals = 256;
constexpr double rivals_lead = 0.999 * 0.999;

std::vector<Triangle> finite_triangles(const Soup& soup) {
  std::vector<Triangle> triangles = vertex_triangles(soup);
  if (!std::ranges::all_of(soup.positions, is_finite))
    std::erase_if(triangles, [&](const Triangle& t) {
      return !is_finite(soup.positions[t[0]] + soup.positions[t[1]] + soup.positions[t[2]]);
    });
  return triangles;
}

struct Tally {
  Distance distance;
  Index hint = 0;

  void note(double gap, const Vec3& point) {
    if (gap > distance.largest) distance = {gap, distance.mean, point};
  }
};

}  // namespace

Surface::Surface(const Soup& soup)
    : points_(soup.positions),
      triangles_(finite_triangles(soup)),
      bounds_(hem::bounds(soup)),
      tree_(triangle_tree(points_, triangles_)),
      hulls_(tree_, points_, gather(triangles_, tree_.items())) {}

double Surface::distance_to(const Vec3& point, Index& hint, double enough) const {
  // Nothing is nearer than rounding, however many triangles meet there.
  const double settled = std::max(enough * enough, 1e-30 * point.squaredNorm());
  double least = std::numeric_limits<double>::infinity();
  Index measured = 0;
  // Returns how near the rest would have to be to count.
  const auto measure = [&](Index t) {
    const Vec3 &a = points_[triangles_[t][0]], &b = points_[triangles_[t][1]],
               &c = points_[triangles_[t][2]];
    if (least > settled && squared_gap(point, box_of(points_, triangles_[t])) < least) {
      const Vec3 shares = nearest_shares(point, a, b, c);
      const double gap = (point - a - shares[1] * (b - a) - shares[2] * (c - a)).squaredNorm();
      if (gap < least) hint = t;
      least = std::min(least, gap);
    }
    return least <= settled ? 0 : ++measured < most_rivals ? least : rivals_lead * least;
  };
  const auto bound = [&](Index node) { return hulls_.squared_gap(point, node); };
  if (!triangles_.empty()) tree_.nearest(point, measure(hint), measure, bound);
  return std::sqrt(least);
}

Distance Surface::distance_to(const Surface& other, bool needs_mean) const {
  if (triangles_.empty() || other.triangles_.empty())
    throw Error("a model without faces has no distance");
  const auto area_of = [&](const Triangle& t) {
    return (points_[t[1]] - points_[t[0]]).cross(points_[t[2]] - points_[t[0]]).norm();
  };
  const auto all = sum<double>(count(triangles_), [&](Index t) { return area_of(triangles_[t]); });
  // In the tree's order, each triangle lies beside the one before, and brings the vertices that are
  // new.
  std::vector<Index> first_use(points_.size());
  for (const Index t : tree_.items())
    for (const Index vertex : triangles_[t]) first_use[vertex] = t;

  const auto add = [&](Index place, Tally& tally) {
    const Index number = tree_.items()[place];
    const Triangle& t = triangles_[number];
    const auto measure = [&](const Vec3& point) {
      const double gap =
          other.distance_to(point, tally.hint, needs_mean ? 0 : tally.distance.largest);
      tally.note(gap, point);
      return gap;
    };
    for (const Index vertex : t)
      if (first_use[vertex] == number) measure(points_[vertex]);
    // The middles of the n * n equal pieces of the triangle.
    const double size = area_of(t);
    const int n =
        all > 0 ? std::max(1, static_cast<int>(std::ceil(std::sqrt(least_samples * size / all))))
                : 1;
    for (int row = 0; row < n; ++row)
      for (int piece = 0; piece < 2 * (n - row) - 1; ++piece) {
        const double inset = piece % 2 == 0 ? 1.0 / 3 : 2.0 / 3;
        const int column = piece / 2;
        tally.distance.mean +=
            size / n / n *
            measure(points_[t[0]] + ((row + inset) * (points_[t[1]] - points_[t[0]]) +
                                     (column + inset) * (points_[t[2]] - points_[t[0]])) /
                                        n);
      }
  };
  const auto merge = [](Tally& total, const Tally& part) {
    total.distance.mean += part.distance.mean;
    total.note(part.distance.largest, part.distance.where);
  };
  Distance distance = fold(count(triangles_), Tally(), add, merge).distance;
  distance.mean = all > 0 ? distance.mean / all : distance.largest;
  return distance;
}

Comparison compare(const Soup& a, const Soup& b) {
  const Surface first(a);
  const Surface second(b);
  return {first.distance_to(second), second.distance_to(first), first.bounds().diagonal().norm()};
}

double hausdorff(const Soup& a, const Soup& b) {
  const Surface first(a);
  const Surface second(b);
  return std::max(first.distance_to(second, false).largest,
                  second.distance_to(first, false).largest);
}

Soup placed_faces(const Model& model, const Frame& frame) {
  Model bare{.instances = model.instances, .frame = model.frame};
  convert_frame(bare, frame);
  for (const Part& part : model.parts)
    bare.parts.push_back({.soup = {.positions = part.soup.positions, .faces = part.soup.faces}});
  merge_parts(bare);
  return bare.parts.empty() ? Soup() : std::move(bare.parts[0].soup);
}

}  // namespace hem
