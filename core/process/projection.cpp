#include "hem/core/process/projection.h"

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"

namespace hem {

Place project(const Workpiece& surface, Index face, const Vec3& point) {
  constexpr std::size_t most_ties = 64;
  Place best{};
  double least = std::numeric_limits<double>::infinity();
  // Faces that are just as near, as those around a vertex are, lead on too.
  std::array<Index, most_ties> seen;
  seen[0] = face;
  for (std::size_t at = 0, size = 1; at < size; ++at) {
    const Index first = 3 * seen[at];
    const Vec3 &a = surface.point(first), &b = surface.point(first + 1),
               &c = surface.point(first + 2);
    const Vec3 shares = nearest_shares(point, a, b, c);
    const Vec3 nearest = a + shares[1] * (b - a) + shares[2] * (c - a);
    const double gap = (nearest - point).squaredNorm();
    if (gap > least * (1 + 1e-9)) continue;
    if (gap < least * (1 - 1e-9)) {
      best = {first / 3, shares, nearest};
      least = gap;
      seen[0] = first / 3;  // the walk starts again from here
      at = 0;
      size = 1;
    }
    for (Index k = 0; k < 3 && size < most_ties; ++k) {
      if (shares[(k + 2) % 3] > 0 || surface.is_line(first + k)) continue;
      const Index beside = surface.twin(first + k) / 3;
      if (std::find(seen.begin(), seen.begin() + size, beside) == seen.begin() + size)
        seen[size++] = beside;
    }
  }
  return best;
}

std::pair<Vec3, Index> middle_of_line(const Workpiece& surface, Index side, const Vec3& a,
                                      const Vec3& b) {
  const auto past_middle = [&](const Vec3& p) { return (p - (a + b) / 2).dot(b - a); };
  Vec3 start = a;
  for (const Index first = side;;) {
    const Vec3& end = surface.points[surface.to(side)];
    if (past_middle(end) >= 0)
      return {
          start + (end - start) * (past_middle(start) / (past_middle(start) - past_middle(end))),
          side};
    start = end;
    for (side = Workpiece::next(side); !surface.is_line(side);)
      side = Workpiece::next(surface.twin(side));
    if (side == first) return {(a + b) / 2, side};
  }
}

Patch resampling_patch(const Workpiece& work, const Workpiece& surface) {
  // The corners of a vertex between two lines are a wedge, and share their values.
  std::vector<Index> wedge_of(work.corners.size(), none);
  parallel_for(count(work.points), [&](Index vertex) {
    Index wedge = work.first_corners[vertex];
    for (int lap = 0; lap < (work.freedoms[vertex] == Workpiece::Freedom::free ? 1 : 2); ++lap)
      work.for_each_corner(vertex,
                           [&](Index c) { wedge_of[c] = wedge = work.is_line(c) ? c : wedge; });
  });
  const std::vector<Index> wedges =
      indices_where(count(wedge_of), [&](Index c) { return wedge_of[c] == c; });
  const auto places = tabulate<Place>(count(wedges), [&](Index i) {
    return project(surface, work.corners[wedges[i]].source / 3, work.point(wedges[i]));
  });

  const Soup& soup = work.soup;
  Patch patch(soup);
  std::vector<Index> vertices(work.points.size(), none);
  std::vector<Index> sources(wedge_of.size());
  for (Index i = 0; i < count(wedges); ++i) {
    std::vector<Weight> terms;
    for (Index k = 0; k < 3; ++k)
      if (places[i].shares[k] > 1e-12)
        terms.push_back({surface.given_corner(3 * places[i].face + k), places[i].shares[k]});
    sources[wedges[i]] = terms.size() == 1 || soup.attributes.empty() ? terms[0].element
                                                                      : patch.blend_corners(terms);
    const Index own = work.from(wedges[i]);
    if (vertices[own] != none) continue;
    for (Weight& term : terms) term.element = soup.faces.vertex(term.element);
    const bool is_given = own < count(surface.points) && work.points[own] == surface.points[own];
    vertices[own] =
        is_given ? work.given_vertices[own] : patch.add_vertex(work.points[own], std::move(terms));
  }

  for (Index face = 0; face < soup.faces.size(); ++face) patch.remove_face(face);
  const std::vector<Index> faces =
      indices_where(work.face_count(), [&](Index face) { return work.has_face(face); });
  const auto parents = tabulate<Index>(count(faces), [&](Index i) {
    const Index c = 3 * faces[i];
    const Index start = work.corners[c].source / 3;
    return surface
        .given_faces[soup.attributes.empty()
                         ? start
                         : project(surface, start,
                                   (work.point(c) + work.point(c + 1) + work.point(c + 2)) / 3)
                               .face];
  });
  for (Index i = 0; i < count(faces); ++i) {
    const auto corner = [&](Index c) {
      return Patch::Corner{vertices[work.from(c)], sources[wedge_of[c]]};
    };
    patch.add_face(parents[i], std::array{corner(3 * faces[i]), corner(3 * faces[i] + 1),
                                          corner(3 * faces[i] + 2)});
  }
  return patch;
}

}  // namespace hem
