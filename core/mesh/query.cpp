#include "hem/core/mesh/query.h"

#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {

std::vector<Index> neighbours(const Mesh& mesh, Index vertex) {
  std::vector<Index> around = mesh.outgoing(vertex);
  for (Index& item : around) item = mesh.to(item);
  return around;
}

std::vector<Index> faces_around(const Mesh& mesh, Index vertex) {
  std::vector<Index> around = mesh.outgoing(vertex);
  for (Index& item : around) item = mesh.face(item);
  std::erase(around, none);
  return around;
}

Vec3 face_normal(const Mesh& mesh, Index face) {
  return mesh.arrays().area_vector(face).normalized();
}

Vec3 FaceNormals::operator()(Index face) const {
  if (mesh_.vertices(face).size() <= 8) return face_normal(mesh_, face);
  const auto [entry, is_new] = known_.try_emplace(face, Vec3::Zero());
  if (is_new) entry->second = face_normal(mesh_, face);
  return entry->second;
}

Vec3 vertex_normal(const Mesh& mesh, Index vertex) {
  const Soup& soup = mesh.arrays();
  Vec3 total = Vec3::Zero();
  for (const Index halfedge : mesh.outgoing(vertex))
    if (const Index corner = mesh.corner(halfedge); corner != none)
      total +=
          angle_between(soup.side_vector(corner), -soup.side_vector(soup.faces.previous(corner))) *
          face_normal(mesh, mesh.face(halfedge));
  return total.normalized();
}

Lists border_loops(const Mesh& mesh) {
  Lists loops;
  std::vector<bool> seen(mesh.halfedge_count());
  for (Index start = 0; start < mesh.halfedge_count(); ++start) {
    if (mesh.corner(start) != none || !mesh.has_edge(start / 2) || seen[start]) continue;
    for (Index halfedge = start; !seen[halfedge]; halfedge = mesh.next(halfedge)) {
      seen[halfedge] = true;
      loops.items.push_back(halfedge);
    }
    loops.starts.push_back(count(loops.items));
  }
  return loops;
}

int euler_characteristic(const Mesh& mesh) {
  const auto number = [](Index size, const auto& holds) {
    return sum<int>(size, [&](Index i) { return holds(i) ? 1 : 0; });
  };
  return number(mesh.vertex_count(), [&](Index v) { return mesh.first_outgoing(v) != none; }) -
         number(mesh.edge_count(), [&](Index e) { return mesh.has_edge(e); }) +
         number(mesh.face_count(), [&](Index f) { return mesh.has_face(f); });
}

int genus(const Mesh& mesh) {
  return static_cast<int>(component_count(mesh.to_soup())) -
         (static_cast<int>(border_loops(mesh).size()) + euler_characteristic(mesh)) / 2;
}

std::vector<Index> halfedges_of(const Mesh& mesh, Index face) {
  std::vector<Index> halfedges(mesh.vertices(face).size());
  for (Index h = mesh.first_halfedge(face); Index& item : halfedges)
    item = std::exchange(h, mesh.next(h));
  return halfedges;
}

std::vector<Index> faces_around(const Mesh& mesh, std::span<const Index> vertices) {
  return as_set(collect<Index>(count(vertices), [&](Index i, std::vector<Index>& out) {
    out.append_range(faces_around(mesh, vertices[i]));
  }));
}

std::array<Weight, 3> barycentric(const Mesh& mesh, Index face, const Vec3& point) {
  std::vector<Triangle> triangles;
  append_corner_triangles(mesh.arrays(), face, triangles);
  return barycentric(mesh.arrays(), triangles, point);
}

std::array<Weight, 3> barycentric(const Soup& soup, std::span<const Triangle> triangles,
                                  const Vec3& point) {
  std::array<Weight, 3> best{{{triangles[0][0], 1}, {triangles[0][1], 0}, {triangles[0][2], 0}}};
  double deepest = -std::numeric_limits<double>::infinity();
  for (const auto& [a, b, c] : triangles) {
    const Vec3 weights = barycentric(point, soup.corner_position(a), soup.corner_position(b),
                                     soup.corner_position(c));
    if (!is_finite(weights) || weights.minCoeff() <= deepest) continue;
    deepest = weights.minCoeff();
    best = {{{a, weights.x()}, {b, weights.y()}, {c, weights.z()}}};
  }
  return best;
}

std::vector<double> interpolate(const Mesh& mesh, const Channel& channel, Index face,
                                const Vec3& point) {
  std::array<Weight, 3> weights = barycentric(mesh, face, point);
  for (Weight& term : weights)
    term.element = mesh.arrays().element_at_corner(channel.domain, term.element);
  return channel.interpolate(weights);
}

}  // namespace hem
