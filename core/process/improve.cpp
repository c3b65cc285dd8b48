#include "hem/core/process/improve.h"

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/process/finish.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// A right triangle that is ten times as long as wide is a little better than this.
constexpr double poor_quality = 0.15;

class Improver {
 public:
  Improver(Workpiece& work, double tolerance)
      : work_(work), tolerance_(tolerance), drift_(work.points.size()) {}

  Index run() && {
    Index changes = 0;
    for (Index before = none; changes != std::exchange(before, changes);)
      for (const Index face :
           indices_where(work_.face_count(), [&](Index f) { return is_poor(f); })) {
        if (!is_poor(face)) continue;
        std::array sides{3 * face, 3 * face + 1, 3 * face + 2};
        std::ranges::stable_sort(sides, {},
                                 [&](Index side) { return vector_of(side).squaredNorm(); });
        const Index a = work_.from(sides[0]);
        const Index b = work_.to(sides[0]);
        if (collapse(a, b) || collapse(b, a) || flip(sides[2])) ++changes;
      }
    return changes;
  }

 private:
  Vec3 vector_of(Index side) const { return work_.points[work_.to(side)] - work_.point(side); }
  double quality(Index a, Index b, Index c) const {
    return triangle_quality(work_.points[a], work_.points[b], work_.points[c]);
  }
  double quality(Index corner) const {
    return quality(work_.from(corner), work_.to(corner), work_.from(Workpiece::previous(corner)));
  }
  bool is_poor(Index face) const {
    return work_.has_face(face) && quality(3 * face) < poor_quality;
  }

  bool collapse(Index vertex, Index target) {
    Workpiece::Fan fan;
    if (!work_.find_fan(vertex, fan)) return false;
    bool is_allowed = false;
    work_.for_each_way(fan, [&](Index way) { is_allowed |= way == target; });
    const Vec3 step = work_.points[target] - work_.points[vertex];
    double moved = 0;
    double worst_before = 1;
    double worst_after = 1;
    for (const Index c : fan.corners()) {
      const Index b = work_.to(c);
      const Index d = work_.from(Workpiece::previous(c));
      moved = std::max(moved, std::abs(work_.normal(c).normalized().dot(step)));
      for (const Index side : {c, Workpiece::previous(c)})
        if (work_.is_line(side))
          moved = std::max(moved, vector_of(side).normalized().cross(step).norm());
      worst_before = std::min(worst_before, quality(c));
      if (b != target && d != target) worst_after = std::min(worst_after, quality(target, b, d));
    }
    moved += std::max(drift_[vertex], drift_[target]);
    if (!is_allowed || moved > tolerance_ || worst_after <= worst_before ||
        !work_.can_collapse(fan, target))
      return false;
    for (const Index c : fan.corners()) drift_[work_.to(c)] = std::max(drift_[work_.to(c)], moved);
    work_.collapse(fan, target);
    return true;
  }

  bool flip(Index side) {
    if (work_.is_line(side)) return false;
    const std::array ends = work_.hinge(side);
    const auto [a, b, c, d] = ends;
    const Vec3 across = vector_of(side).cross(work_.points[d] - work_.points[c]).normalized();
    const double moved = std::abs(across.dot(work_.points[c] - work_.points[a])) +
                         std::max({drift_[a], drift_[b], drift_[c], drift_[d]});
    if (moved > tolerance_ || work_.gain_by_flip(side) <= 1.1 || !work_.can_flip(side))
      return false;
    for (const Index vertex : ends) drift_[vertex] = moved;
    work_.flip(side);
    return true;
  }

  Workpiece& work_;
  double tolerance_;
  std::vector<double> drift_;  // how far the surface around each vertex may have moved so far
};

}  // namespace

Index improve(Soup& soup, std::optional<double> tolerance) {
  // Polygons go into the workpiece too, so that it knows all edges, but nothing there may change.
  const std::vector<Triangle> pieces = corner_triangles(soup);
  Soup triangles = soup;
  triangulate(triangles);
  Workpiece work(triangles);
  const auto given = [&](Index corner) {
    return pieces[work.given_corner(corner) / 3][corner % 3];
  };
  for (Index c = 0; c < count(work.corners); ++c) {
    if (soup.faces.degree(soup.faces.face_of(given(c))) == 3) continue;
    work.freedoms[work.from(c)] = Workpiece::Freedom::fixed;
    work.corners[c].line = c;
    if (work.twin(c) != none) work.corners[work.twin(c)].line = work.twin(c);
  }
  const Index changes =
      Improver(work, tolerance.value_or(1e-4 * bounds(soup).diagonal().norm())).run();
  if (changes == 0) return 0;

  Patch patch(soup);
  for (Index face = 0; face < work.face_count(); ++face) {
    if (work.has_face(face) && work.is_untouched(face)) continue;
    const Index parent = soup.faces.face_of(given(3 * face));
    patch.remove_face(parent);
    const auto corner = [&](Index c) {
      return Patch::Corner{work.given_vertices[work.from(c)], given(work.corners[c].source)};
    };
    if (work.has_face(face))
      patch.add_face(parent,
                     std::array{corner(3 * face), corner(3 * face + 1), corner(3 * face + 2)});
  }
  soup = applied_and_tidied(patch, std::move(soup));
  return changes;
}

}  // namespace hem
