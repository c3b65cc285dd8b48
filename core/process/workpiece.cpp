#include "hem/core/process/workpiece.h"

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

/// A face may turn by about 75 degrees in one step.
constexpr double least_cosine = 0.25;
/// Two faces that meet more sharply than this, 155 degrees, are folded on to each other.
constexpr double fold_cosine = -0.9;
/// No step makes a triangle thinner than this, unless it was nearly as thin before.
constexpr double least_quality = 1e-3;
/// Slivers side by side can be merged only if those opposite may get a little thinner.
constexpr double sliver_share = 0.99;
constexpr double fin_quality = 0.2;

bool are_within(const Vec3& a, const Vec3& b, double cosine) {
  const double dot = a.dot(b);
  return dot * std::abs(dot) > cosine * std::abs(cosine) * a.squaredNorm() * b.squaredNorm();
}

/// Whether the triangle a b c may take the place of `was` b c.
bool is_fit_successor(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& was) {
  const Vec3 side = c - b;
  const Vec3 normal = side.cross(a - b);
  if (!are_within(normal, side.cross(was - b), least_cosine)) return false;
  const double squares = side.squaredNorm() + (a - b).squaredNorm() + (a - c).squaredNorm();
  return 12 * normal.squaredNorm() > least_quality * least_quality * squares * squares ||
         triangle_quality(a, b, c) >= sliver_share * triangle_quality(was, b, c);
}

/// The vertices along a Morton curve.
std::vector<Index> in_spatial_order(const Soup& soup) {
  const Box box = bounds(soup);
  const int bits = std::clamp<int>(std::bit_width(soup.vertex_count()) / 3, 1, 7);
  const double cells = (1 << bits) / (1.001 * box.sizes().maxCoeff());
  return group_by(soup.vertex_count(), 1U << 3 * bits,
                  [&](Index v) {
                    Index code = 0;
                    for (int axis = 0; axis < 3; ++axis) {
                      const auto cell = static_cast<Index>(std::min(
                          (1 << bits) - 1.0,
                          std::max(0.0, cells * (soup.positions[v][axis] - box.min()[axis]))));
                      for (int bit = 0; bit < bits; ++bit)
                        code |= (cell >> bit & 1) << (3 * bit + axis);
                    }
                    return code;
                  })
      .items;
}

}  // namespace

Workpiece::Workpiece(const Soup& given, double crease_degrees)
    : soup(given), given_vertices(in_spatial_order(given)) {
  std::vector<Index> numbers = large_vector<Index>(soup.vertex_count());
  parallel_for(count(numbers), [&](Index v) { numbers[given_vertices[v]] = v; });
  points = gather(soup.positions, given_vertices);
  given_faces = group_by(soup.faces.size(), count(points) / 16 + 1, [&](Index face) {
                  return numbers[soup.faces.vertex(3 * face)] / 16;
                }).items;
  const Faces faces = Faces::from_triangles(tabulate<Index>(
      3 * face_count(), [&](Index c) { return numbers[soup.faces.vertex(given_corner(c))]; }));
  const Adjacency adjacency(faces, faces.vertices(), count(points));
  corners = tabulate<Corner>(faces.corner_count(), [&](Index c) {
    return adjacency.is_alone(c) ? Corner{faces.vertex(c), none, c, c}
                                 : Corner{faces.vertex(c), adjacency.radial[c], c, none};
  });
  first_corners = tabulate<Index>(count(points), [&](Index v) {
    const std::span<const Index> around = adjacency.corners_at[v];
    if (around.empty()) return none;
    return adjacency.is_irregular[v] == 0
               ? around[0]
               : std::ranges::max(around, {}, [&](Index c) { return twin(c); });
  });
  find_lines(crease_degrees);
  find_freedoms(crease_degrees);
  for (const std::vector<Index>* held : {&soup.lines.items, &soup.points})
    for (const Index vertex : *held) freedoms[numbers[vertex]] = Freedom::fixed;
}

void Workpiece::find_lines(double crease_degrees) {
  const auto sides_where = [&](const auto& holds) {
    return indices_where(count(corners),
                         [&](Index side) { return twin(side) < side && holds(side); });
  };
  const auto mark = [&](const std::vector<Index>& sides) {
    for (const Index side : sides)
      for (const Index own : {side, twin(side)}) corners[own].line = own;
  };
  for (const Channel& channel : soup.attributes) {
    if (is_shading(channel) || channel.domain == Domain::vertex || channel.domain == Domain::edge)
      continue;
    const std::vector<Index> seams = sides_where([&](Index side) {
      return differs_across(soup, channel, given_corner(side), given_corner(twin(side)));
    });
    // What differs from face to face, as the colours of a scan do, has no course to keep.
    const bool is_essential = channel.name == channel::uv ||
                              channel.name.starts_with("TEXCOORD_") ||
                              channel.name == channel::material;
    if (is_essential || seams.size() < corners.size() / 4 || face_count() < 100) mark(seams);
  }
  if (const double cosine = std::cos(crease_degrees * std::numbers::pi / 180); crease_degrees < 180)
    mark(sides_where(
        [&](Index side) { return !are_within(normal(side), normal(twin(side)), cosine); }));
}

void Workpiece::find_freedoms(double crease_degrees) {
  const double cosine = std::cos(crease_degrees * std::numbers::pi / 180);
  freedoms = large_vector<Freedom>(points.size(), Freedom::free);
  std::vector<Index> on_borders;
  for (const Index start :
       indices_where(count(corners), [&](Index side) { return is_line(side); })) {
    const Index vertex = from(start);
    if (freedoms[vertex] != Freedom::free) continue;
    std::vector<Vec3> ways;
    for_each_corner(vertex, [&](Index c) {
      if (is_line(c)) ways.emplace_back(points[to(c)] - points[vertex]);
      if (twin(previous(c)) == none) ways.emplace_back(point(previous(c)) - points[vertex]);
    });
    freedoms[vertex] = ways.size() == 2 && are_within(ways[0], -ways[1], cosine)
                           ? Freedom::along_line
                           : Freedom::fixed;
    if (is_border_vertex(vertex)) on_borders.push_back(vertex);
  }
  // Borders that meet, as those of a cut do, would part if each went its own way.
  const std::vector<Index> first = first_at_same_position(gather(points, on_borders));
  for (Index i = 0; i < count(first); ++i)
    if (first[i] != i) freedoms[on_borders[i]] = freedoms[on_borders[first[i]]] = Freedom::fixed;
}

bool Workpiece::find_fan(Index vertex, Fan& fan) const {
  fan.vertex = vertex;
  fan.size = 0;
  fan.last_neighbour = none;
  const Index first = first_corners[vertex];
  for (Index c = first; first != none && fan.size < Fan::capacity;) {
    fan.slots[fan.size++] = c;
    const Corner& before = corners[previous(c)];
    c = before.twin;
    if (c == none) fan.last_neighbour = before.vertex;
    if (c == none || c == first) return true;
  }
  return false;
}

/// The side from the fan's vertex to the target, and the one back. Either may be `none`.
std::array<Index, 2> Workpiece::sides_to(const Fan& fan, Index target) const {
  for (const Index c : fan.corners())
    if (to(c) == target) return {c, twin(c)};
  return {none, previous(fan.corners().back())};
}

/// The link condition of Dey et al. 1999, "Topology Preserving Edge Contraction", with lines
/// counted as a surface of their own.
bool Workpiece::keeps_topology(const Fan& fan, Index target) const {
  Fan other;
  if (!find_fan(target, other)) return false;
  Index tips = 0;
  for (const Index side : sides_to(fan, target)) {
    if (side == none) continue;
    if (is_line(next(side)) && is_line(previous(side))) return false;
    ++tips;
  }
  const bool is_closed = fan.last_neighbour == none && other.last_neighbour == none;
  if (is_closed && fan.size + other.size <= 6) return false;  // a tetrahedron

  std::array<Index, Fan::capacity + 1> mine;
  for (Index i = 0; i < fan.size; ++i) mine[i] = to(fan.slots[i]);
  mine[fan.size] = fan.last_neighbour;
  const auto times_mine = [&](Index vertex) {
    return std::count(mine.begin(), mine.begin() + fan.size + 1, vertex);
  };
  std::ptrdiff_t common = other.last_neighbour == none ? 0 : times_mine(other.last_neighbour);
  for (const Index c : other.corners()) common += times_mine(to(c));
  return common == tips;
}

/// Whether two faces would lie against each other that did not before.
bool Workpiece::makes_fold(const Fan& fan, Index target) const {
  const auto normal_after = [&](Index c) -> Vec3 {
    const auto at = [&](Index corner) -> const Vec3& {
      return points[from(corner) == fan.vertex ? target : from(corner)];
    };
    return (at(next(c)) - at(c)).cross(at(previous(c)) - at(c));
  };
  const auto goes = [&](Index c) {
    const Triangle t{from(c), to(c), from(previous(c))};
    return std::ranges::count(t, fan.vertex) + std::ranges::count(t, target) == 2;
  };
  for (const Index c : fan.corners()) {
    if (goes(c)) continue;
    const Vec3 own = normal_after(c);
    for (const Index side : {c, next(c), previous(c)}) {
      Index beside = twin(side);
      if (beside != none && goes(beside))
        beside = twin(from(beside) == fan.vertex ? next(beside) : previous(beside));
      if (beside != none && !are_within(own, normal_after(beside), fold_cosine) &&
          are_within(normal(c), normal(twin(side)), fold_cosine))
        return true;
    }
  }
  return false;
}

bool Workpiece::can_collapse(const Fan& fan, Index target) const {
  const Vec3& was = points[fan.vertex];
  const Vec3& place = points[target];
  bool turns_much = false;
  for (const Index c : fan.corners()) {
    const Index b = to(c);
    const Index d = from(previous(c));
    if (b == target || d == target) continue;
    if (!is_fit_successor(place, points[b], points[d], was)) return false;
    const Vec3 side = points[d] - points[b];
    if (are_within(side.cross(place - points[b]), side.cross(was - points[b]), 0.95)) continue;
    turns_much = true;
    // A sliver that turns stands up like a fin.
    if (triangle_quality(place, points[b], points[d]) <
        std::min(fin_quality, triangle_quality(was, points[b], points[d])))
      return false;
  }
  return keeps_topology(fan, target) && !(turns_much && makes_fold(fan, target));
}

void Workpiece::link(Index side, Index other) {
  if (side != none) corners[side].twin = other;
  if (other != none) corners[other].twin = side;
}

/// Takes out the face of a side whose ends have become one, and joins its two neighbours.
void Workpiece::remove_face_at(Index side) {
  const Index to_tip = next(side);
  const Index from_tip = previous(side);
  const Index down = twin(to_tip);
  const Index up = twin(from_tip);
  link(down, up);
  if (down != none && is_line(from_tip)) corners[down].line = corners[from_tip].line;
  if (up != none && is_line(to_tip)) corners[up].line = corners[to_tip].line;
  if (Index& first = first_corners[from(from_tip)]; first == from_tip)
    first = down == none ? next(up) : down;
  first_corners[from(side)] = up == none ? next(down) : up;
  for (const Index c : {side, to_tip, from_tip}) corners[c].vertex = none;
}

Index Workpiece::collapse(const Fan& fan, Index target) {
  const auto [leaving, arriving] = sides_to(fan, target);
  const bool is_on_border = is_border_vertex(target);
  for_each_heir(fan, target, [&](Index c, Index source) { corners[c].source = source; });
  for (const Index c : fan.corners()) {
    corners[c].vertex = target;
    if (is_line(c) && arriving != none) corners[c].line = corners[arriving].line;
  }
  first_corners[fan.vertex] = none;
  for (const Index side : {leaving, arriving})
    if (side != none) remove_face_at(side);
  for (Index& first = first_corners[target]; is_on_border && twin(first) != none;)
    first = next(twin(first));
  return leaving == none || arriving == none ? 1 : 2;
}

double Workpiece::gain_by_flip(Index side) const {
  const auto [a, b, c, d] = hinge(side);
  const auto quality = [&](Index u, Index v, Index w) {
    return triangle_quality(points[u], points[v], points[w]);
  };
  return std::min(quality(c, a, d), quality(d, b, c)) /
         std::min(quality(a, b, c), quality(b, a, d));
}

bool Workpiece::can_flip(Index side) const {
  if (is_line(side)) return false;
  const Index c = from(previous(side));
  const Index d = from(previous(twin(side)));
  const Vec3 &a = point(side), &b = points[to(side)];
  const Vec3 first = (a - points[c]).cross(points[d] - points[c]);
  const Vec3 second = (b - points[d]).cross(points[c] - points[d]);
  const Vec3 mean = normal(side) + normal(twin(side));
  if (c == d || !are_within(first, mean, 0.5) || !are_within(second, mean, 0.5) ||
      std::min(triangle_quality(points[c], a, points[d]),
               triangle_quality(points[d], b, points[c])) < least_quality * least_quality)
    return false;
  Fan fan;
  if (!find_fan(c, fan) && !find_fan(d, fan)) return false;
  const Index other = c + d - fan.vertex;
  return fan.last_neighbour != other &&
         std::ranges::none_of(fan.corners(), [&](Index spoke) { return to(spoke) == other; });
}

/// Sets a corner, and has its twin and its vertex follow it there.
void Workpiece::put(Index corner, const Corner& value) {
  corners[corner] = value;
  link(corner, value.twin);
  if (Index& first = first_corners[value.vertex]; value.twin == none || first == none)
    first = corner;
}

void Workpiece::flip(Index side) {
  const Index other = twin(side);
  const std::array ring{corners[previous(side)], corners[next(other)], corners[previous(other)],
                        corners[next(side)]};  // c a d b
  for (const Corner& corner : ring)
    if (Index& first = first_corners[corner.vertex];
        first / 3 == side / 3 || first / 3 == other / 3)
      first = none;
  put(next(side), ring[0]);
  put(previous(side), ring[1]);
  put(next(other), ring[2]);
  put(previous(other), ring[3]);
  put(side, {ring[2].vertex, other, ring[2].source, none});
  put(other, {ring[0].vertex, side, ring[0].source, none});
}

Index Workpiece::split(Index side, const Vec3& point, std::array<Index, 2> lines) {
  const Index made = count(points);
  points.push_back(point);
  first_corners.push_back(none);
  freedoms.push_back(is_line(side) ? Freedom::along_line : Freedom::free);
  const std::array sides{side, twin(side)};
  std::array halves{none, none};
  for (Index k = 0; k < 2 && sides[k] != none; ++k) {
    // a b c becomes a m c, and m b c is new.
    const Index b = next(sides[k]);
    const Corner moved = corners[b];
    const Corner& tip = corners[previous(sides[k])];
    const Index source = lines[k] == none ? corners[sides[k]].source : lines[k];
    const Index half = halves[k] = count(corners);
    corners.insert(corners.end(),
                   {{made, none, source, lines[k]}, moved, {tip.vertex, b, tip.source, none}});
    given_faces.push_back(given_faces[b / 3]);
    if (first_corners[moved.vertex] == b) first_corners[moved.vertex] = none;
    put(half + 1, moved);
    corners[b] = {made, half + 2, source, none};
  }
  link(sides[0], halves[1]);
  link(sides[1], halves[0]);
  first_corners[made] = halves[0];
  return made;
}

void Workpiece::move_to(std::vector<Vec3> targets) {
  const auto folds = [&](Index face) {
    if (!has_face(face)) return false;
    const Vec3 &a = targets[from(3 * face)], &b = targets[from(3 * face + 1)],
               &c = targets[from(3 * face + 2)];
    const Vec3 &p = point(3 * face), &q = point(3 * face + 1), &r = point(3 * face + 2);
    if (a == p && b == q && c == r) return false;
    const double quality = triangle_quality(a, b, c);
    return !are_within((b - a).cross(c - a), normal(3 * face), 0.5) ||
           (quality < least_quality && quality < triangle_quality(p, q, r));
  };
  std::vector<Index> open = indices_where(face_count(), folds);
  while (!open.empty()) {
    const Index face = open.back();
    open.pop_back();
    if (!folds(face)) continue;
    for (const Index vertex : {from(3 * face), from(3 * face + 1), from(3 * face + 2)})
      if (std::exchange(targets[vertex], points[vertex]) != points[vertex])
        for_each_corner(vertex, [&](Index c) { open.push_back(c / 3); });
  }
  points = std::move(targets);
}

}  // namespace hem
