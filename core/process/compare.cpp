#include "hem/core/process/compare.h"

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/io/format.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

constexpr double least_samples = 200'000;

std::vector<Triangle> finite_triangles(const Soup& soup) {
  std::vector<Triangle> triangles = corner_triangles(soup);
  parallel_for(count(triangles), [&](Index t) {
    for (Index& corner : triangles[t]) corner = soup.faces.vertex(corner);
  });
  if (!std::ranges::all_of(soup.positions, is_finite))
    std::erase_if(triangles, [&](const Triangle& t) {
      return !is_finite(soup.positions[t[0]] + soup.positions[t[1]] + soup.positions[t[2]]);
    });
  return triangles;
}

struct Tally {
  Distance distance;

  Index hint = 0;
};

}  // namespace

Surface::Surface(const Soup& soup)
    : points_(soup.positions),
      triangles_(finite_triangles(soup)),
      bounds_(hem::bounds(soup)),
      tree_(count(triangles_), [&](Index t) {
        return Box(points_[triangles_[t][0]])
            .extend(points_[triangles_[t][1]])
            .extend(points_[triangles_[t][2]]);
      }) {
  const std::span<const Bvh::Node> nodes = tree_.nodes();
  const auto sample_of = [&](Index node) {
    const Triangle& t = triangles_[tree_.items()[(nodes[node].begin + nodes[node].end) / 2]];
    return std::array{points_[t[0]], points_[t[1]], points_[t[2]]};
  };
  const std::vector<Index> thin = indices_where(count(nodes), [&](Index node) {
    const double quality = std::apply(triangle_quality, sample_of(node));
    return quality > 1e-12 && quality < 0.03;
  });
  turned_of_.assign(nodes.size(), none);
  turned_ = tabulate<TurnedBox>(count(thin), [&](Index i) {
    const auto [a, b, c] = sample_of(thin[i]);
    const Vec3 along =
        std::ranges::max({Vec3(b - a), Vec3(c - b), Vec3(a - c)}, {}, [](const Vec3& side) {
          return side.squaredNorm();
        }).normalized();
    const Vec3 across = (b - a).cross(c - a).cross(along).normalized();
    TurnedBox turned;
    turned.axes << along.transpose(), across.transpose(), along.cross(across).transpose();
    for (Index place = nodes[thin[i]].begin; place < nodes[thin[i]].end; ++place)
      for (const Index vertex : triangles_[tree_.items()[place]])
        turned.box.extend(turned.axes * points_[vertex]);
    turned_of_[thin[i]] = i;
    return turned;
  });
}

double Surface::distance_to(const Vec3& point, Index& hint, double enough) const {
  // Nothing is nearer than rounding, however many triangles meet there.
  const double settled = std::max(enough * enough, 1e-30 * point.squaredNorm());
  double least = std::numeric_limits<double>::infinity();
  const auto measure = [&](Index t) {
    const Vec3 &a = points_[triangles_[t][0]], &b = points_[triangles_[t][1]],
               &c = points_[triangles_[t][2]];
    if (least <= settled) return 0.0;
    if (squared_gap(point, Box(a.cwiseMin(b).cwiseMin(c), a.cwiseMax(b).cwiseMax(c))) >= least)
      return least;
    const Vec3 shares = nearest_shares(point, a, b, c);
    if (const double gap = (point - a - shares[1] * (b - a) - shares[2] * (c - a)).squaredNorm();
        gap < least)
      least = gap, hint = t;
    return least <= settled ? 0.0 : least;
  };
  const auto bound = [&](Index node) {
    const Index i = turned_of_[node];
    return i == none ? 0 : squared_gap(turned_[i].axes * point, turned_[i].box);
  };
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
      if (gap > tally.distance.largest) tally.distance.largest = gap, tally.distance.where = point;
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
  Distance distance = fold(count(triangles_), Tally(), add, [](Tally& total, const Tally& part) {
                        total.distance.mean += part.distance.mean;
                        if (part.distance.largest > total.distance.largest)
                          total.distance.largest = part.distance.largest,
                          total.distance.where = part.distance.where;
                      }).distance;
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
