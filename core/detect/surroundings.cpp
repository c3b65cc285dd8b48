#include "hem/core/detect/surroundings.h"

#include <numbers>

#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

constexpr Index probes_each = 7;

/// The largest triangle, and the outermost each way: those most likely to stick out.
std::array<Index, probes_each> triangles_to_probe(std::span<const Index> all, const auto& corners) {
  std::array<Index, probes_each> chosen{};
  std::array<double, probes_each> best{};
  best.fill(-std::numeric_limits<double>::infinity());
  chosen.fill(all[0]);
  for (const Index t : all) {
    const auto [a, b, c] = corners(t);
    const Vec3 at = a + b + c;
    const std::array scores{
        (b - a).cross(c - a).squaredNorm(), at.x(), at.y(), at.z(), -at.x(), -at.y(), -at.z()};
    for (Index i = 0; i < probes_each; ++i) {
      if (scores[i] > best[i]) chosen[i] = t;
      best[i] = std::max(best[i], scores[i]);
    }
  }
  return chosen;
}

/// 1 if a ray leaves through the triangle's front, -1 if it enters there, 0 if it misses.
int crossing_of(const Corners& t, const Vec3& from, const Vec3& ray) {
  const Vec3 a = t[0] - from;
  const Vec3 b = t[1] - from;
  const Vec3 c = t[2] - from;
  const Eigen::Array4d sides(ray.dot(a.cross(b)), ray.dot(b.cross(c)), ray.dot(c.cross(a)),
                             a.dot((t[1] - t[0]).cross(t[2] - t[0])));
  return (sides > 0).all() ? 1 : (sides < 0).all() ? -1 : 0;
}

}  // namespace

Surroundings::Facets Surroundings::facets_where(const Survey& survey, const Stitching& stitching,
                                                const auto& holds) {
  const std::vector<Index>& shell_of = stitching.shells.class_of;
  Facets facets;
  facets.triangles = collect<Triangle>(survey.faces.size(), [&](Index face, auto& out) {
    if (holds(shell_of[face]) && !survey.is_malformed(face))
      append_corner_triangles(survey.soup, face, out);
  });
  facets.shells = tabulate<Index>(count(facets.triangles), [&](Index i) {
    Triangle& t = facets.triangles[i];
    const Index face = survey.faces.face_of(t[0]);
    for (Index& corner : t) corner = survey.from(corner);
    if (stitching.against_shell[face] != 0) std::swap(t[1], t[2]);
    return shell_of[face];
  });
  return facets;
}

Surroundings::Surroundings(const Survey& survey, const Stitching& stitching,
                           const std::vector<std::uint8_t>& is_open, std::span<const Index> closed)
    : points_(survey.soup.positions),
      open_(facets_where(survey, stitching, [&](Index shell) { return is_open[shell] != 0; })),
      open_tree_(count(open_.triangles),
                 [&](Index t) { return box_of(points_, open_.triangles[t]); }),
      ray_length_(2 * bounds(survey.soup).diagonal().norm()),
      place_of_(stitching.shells.size(), none),
      probes_(probes_each * closed.size()) {
  for (Index place = 0; place < count(closed); ++place) place_of_[closed[place]] = place;
  const Facets facets =
      facets_where(survey, stitching, [&](Index shell) { return place_of_[shell] != none; });
  const auto corners = [&](Index t) { return corners_of(points_, facets.triangles[t]); };
  const Lists members = group_by(count(facets.shells), count(closed),
                                 [&](Index t) { return place_of_[facets.shells[t]]; });
  parallel_for(count(closed), [&](Index place) {
    // Just inside the shell, so that a face which lies on the shell is met on one side only.
    const Stitching::Shell& size = stitching.measures[closed[place]];
    const double step = -1e-3 * size.volume / size.area;
    for (Index probe = probes_each * place;
         const Index t : triangles_to_probe(members[place], corners)) {
      const auto [a, b, c] = corners(t);
      const Vec3 inside = (a + b + c) / 3 + step * (b - a).cross(c - a).normalized();
      probes_[probe++] = ExactPoint(is_finite(inside) ? inside : a);
    }
  });
  const Partition shells = Partition::by_label(facets.shells, stitching.shells.size());
  windings_ = find_windings(points_, facets.triangles, shells, probes_);
  for (std::vector<Winding>& around : windings_)
    for (Winding& winding : around) winding.shell = facets.shells[shells.leaders[winding.shell]];
}

bool Surroundings::encloses(Index shell, const std::function<int(Index)>& weight) const {
  double total = 0;
  for (Index i = 0; i < probes_each; ++i) {
    const Index probe = probes_each * place_of_[shell] + i;
    double winding = mean_crossings(probes_[probe].rounded(), weight);
    for (const auto& [around, turns] : windings_[probe])
      if (around != shell) winding += turns * weight(around);
    if (winding < 0.5) return false;
    total += std::min(winding, 1.0);
  }
  return total > 0.85 * probes_each;
}

double Surroundings::mean_crossings(const Vec3& from,
                                    const std::function<int(Index)>& weight) const {
  constexpr int rays = 16;
  if (open_.triangles.empty()) return 0;
  int total = 0;
  for (int i = 0; i < rays; ++i) {  // a Fibonacci lattice, turned off the axes
    const double z = 1 - (2 * i + 0.93) / rays;
    const double turn = 0.37 + 2 * std::numbers::pi * std::numbers::phi * i;
    const double radius = std::sqrt(1 - z * z);
    const Vec3 ray = ray_length_ * Vec3(radius * std::cos(turn), radius * std::sin(turn), z);
    open_tree_.search_segment(from, ray, 0, [&](Index t) {
      if (const int way = crossing_of(corners_of(points_, open_.triangles[t]), from, ray))
        total += way * weight(open_.shells[t]);
    });
  }
  return static_cast<double>(total) / rays;
}

}  // namespace hem
