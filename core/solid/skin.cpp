#include "hem/core/solid/skin.h"

#include "hem/core/soup/measure.h"
#include "hem/core/soup/positions.h"

namespace hem {

double Precision::grain(const Box& box) const {
  if (box.isEmpty()) return 0;
  const double far =
      (box.min() - origin).cwiseAbs().cwiseMax((box.max() - origin).cwiseAbs()).maxCoeff();
  return std::max({far * (is_float32 ? 0x1p-23 : 0x1p-52), box.sizes().maxCoeff() * 0x1p-24,
                   is_float32 ? 0x1p-149 : 0});
}

Skin::Skin(const Soup& given, const Precision& within)
    : precision(within),
      grain(within.grain(bounds(given))),
      soup{.positions = given.positions, .faces = given.faces},
      sources(tabulate<Index>(given.faces.size(), std::identity{})),
      vertices(large_vector<Vertex>(given.vertex_count())) {}

Vec3 Skin::jitter(Index vertex) const {
  const std::uint64_t bits = hash_of(vertex, vertices[vertex].heat);
  const Vec3 bytes(bits >> 40 & 255, bits >> 48 & 255, bits >> 56);
  return vertices[vertex].heat == 0 ? Vec3::Zero() : Vec3((bytes.array() - 127.5) / 512);
}

std::vector<Index> Skin::fresh_triangles() const {
  return indices_where(soup.faces.size(), [&, all = triangles()](Index t) {
    return vertices[all[t][0]].is_fresh || vertices[all[t][1]].is_fresh ||
           vertices[all[t][2]].is_fresh;
  });
}

Index Skin::add_vertex(const Vec3& position, std::span<const Index> near) {
  Vertex made{.is_given = false};
  for (const Index v : near) {
    made.drift = std::max(made.drift, vertices[v].drift);
    made.heat = std::max(made.heat, vertices[v].heat);
  }
  soup.positions.push_back(precision.round(position));
  made.drift += (soup.positions.back() - position).norm();
  vertices.push_back(made);
  return count(vertices) - 1;
}

void Skin::move_vertex(Index vertex, const Vec3& by) {
  Vec3& position = soup.positions[vertex];
  const Vec3 before = std::exchange(position, precision.round(position + by));
  vertices[vertex].drift += (position - before).norm();
  vertices[vertex].is_fresh = true;
}

void Skin::refresh(const Triangle& triangle) {
  for (const Index v : triangle) vertices[v].is_fresh = true;
}

void Skin::keep(std::span<const Index> kept) {
  if (kept.size() == sources.size()) return;
  soup.faces = Faces::from_triangles(
      tabulate<Index>(3 * count(kept), [&](Index c) { return triangles()[kept[c / 3]][c % 3]; }));
  sources = gather(sources, kept);
}

bool Skin::weld() {
  const std::vector<std::uint8_t> is_used = used_vertices(soup);
  const std::vector<Index> used =
      indices_where(count(is_used), [&](Index v) { return is_used[v] != 0; });
  const std::vector<Index> leaders = first_at_same_position(
      count(used), [&](Index i) -> const Vec3& { return soup.positions[used[i]]; });
  if (!any_index(count(used), [&](Index i) { return leaders[i] != i; })) return false;
  std::vector<Index> first = large_vector<Index>(is_used.size());
  parallel_for(count(used), [&](Index i) { first[used[i]] = used[leaders[i]]; });
  for (const Index corner : indices_where(soup.faces.corner_count(), [&](Index c) {
         return first[soup.faces.vertex(c)] != soup.faces.vertex(c);
       })) {
    Index& vertex = soup.faces.vertices()[corner];
    Vertex& kept = vertices[first[vertex]];
    kept = {std::max(kept.drift, vertices[vertex].drift),
            std::max(kept.heat, vertices[vertex].heat), kept.is_given, true};
    vertex = first[vertex];
  }
  keep(indices_where(count(sources), [&](Index t) { return is_simple_ring(triangles()[t]); }));
  return true;
}

std::vector<Index> Skin::flat_triangles() const {
  return filter(fresh_triangles(), [&](Index t) { return std::apply(collinear, corners(t)); });
}

void Skin::drop(std::span<const Index> dropped) {
  if (dropped.empty()) return;
  std::vector<std::uint8_t> goes(sources.size());
  for (const Index t : dropped) {
    refresh(triangles()[t]);
    goes[t] = 1;
  }
  keep(indices_where(count(sources), [&](Index t) { return goes[t] == 0; }));
}

}  // namespace hem
