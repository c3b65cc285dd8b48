#include "hem/core/detect/survey.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/deformation.h"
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
    if (std::ranges::any_of(soup.attributes, deforms))
      part_by_deformation(soup, tabulate<Index>(count(spots_), std::identity{}), spots_);
    if (!any_index(count(spots_), [&](Index v) { return spots_[v] != v; })) spots_ = {};
  }
  if (!spots_.empty()) own_corner_spots_ = gather(spots_, faces.vertices());
  corner_spots_ = spots_.empty() ? faces.vertices() : own_corner_spots_;
  adjacency_ = Adjacency(faces, corner_spots_, soup.vertex_count());

  focus_ =
      tabulate<std::uint8_t>(soup.vertex_count(), [&](Index v) { return is_suspect(spot_of(v)); });
  for (Index vertex = 0; vertex < count(spots_); ++vertex)
    if (spots_[vertex] != vertex) focus_[vertex] = focus_[spots_[vertex]] = 1;
  if (match == Match::by_position) gather_near_misses(focus_);

  const auto first =
      std::ranges::find_if(faces.vertices(), [&](Index v) { return is_finite(soup.positions[v]); });
  if (first != faces.vertices().end()) apex_ = soup.positions[*first];
  shapes_ = tabulate<Shape>(faces.size(), [&](Index face) {
    for (Index ahead = 24; ahead < 27; ++ahead)
      if (const Index corner = faces.first_corner(face) + ahead; corner < faces.corner_count())
        __builtin_prefetch(&soup.corner_position(corner));
    return measure(face);
  });
  // A face can be degenerate without any of its vertices being irregular.
  bool has_grown = false;
  for (const Index face :
       indices_where(faces.size(), [&](Index f) { return shapes_[f].is_thin || is_malformed(f); }))
    for (const Index vertex : faces[face]) has_grown |= std::exchange(focus_[vertex], 1) == 0;
  if (has_grown && !focus_corners_.empty()) connect_within(focus_);
  list_suspects();
}

Survey::Survey(const Soup& surveyed, Tolerance within, Focus& focus,
               std::span<const Index> face_origins)
    : soup(surveyed), faces(surveyed.faces), tolerance(within), apex_(focus.apex) {
  const std::vector<Index> vertices =
      indices_where(soup.vertex_count(), [&](Index v) { return focus.vertices[v] != 0; });
  std::vector<Index> leaders = first_at_same_position(gather(soup.positions, vertices));
  part_by_deformation(soup, vertices, leaders);
  merge_spots(vertices, leaders);
  connect_within(focus.vertices);
  gather_near_misses(focus.vertices);
  shapes_ =
      tabulate<Shape>(faces.size(), [&](Index face) { return focus.shapes[face_origins[face]]; });
  parallel_for(count(focus_corners_), [&](Index i) {
    const Index face = faces.face_of(focus_corners_[i]);
    if (i == 0 || faces.face_of(focus_corners_[i - 1]) != face) shapes_[face] = measure(face);
  });
  list_suspects();
}

Survey::Focus Survey::focus() && { return {std::move(focus_), std::move(shapes_), apex_}; }

void Survey::merge_spots(std::span<const Index> spots, std::span<const Index> leader) {
  if (!any_index(count(spots), [&](Index i) { return leader[i] != i; })) return;
  std::vector<Index> moved = tabulate<Index>(soup.vertex_count(), std::identity{});
  parallel_for(count(spots), [&](Index i) { moved[spots[i]] = spots[leader[i]]; });
  spots_ = spots_.empty() ? std::move(moved) : gather(moved, spots_);
}

void Survey::connect_within(const std::vector<std::uint8_t>& focus) {
  focus_corners_ =
      indices_where(faces.corner_count(), [marks = focus.data(), vertices = faces.vertices()](
                                              Index c) { return marks[vertices[c]] != 0; });
  corner_spots_ = faces.vertices();
  if (!spots_.empty()) {
    reserve_large(own_corner_spots_, corner_spots_.size());
    own_corner_spots_.assign(corner_spots_.begin(), corner_spots_.end());
    for (const Index corner : focus_corners_)
      own_corner_spots_[corner] = spots_[faces.vertex(corner)];
    corner_spots_ = own_corner_spots_;
  }
  Lists corners = group_by(count(focus_corners_), soup.vertex_count(),
                           [&](Index i) { return from(focus_corners_[i]); });
  corners.items = gather(focus_corners_, corners.items);
  adjacency_ = {};  // free the old one first
  adjacency_ = Adjacency(faces, corner_spots_, std::move(corners));
}

void Survey::gather_near_misses(std::vector<std::uint8_t>& focus) {
  if (tolerance.gap == 0) return;
  const auto is_open = [&](Index side) {
    return !adjacency_.is_pair(side) || are_stacked(side, adjacency_.radial[side]);
  };
  const std::vector<Index> open = indices_where(soup.vertex_count(), [&](Index spot) {
    return is_suspect(spot) && is_finite(soup.positions[spot]) &&
           std::ranges::any_of(adjacency_.corners_at[spot],
                               [&](Index c) { return is_open(c) || is_open(faces.previous(c)); });
  });

  const auto reach = tabulate<double>(count(open), [&](Index i) {
    double limit = tolerance.gap;
    for (const Index corner : adjacency_.corners_at[open[i]])
      for (const Index side : {corner, faces.previous(corner)})
        if (from(side) != to(side))
          limit = std::min(limit, reach_per_edge * soup.side_vector(side).norm());
    return limit;
  });
  const Bvh tree(count(open), [&](Index i) { return Box(soup.positions[open[i]]); });
  DisjointSets tight(count(open));
  DisjointSets loose(count(open));
  parallel_for(count(tree.nodes()), [&](Index number) {
    const Bvh::Node& leaf = tree.nodes()[number];
    if (!leaf.is_leaf()) return;
    // One search serves the whole leaf.
    const auto members = std::span(tree.items()).subspan(leaf.begin, leaf.size());
    const double most = reach[std::ranges::max(members, {}, [&](Index i) { return reach[i]; })];
    const Box around(leaf.low.array() - most, leaf.high.array() + most);
    tree.search_box(around, [&](Index j) {
      const Vec3& p = soup.positions[open[j]];
      if (!touch(around, Box(p))) return;
      for (const Index i : members) {
        const double squared = (soup.positions[open[i]] - p).squaredNorm();
        if (squared > most * most || j >= i) continue;
        const double distance = std::sqrt(squared);
        if (distance <= std::min(reach[i], reach[j]) && deform_alike(soup, open[i], open[j]))
          (distance <= tolerance.noise ? tight : loose).join(i, j);
      }
    });
  });

  // What differs only by rounding goes first. It may close the edges that would otherwise draw the
  // two sides of a very thin wall together.
  const auto has_joined = [&](DisjointSets& sets) {
    return any_index(count(open), [&](Index i) { return sets.find(i) != i; });
  };
  const bool has_tight = has_joined(tight);
  const bool has_loose = has_joined(loose);
  if (!has_tight && !has_loose) return;
  const std::vector<Index> leader = (has_tight ? tight : loose).leaders();

  // Merging spots can double the edges to their neighbours.
  for (Index i = 0; i < count(open); ++i) {
    if (leader[i] == i) continue;
    for (const Index corner : adjacency_.corners_at[open[i]])
      focus[faces.vertex(faces.next(corner))] = focus[faces.vertex(faces.previous(corner))] = 1;
  }
  merge_spots(open, leader);
  connect_within(focus);
  if (has_tight && has_loose) gather_near_misses(focus);
}

Survey::Shape Survey::measure(Index face) const {
  const auto shape_of = [&](const Vec3& normal, const Vec3& point, double longest_squared) {
    const double area = normal.norm();
    return Shape{area, normal.dot(point - apex_) / 3, !(2 * area > 1e-3 * longest_squared), false};
  };
  const std::span<const Index> ring = faces[face];
  const Index corner = faces.first_corner(face);
  const bool is_simple = is_simple_ring(corner_spots_.subspan(corner, ring.size()));
  if (ring.size() == 3 && is_simple) {
    const Vec3& a = soup.positions[ring[0]];
    const Vec3 u = soup.positions[ring[1]] - a;
    const Vec3 v = soup.positions[ring[2]] - a;
    const Shape shape = shape_of(
        u.cross(v) * 0.5, a, std::max({u.squaredNorm(), v.squaredNorm(), (u - v).squaredNorm()}));
    if (!shape.is_thin) return shape;
  }
  if (ring.size() < 3 ||
      !std::ranges::all_of(ring, [&](Index v) { return is_finite(soup.positions[v]); }))
    return {0, 0, true, true};
  double longest = 0;
  for (Index i = 0; i < count(ring); ++i)
    longest = std::max(longest, soup.side_vector(corner + i).squaredNorm());
  Shape shape = shape_of(soup.area_vector(face), soup.centre(face), longest);
  shape.is_malformed = !is_simple;
  return shape;
}

void Survey::list_suspects() {
  std::vector<std::uint8_t>& marks = adjacency_.is_irregular;
  for (Index vertex = 0; vertex < count(spots_); ++vertex)
    if (spots_[vertex] != vertex) marks[spots_[vertex]] = 1;
  for (const Index face : indices_where(faces.size(), [&](Index f) { return is_malformed(f); }))
    for (const Index vertex : faces[face]) marks[spot_of(vertex)] = 1;
  suspect_spots_ = indices_where(soup.vertex_count(), [&](Index spot) { return is_suspect(spot); });
  const auto starts_suspect = [&](Index side) { return is_suspect(from(side)); };
  if (suspect_spots_.empty()) return;
  suspect_sides_ = focus_corners_.empty() ? indices_where(faces.corner_count(), starts_suspect)
                                          : filter(focus_corners_, starts_suspect);
}

bool Survey::are_stacked(Index side, Index other) const {
  const Index degree = faces.degree(faces.face_of(side));
  if (degree != faces.degree(faces.face_of(other))) return false;
  const bool same_way = from(side) == from(other);
  if (!same_way) other = faces.next(other);
  const auto spot_at = [&](Index corner, Index steps) {
    const Index first = faces.first_corner(faces.face_of(corner));
    return from(first + (corner - first + steps) % degree);
  };
  const auto agree_at = [&](Index steps) {
    return spot_at(side, steps) == spot_at(other, same_way ? steps : degree - steps);
  };
  // Walking all of a huge polygon from each of its sides would be quadratic; a sample settles it.
  for (Index steps = 2; steps < degree; steps += 1 + degree / 32)
    if (!agree_at(steps)) return false;
  return agree_at(degree - 1);
}

bool Survey::is_balanced() const {
  return !any_index(count(suspect_sides_), [&](Index i) {
    const Index side = suspect_sides_[i];
    if (!adjacency_.is_last(side) || from(side) == to(side)) return false;
    int balance = 0;
    adjacency_.for_each_on_edge(side, [&](Index s) { balance += from(s) == from(side) ? 1 : -1; });
    return balance != 0;
  });
}

}  // namespace hem
