#include "hem/core/mesh/query.h"

#include "hem/core/detect/ledger.h"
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
  return mesh.soup().area_vector(face).normalized();
}

Vec3 vertex_normal(const Mesh& mesh, Index vertex) {
  const Soup& soup = mesh.soup();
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
    if (mesh.corner(start) != none || seen[start]) continue;
    for (Index halfedge = start; !seen[halfedge]; halfedge = mesh.next(halfedge)) {
      seen[halfedge] = true;
      loops.items.push_back(halfedge);
    }
    loops.starts.push_back(count(loops.items));
  }
  return loops;
}

int euler_characteristic(const Mesh& mesh) {
  std::vector<bool> used(mesh.vertex_count());
  for (const Index vertex : mesh.soup().faces.vertices()) used[vertex] = true;
  return static_cast<int>(std::ranges::count(used, true) - mesh.edge_count() + mesh.face_count());
}

int genus(const Mesh& mesh) {
  return static_cast<int>(component_count(mesh.soup())) -
         (static_cast<int>(border_loops(mesh).size()) + euler_characteristic(mesh)) / 2;
}

std::array<Weight, 3> barycentric(const Mesh& mesh, Index face, const Vec3& point) {
  const Soup& soup = mesh.soup();
  std::vector<Triangle> triangles;
  append_corner_triangles(soup, face, triangles);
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
    term.element = mesh.soup().element_at_corner(channel.domain, term.element);
  return channel.interpolate(weights);
}

DefectList t_junctions(const Mesh& mesh, std::span<const Index> region) {
  const Soup& soup = mesh.soup();
  const Survey survey(soup, tolerance_for(soup));
  std::vector<TJunction> found = find_t_junctions(survey, stitch(survey));
  std::vector<bool> wanted(mesh.face_count(), region.empty());
  for (const Index face : region) wanted.at(face) = true;
  std::erase_if(found, [&](const TJunction& t) { return !wanted[soup.faces.face_of(t.side)]; });
  Defects defects;
  Ledger(defects, soup).add_t_junctions(found);
  return std::move(defects[DefectKind::t_junction]);
}

}  // namespace hem
