#include "hem/core/detect/survey.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

/// How far a vertex may be drawn, as a share of its shortest edge. Under a half, so that the two
/// ends of an edge never reach the same vertex.
constexpr double reach_per_edge = 0.4;

}  // namespace

Survey::Survey(const Soup& surveyed, Tolerance within, Match match)
    : soup(surveyed), faces(surveyed.faces), tolerance(within) {
  if (match == Match::by_position) {
    spots_ = first_at_same_position(soup.positions);
    if (!any_index(count(spots_), [&](Index v) { return spots_[v] != v; })) spots_ = {};
  }
  connect();
  if (match == Match::by_position && tolerance.gap > 0 && gather_near_misses()) connect();
  mark_malformed();
}

void Survey::connect() {
  if (!spots_.empty()) own_corner_spots_ = gather(spots_, faces.vertices());
  corner_spots_ = spots_.empty() ? faces.vertices() : own_corner_spots_;
  adjacency_ = {};  // free the old one first
  adjacency_ = Adjacency(faces, corner_spots_, soup.vertex_count());
}

bool Survey::gather_near_misses() {
  std::vector<std::uint8_t> is_open(soup.vertex_count());
  for (const Index side : indices_where(faces.corner_count(), [&](Index s) {
         return !adjacency_.is_pair(s) || are_stacked(s, adjacency_.radial[s]);
       }))
    is_open[from(side)] = is_open[to(side)] = 1;
  const std::vector<Index> open = indices_where(soup.vertex_count(), [&](Index v) {
    return is_open[v] != 0 && is_finite(soup.positions[v]);
  });

  const auto reach = tabulate<double>(count(open), [&](Index i) {
    double limit = tolerance.gap;
    for (const Index corner : adjacency_.corners_at[open[i]])
      for (const Index side : {corner, faces.previous(corner)})
        if (from(side) != to(side))
          limit = std::min(limit, reach_per_edge * soup.side_vector(side).norm());
    return limit;
  });
  const Bvh tree(tabulate<Box>(count(open), [&](Index i) { return Box(soup.positions[open[i]]); }));
  DisjointSets groups(count(open));
  parallel_for(count(open), [&](Index i) {
    const Vec3& p = soup.positions[open[i]];
    const Box around(p.array() - reach[i], p.array() + reach[i]);
    tree.search([&](const Box& box) { return box.intersects(around); },
                [&](Index j) {
                  if (j < i && (soup.positions[open[j]] - p).norm() <= std::min(reach[i], reach[j]))
                    groups.join(i, j);
                });
  });

  const std::vector<Index> leader = groups.leaders();
  if (!any_index(count(open), [&](Index i) { return leader[i] != i; })) return false;
  std::vector<Index> moved = tabulate<Index>(soup.vertex_count(), std::identity{});
  parallel_for(count(open), [&](Index i) { moved[open[i]] = open[leader[i]]; });
  spots_ = spots_.empty() ? std::move(moved) : gather(moved, spots_);
  return true;
}

void Survey::mark_malformed() {
  const bool all_finite =
      !any_index(soup.vertex_count(), [&](Index v) { return !is_finite(soup.positions[v]); });
  malformed_ = tabulate<std::uint8_t>(faces.size(), [&](Index face) {
    const auto ring = corner_spots_.subspan(faces.first_corner(face), faces.degree(face));
    if (ring.size() < 3) return true;
    if (!all_finite &&
        !std::ranges::all_of(ring, [&](Index v) { return is_finite(soup.positions[v]); }))
      return true;
    if (ring.size() <= 8) {
      for (std::size_t i = 1; i < ring.size(); ++i)
        for (std::size_t j = 0; j < i; ++j)
          if (ring[i] == ring[j]) return true;
      return false;
    }
    std::vector<Index> sorted(ring.begin(), ring.end());
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) != sorted.end();
  });
}

bool Survey::are_stacked(Index side, Index other) const {
  const Index degree = faces.degree(faces.face_of(side));
  if (degree != faces.degree(faces.face_of(other))) return false;
  const bool same_way = from(side) == from(other);
  if (!same_way) other = faces.next(other);
  // Walking all of a huge polygon from each of its sides would be quadratic; a stretch settles it.
  for (Index step = 2; step < std::min<Index>(degree, 16); ++step) {
    side = faces.previous(side);
    other = same_way ? faces.previous(other) : faces.next(other);
    if (from(side) != from(other)) return false;
  }
  return true;
}

bool Survey::is_balanced() const {
  return !any_index(faces.corner_count(), [&](Index side) {
    if (!adjacency_.is_last(side) || from(side) == to(side)) return false;
    int balance = 0;
    adjacency_.for_each_on_edge(side, [&](Index s) { balance += from(s) == from(side) ? 1 : -1; });
    return balance != 0;
  });
}

}  // namespace hem
