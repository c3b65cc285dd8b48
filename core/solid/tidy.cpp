#include "hem/core/solid/tidy.h"

#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"

namespace hem {
namespace {

/// Merges the ends of short edges, shortest first. No vertex moves twice, so none goes far.
void collapse_short_edges(Skin& skin) {
  const std::vector<Vec3>& points = skin.soup.positions;
  const auto reach = [&](Index v) {
    return skin.vertices[v].is_given && skin.vertices[v].heat == 0 ? 0 : 2 * skin.leeway(v);
  };
  std::vector<std::tuple<double, Index, Index>> edges;
  for (const Index t : skin.fresh_triangles())
    for (Index side = 3 * t; side < 3 * t + 3; ++side) {
      const Index a = skin.soup.faces.vertex(side);
      const Index b = skin.soup.faces.vertex(skin.soup.faces.next(side));
      if (const double length = (points[a] - points[b]).norm(); a < b && length <= reach(b))
        edges.emplace_back(length, a, b);
    }
  std::ranges::sort(edges);
  std::unordered_map<Index, Index> target;  // of those that went, and those that they went to
  for (const auto& [length, a, b] : edges) {
    const auto moved = target.find(a);
    const Index kept = moved == target.end() ? a : moved->second;
    if (target.contains(b) || (points[kept] - points[b]).norm() > reach(b)) continue;
    target[b] = target[kept] = kept;
    skin.move_vertex(b, points[kept] - points[b]);
  }
}

/// Drops fresh triangles that lie back to back.
void cancel_twins(Skin& skin) {
  const std::vector<Index> fresh = skin.fresh_triangles();
  const auto triangle = [&](Index i) { return skin.triangles()[fresh[i]]; };
  const std::vector<Index> first =
      first_equal(count(fresh), [&](Index i) { return sorted(triangle(i)); });
  std::vector<std::uint8_t> goes(fresh.size());
  for (Index i = 0; i < count(fresh); ++i)
    if (goes[first[i]] == 0 && !are_wound_alike(triangle(i), triangle(first[i])))
      goes[i] = goes[first[i]] = 1;
  skin.drop(gather(fresh, indices_where(count(fresh), [&](Index i) { return goes[i] != 0; })));
}

}  // namespace

void remove_slivers(Skin& skin) {
  collapse_short_edges(skin);
  skin.weld();

  cancel_twins(skin);
}

int heat_up(Skin& skin, std::span<const Index> triangles) {
  std::vector<Index> vertices;
  for (const Index t : triangles) vertices.append_range(skin.triangles()[t]);
  int highest = 0;
  for (const Index vertex : as_set(std::move(vertices))) {
    skin.vertices[vertex].is_fresh = true;
    highest = std::max<int>(highest, ++skin.vertices[vertex].heat);
  }
  return highest;
}

}  // namespace hem
