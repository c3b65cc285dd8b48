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

std::vector<Index> vertices_of(const Skin& skin, std::span<const Crossing> crossings) {
  std::vector<Index> vertices;
  for (const Crossing& pair : crossings)
    for (const Index t : pair)
      vertices.insert(vertices.end(), skin.triangles()[t].begin(), skin.triangles()[t].end());
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  return vertices;
}

}  // namespace

void remove_slivers(Skin& skin) {
  collapse_short_edges(skin);
  skin.weld();
  flip_caps(skin);
}

int heat_up(Skin& skin, std::span<const Crossing> crossings) {
  int highest = 0;
  for (const Index v : vertices_of(skin, crossings))
    highest = std::max<int>(highest, ++skin.vertices[v].heat);
  return highest;
}

bool swell(Skin& skin, std::span<const Crossing> crossings) {
  std::vector<Index> hot = vertices_of(skin, crossings);
  std::erase_if(hot, [&](Index v) { return skin.vertices[v].heat < 2; });
  if (hot.empty()) return false;
  std::vector<Index> place(skin.vertices.size(), none);
  for (Index i = 0; i < count(hot); ++i) place[hot[i]] = i;
  const Soup& soup = skin.soup;
  std::vector<Vec3> normals(hot.size(), Vec3::Zero());
  for (const Index c : indices_where(soup.faces.corner_count(),
                                     [&](Index i) { return place[soup.faces.vertex(i)] != none; }))
    normals[place[soup.faces.vertex(c)]] +=
        angle_between(soup.side_vector(c), -soup.side_vector(soup.faces.previous(c))) *
        soup.area_vector(c / 3).normalized();
  for (Index i = 0; i < count(hot); ++i)
    skin.move_vertex(hot[i],
                     2 * skin.leeway(hot[i]) * (normals[i].normalized() + skin.jitter(hot[i])));
  return true;
}

}  // namespace hem
