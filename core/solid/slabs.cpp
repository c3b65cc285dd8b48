#include "hem/core/solid/slabs.h"

#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/geometry/winding.h"
#include "hem/core/solid/offsets.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

/// For each triangle, the first with the same corners, and whether that is wound the other way.
struct Stacking {
  std::vector<Index> first;
  std::vector<std::uint8_t> is_two_sided;  // by first
};

Stacking find_stacking(std::span<const Triangle> triangles) {
  Stacking stacking{first_equal(count(triangles), [&](Index t) { return sorted(triangles[t]); }),
                    std::vector<std::uint8_t>(triangles.size())};
  for (Index t = 0; t < count(triangles); ++t)
    if (!are_wound_alike(triangles[t], triangles[stacking.first[t]]))
      stacking.is_two_sided[stacking.first[t]] = 1;
  return stacking;
}

}  // namespace

std::vector<TwoSided> find_two_sided(const Soup& soup) {
  const Faces faces =
      Faces::from_triangles(gather(first_at_same_position(soup.positions), soup.faces.vertices()));
  const auto [first, is_two_sided] = find_stacking(faces.triangles());
  if (!std::ranges::contains(is_two_sided, 1)) return {};

  // A wall is held all round by other faces. A surface has a free edge, or stands by itself.
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  DisjointSets regions(faces.size());
  std::vector<Index> held;
  std::vector<Index> free;
  for (Index edge = 0; edge < faces.corner_count(); ++edge) {
    if (!adjacency.is_last(edge)) continue;
    Index stack = none;
    bool has_several = false;
    bool has_others = false;
    adjacency.for_each_on_edge(edge, [&, &first = first, &is_two_sided = is_two_sided](Index side) {
      const Index own = first[side / 3];
      has_others |= is_two_sided[own] == 0;
      if (is_two_sided[own] == 0) return;
      has_several |= stack != none && stack != own;
      if (stack != none) regions.join(stack, own);
      stack = own;
    });
    if (stack != none && (has_others || !has_several)) (has_others ? held : free).push_back(stack);
  }
  std::vector<bool> is_wall(faces.size());
  for (const Index stack : held) is_wall[regions.find(stack)] = true;
  for (const Index stack : free) is_wall[regions.find(stack)] = false;
  std::vector<TwoSided> found;
  for (Index t = 0; t < faces.size(); ++t)
    if (first[t] != t && is_two_sided[first[t]] != 0 && !is_wall[regions.find(first[t])])
      found.push_back({first[t], t});
  return found;
}

std::vector<Index> find_visible_sheets(const Soup& soup, const Partition& shells,
                                       const std::vector<std::uint8_t>& is_open, double gap) {
  const std::span<const Triangle> all = soup.faces.triangles();
  std::vector<Index> open = indices_where(count(all), [&](Index t) { return is_open[t] != 0; });
  const std::vector<Index> closed =
      indices_where(count(all), [&](Index t) { return is_open[t] == 0; });
  if (closed.empty()) return open;

  // Near each corner, just in front and just behind.
  const auto probes = tabulate<ExactPoint>(6 * count(open), [&](Index i) {
    const Index t = open[i / 6];
    const Vec3 point = 0.97 * soup.corner_position(3 * t + i / 2 % 3) + 0.03 * soup.centre(t);
    return ExactPoint(point + (i % 2 == 0 ? gap : -gap) * soup.area_vector(t).normalized());
  });
  const auto windings = find_windings(
      soup.positions, tabulate<Triangle>(count(closed), [&](Index i) { return all[closed[i]]; }),
      Partition::by_label(gather(shells.class_of, closed), shells.size()), probes);
  const auto is_outside = [&](Index probe) {
    int turns = 0;
    for (const Winding& winding : windings[probe]) turns += winding.turns;
    return turns == 0;
  };
  std::vector<bool> is_visible(shells.size());
  for (Index i = 0; i < count(probes); i += 2)
    if (is_outside(i) && is_outside(i + 1)) is_visible[shells.class_of[open[i / 6]]] = true;
  return filter(open, [&](Index t) { return is_visible[shells.class_of[t]]; });
}

Slabs add_slabs(const Soup& soup, std::span<const Index> triangles, double thickness, double grain,
                Patch& patch) {
  const auto old_corner = [&](Index c) { return 3 * triangles[c / 3] + c % 3; };
  const Soup own{.positions = soup.positions,
                 .faces = Faces::from_triangles(tabulate<Index>(3 * count(triangles), [&](Index c) {
                   return soup.faces.vertex(old_corner(c));
                 }))};
  const Faces& faces = own.faces;
  const auto normals = tabulate<Vec3>(
      faces.size(), [&](Index t) -> Vec3 { return own.area_vector(t).normalized(); });

  // No offset suits both faces of a fold, so a fold is a border of two slabs.
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  const auto is_joined = tabulate<std::uint8_t>(faces.corner_count(), [&](Index side) {
    const Index twin = adjacency.radial[side];
    return adjacency.is_pair(side) && faces.vertex(twin) != faces.vertex(side) &&
           normals[side / 3].dot(normals[twin / 3]) > -0.95;
  });
  DisjointSets sets(faces.corner_count());
  parallel_for(faces.corner_count(), [&](Index side) {
    if (is_joined[side] != 0) sets.join(side, faces.next(adjacency.radial[side]));
  });
  const Partition fans(sets.leaders());

  const Partition sheets = components(own);
  const std::vector<Vec3> offsets = find_offsets(own, sheets, fans, thickness, grain);
  std::vector<Index> fronts;
  std::vector<Index> backs;
  for (Index fan = 0; fan < fans.size(); ++fan) {
    const Index vertex = faces.vertex(fans.leaders[fan]);
    fronts.push_back(patch.copy_vertex(vertex));
    backs.push_back(patch.copy_vertex(vertex));
    patch.move_vertex(backs.back(), soup.positions[vertex] + offsets[fan]);
  }

  const auto front = [&](Index c) {
    return Patch::Corner{fronts[fans.class_of[c]], old_corner(c), old_corner(c)};
  };
  const auto back = [&](Index c) { return Patch::Corner{backs[fans.class_of[c]], old_corner(c)}; };
  const auto added = static_cast<Index>(2 * (faces.size() + std::ranges::count(is_joined, 0)));
  patch.reserve(added, 3 * added);
  for (Index t = 0; t < faces.size(); ++t) {
    patch.add_face(triangles[t], std::array{front(3 * t), front(3 * t + 1), front(3 * t + 2)});
    patch.add_turned_face(triangles[t], std::array{back(3 * t), back(3 * t + 2), back(3 * t + 1)});
    for (Index side = 3 * t; side < 3 * t + 3; ++side) {
      if (is_joined[side] != 0) continue;
      const Index next = faces.next(side);
      patch.add_turned_face(triangles[t], std::array{front(next), front(side), back(side)});
      patch.add_turned_face(triangles[t], std::array{front(next), back(side), back(next)});
    }
  }
  return {sheets.size(), std::move(backs)};
}

}  // namespace hem
