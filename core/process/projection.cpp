#include "hem/core/process/projection.h"

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"

namespace hem {

Projector::Projector(const Workpiece& surface) : surface_(surface) { find_rows(); }

void Projector::find_rows() {
  constexpr double sliver_quality = 0.02;
  const auto length = [&](Index side) {
    return (surface_.point(side) - surface_.points[surface_.to(side)]).squaredNorm();
  };
  const auto bases = tabulate<Index>(surface_.face_count(), [&](Index face) {
    const Index c = 3 * face;
    const double quality =
        triangle_quality(surface_.point(c), surface_.point(c + 1), surface_.point(c + 2));
    return quality < sliver_quality ? std::ranges::min({c, c + 1, c + 2}, {}, length) : none;
  });
  // Leaves a sliver by the other long side, and enters the next by one of its own.
  const auto onward = [&](Index entry) {
    const Index base = bases[entry / 3];
    const Index exit = Workpiece::next(base) ^ Workpiece::previous(base) ^ entry;
    const Index twin = surface_.twin(exit);
    return surface_.is_line(exit) || bases[twin / 3] == none || bases[twin / 3] == twin ? none
                                                                                        : twin;
  };
  for (const Index face : indices_where(count(bases), [&](Index f) { return bases[f] != none; })) {
    seat_of_.resize(bases.size(), none);
    if (seat_of_[face] != none) continue;
    Index entry = Workpiece::next(bases[face]);
    for (Index next = onward(entry); next != none && next / 3 != face; next = onward(next))
      entry = next;
    const Index base = bases[entry / 3];
    entry ^= Workpiece::next(base) ^ Workpiece::previous(base);  // back from that end
    for (; entry != none && seat_of_[entry / 3] == none; entry = onward(entry)) {
      seat_of_[entry / 3] = count(seats_);
      seats_.push_back({entry / 3, face});
    }
  }
}

inline Place Projector::nearest_on(Index face, const Vec3& point) const {
  const Vec3 &a = surface_.point(3 * face), &b = surface_.point(3 * face + 1),
             &c = surface_.point(3 * face + 2);
  const Vec3 shares = nearest_shares(point, a, b, c);
  return {face, shares, a + shares[1] * (b - a) + shares[2] * (c - a)};
}

/// Goes along the face's row while that leads nearer to the point, never further in one step than
/// the point is away.
Index Projector::leap(Index face, const Vec3& point) const {
  if (seat_of_.empty() || seat_of_[face] == none) return face;
  const auto gap_at = [&](Index seat) {
    return (nearest_on(seats_[seat].face, point).point - point).squaredNorm();
  };
  Index seat = seat_of_[face];
  double least = gap_at(seat);
  const auto most_steps = [&] {  // it takes two slivers to gain the width of one
    const Index first = 3 * seats_[seat].face;
    const double length = std::max((surface_.point(first + 1) - surface_.point(first)).norm(),
                                   (surface_.point(first + 2) - surface_.point(first)).norm());
    const double steps = 2 * std::sqrt(least) * length / surface_.normal(first).norm();
    return static_cast<Index>(std::fmin(steps, count(seats_)));
  };
  const auto moves_to = [&](Index other) {
    if (other >= count(seats_) || seats_[other].row != seats_[seat].row) return false;
    const double gap = gap_at(other);
    if (!(gap < least)) return false;
    seat = other;
    least = gap;
    return true;
  };
  for (Index step = most_steps(); step >= 2;)
    step = moves_to(seat + step) || moves_to(seat - step) ? std::min(2 * step, most_steps())
                                                          : step / 2;
  return seats_[seat].face;
}

Place Projector::project(Index face, const Vec3& point) const {
  constexpr Index steps_between_leaps = 4;
  constexpr std::size_t most_ties = 64;
  Place best{};
  double least = std::numeric_limits<double>::infinity();
  // Faces that are just as near, as those around a vertex are, lead on too.
  std::array<Index, most_ties> seen;
  seen[0] = face;
  Index steps = 0;
  for (std::size_t at = 0, size = 1; at < size; ++at) {
    Place place = nearest_on(seen[at], point);
    const auto gap = [&] { return (place.point - point).squaredNorm(); };
    if (gap() > least * (1 + 1e-9)) continue;
    if (gap() < least * (1 - 1e-9)) {
      if (++steps % steps_between_leaps == 0) place = nearest_on(leap(place.face, point), point);
      best = place;
      least = gap();
      seen[0] = place.face;  // the walk starts again from here
      at = 0;
      size = 1;
    }
    for (Index k = 0; k < 3 && size < most_ties; ++k) {
      const Index side = 3 * place.face + k;
      if (place.shares[(k + 2) % 3] > 0 || surface_.is_line(side)) continue;
      const Index beside = surface_.twin(side) / 3;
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

Patch resampling_patch(const Workpiece& work, const Projector& onto) {
  const Workpiece& surface = onto.surface();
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
    return onto.project(work.corners[wedges[i]].source / 3, work.point(wedges[i]));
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
                         : onto.project(start,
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
