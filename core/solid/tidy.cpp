#include "hem/core/solid/tidy.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/flipper.h"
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

/// Flips the long side of each triangle whose third vertex all but lies on it.
void flip_caps(Skin& skin) {
  const std::vector<Vec3>& points = skin.soup.positions;
  const auto height = [&](Index a, Index b, Index c) {
    const Vec3 u = points[b] - points[a];
    const Vec3 v = points[c] - points[a];
    return u.cross(v).norm() /
           std::sqrt(std::max({u.squaredNorm(), v.squaredNorm(), (u - v).squaredNorm()}));
  };
  const auto is_cap = [&](Index a, Index b, Index c) {
    return (points[a] - points[c]).dot(points[b] - points[c]) < 0 &&
           (skin.vertices[a].is_fresh || skin.vertices[b].is_fresh || skin.vertices[c].is_fresh) &&
           height(a, b, c) < skin.leeway(c);
  };
  std::vector<std::uint8_t> is_near(points.size());
  for (const Index t : skin.fresh_triangles())
    if (const auto [a, b, c] = skin.triangles()[t];
        is_cap(a, b, c) || is_cap(b, c, a) || is_cap(c, a, b))
      is_near[a] = is_near[b] = is_near[c] = 1;
  const std::vector<Index> near = indices_where(skin.soup.faces.size(), [&](Index t) {
    return std::ranges::any_of(skin.triangles()[t], [&](Index v) { return is_near[v] != 0; });
  });

  std::vector<Triangle> triangles =
      tabulate<Triangle>(count(near), [&](Index i) { return skin.triangles()[near[i]]; });
  Flipper(triangles).flip_while([&](const Hinge& h) {
    const auto [first, second, a, b, c, d] = h;
    const double at_c = height(a, b, c);
    const double at_d = height(a, b, d);
    if (!(at_c < at_d ? is_cap(a, b, c) : is_cap(a, b, d)) || (is_near[a] == 0 && is_near[b] == 0))
      return false;
    const bool is_better = std::min(height(c, a, d), height(d, b, c)) > std::min(at_c, at_d);
    const bool is_shorter = (points[c] - points[d]).norm() < (points[a] - points[b]).norm();
    if (!is_better && !(is_shorter && is_cap(a, b, c) && is_cap(a, b, d))) return false;
    skin.sources[near[first]] = skin.sources[near[second]] =
        skin.sources[near[at_c < at_d ? second : first]];
    Skin::Vertex& tip = skin.vertices[at_c < at_d ? c : d];
    tip.drift = std::max(tip.drift, std::min(at_c, at_d));
    skin.vertices[c].is_fresh = skin.vertices[d].is_fresh = true;
    return true;
  });
  for (Index i = 0; i < count(near); ++i)
    std::ranges::copy(triangles[i], skin.soup.faces.vertices().begin() + 3 * near[i]);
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
  if (!getenv("NOCOL")) collapse_short_edges(skin);
  skin.weld();
  if (!getenv("NOFLIP")) flip_caps(skin);
  cancel_twins(skin);
}

int heat_up(Skin& skin, std::span<const Index> triangles) {
  std::vector<Index> vertices;
  for (const Index t : triangles)
    vertices.insert(vertices.end(), skin.triangles()[t].begin(), skin.triangles()[t].end());
  std::ranges::sort(vertices);
  int highest = 0;
  for_each_run(vertices, std::identity{}, [&](std::span<Index> run) {
    skin.vertices[run[0]].is_fresh = true;
    highest = std::max<int>(highest, ++skin.vertices[run[0]].heat);
  });
  return highest;
}

}  // namespace hem
