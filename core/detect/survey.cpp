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

bool is_wide(double area, double longest_squared) { return 2 * area > 1e-3 * longest_squared; }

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
  shapes_ = {large_vector<Shapes::Size>(faces.size()), large_vector<Form>(faces.size())};
  parallel_for(faces.size(), [&](Index face) {
    for (Index ahead = 24; ahead < 27; ++ahead)
      if (const Index corner = faces.first_corner(face) + ahead; corner < faces.corner_count())
        __builtin_prefetch(&soup.corner_position(corner));
    measure(face);
  });
  // A face can be degenerate without any of its vertices being irregular.
  bool has_grown = false;
  for (const Index face :
       indices_where(faces.size(), [&](Index f) { return shapes_.forms[f] != Form::plain; }))
    for (const Index vertex : faces[face]) has_grown |= std::exchange(focus_[vertex], 1) == 0;
  if (has_grown && !focus_corners_.empty()) {
    select_corners(focus_);
    connect_selected();
  }
  list_suspects();
}

Survey::Survey(const Soup& surveyed, Tolerance within, Focus& focus,
               std::span<const Index> face_origins)
    : soup(surveyed), faces(surveyed.faces), tolerance(within), apex_(focus.apex) {
  // Vertices that welding has abandoned would make their spots loose again.
  select_corners(focus.vertices);
  std::ranges::fill(focus.vertices, 0);
  for (const Index corner : focus_corners_) focus.vertices[faces.vertex(corner)] = 1;

  const std::vector<Index> vertices =
      indices_where(soup.vertex_count(), [&](Index v) { return focus.vertices[v] != 0; });
  std::vector<Index> leaders = first_at_same_position(gather(soup.positions, vertices));
  part_by_deformation(soup, vertices, leaders);
  merge_spots(vertices, leaders);
  connect_selected();
  gather_near_misses(focus.vertices);
  shapes_ = {gather(focus.shapes.sizes, face_origins), gather(focus.shapes.forms, face_origins)};
  parallel_for(count(focus_corners_), [&](Index i) {
    const Index face = faces.face_of(focus_corners_[i]);
    if (i == 0 || faces.face_of(focus_corners_[i - 1]) != face) measure(face);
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

void Survey::select_corners(const std::vector<std::uint8_t>& focus) {
  focus_corners_ =
      indices_where(faces.corner_count(), [marks = focus.data(), vertices = faces.vertices()](
                                              Index c) { return marks[vertices[c]] != 0; });
}

void Survey::connect_selected() {
  corner_spots_ = faces.vertices();
  if (!spots_.empty()) {
    reserve_large(own_corner_spots_, corner_spots_.size());
    own_corner_spots_.assign_range(corner_spots_);
    parallel_for(count(focus_corners_), [&](Index i) {
      own_corner_spots_[focus_corners_[i]] = spots_[faces.vertex(focus_corners_[i])];
    });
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
  select_corners(focus);
  connect_selected();
  if (has_tight && has_loose) gather_near_misses(focus);
}

/// Triangles that are plain, as nearly all are, take a short way.
inline void Survey::measure(Index face) {
  const Index corner = faces.first_corner(face);
  if (faces.degree(face) == 3 && is_simple_ring(corner_spots_.subspan(corner, 3))) {
    const Vec3& a = soup.corner_position(corner);
    const Vec3 u = soup.corner_position(corner + 1) - a;
    const Vec3 v = soup.corner_position(corner + 2) - a;
    const Vec3 normal = u.cross(v) * 0.5;
    const double area = normal.norm();
    if (is_wide(area, std::max({u.squaredNorm(), v.squaredNorm(), (u - v).squaredNorm()}))) {
      shapes_.sizes[face] = {area, normal.dot(a - apex_) / 3};
      shapes_.forms[face] = Form::plain;
      return;
    }
  }
  shapes_.forms[face] = measure_any(face);
}

Survey::Form Survey::measure_any(Index face) {
  const std::span<const Index> ring = faces[face];
  shapes_.sizes[face] = {0, 0};
  if (ring.size() < 3 ||
      !std::ranges::all_of(ring, [&](Index v) { return is_finite(soup.positions[v]); }))
    return Form::malformed;
  const Vec3 normal = soup.area_vector(face);
  shapes_.sizes[face] = {normal.norm(), normal.dot(soup.centre(face) - apex_) / 3};
  if (!is_simple_ring(corner_spots_.subspan(faces.first_corner(face), ring.size())))
    return Form::malformed;
  double longest = 0;
  for (const Index side : faces.corners(face))
    longest = std::max(longest, soup.side_vector(side).squaredNorm());
  return is_wide(size(face).area, longest) ? Form::plain : Form::thin;
}

void Survey::list_suspects() {
  std::vector<std::uint8_t>& marks = adjacency_.is_irregular;
  for (const Index face : indices_where(faces.size(), [&](Index f) { return is_malformed(f); }))
    for (const Index vertex : faces[face]) marks[spot_of(vertex)] = 1;
  const auto marked = [&] {
    return indices_where(soup.vertex_count(), [&](Index spot) { return is_suspect(spot); });
  };
  suspect_spots_ = marked();
  is_loose_ = marks;
  if (has_shared_spots()) {
    for (Index vertex = 0; vertex < count(spots_); ++vertex)
      if (spots_[vertex] != vertex) is_loose_[spots_[vertex]] = 1;
    // A cut starts at one of the spots marked so far, and may be a crack that is left open.
    for (const Index spot : suspect_spots_)
      for (const Index corner : adjacency_.corners_at[spot])
        for (const Index end : {to(corner), from(faces.previous(corner))})
          marks[end] = is_loose_[end];
    suspect_spots_ = marked();
  }
  if (!suspect_spots_.empty()) suspect_sides_ = sides_from(marks);
}

std::vector<Index> Survey::loose_spots() const {
  return indices_where(soup.vertex_count(), [&](Index spot) { return is_loose(spot); });
}

std::vector<Index> Survey::sides_from(const std::vector<std::uint8_t>& spots) const {
  const auto is_wanted = [&](Index side) { return spots[from(side)] != 0; };
  return focus_corners_.empty() ? indices_where(faces.corner_count(), is_wanted)
                                : filter(focus_corners_, is_wanted);
}

bool Survey::are_stacked(Index side, Index other) const {
  const Index degree = faces.degree(faces.face_of(side));
  if (degree != faces.degree(faces.face_of(other))) return false;
  const bool same_way = from(side) == from(other);
  if (degree == 3 && from(faces.previous(side)) != from(faces.previous(other))) return false;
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
