#include "hem/tests/support/meshes.h"

#include "hem/core/mesh/kernel.h"
#include "hem/core/mesh/query.h"

namespace hem::test {

std::string fault_of(const Mesh& mesh) {
  const Kernel& kernel = mesh.kernel();
  const Faces& faces = mesh.arrays().faces;
  if (kernel.n_vertices() != mesh.vertex_count() || kernel.n_faces() != mesh.face_count() ||
      kernel.n_edges() != mesh.edge_count())
    return "the kernel has other counts";
  std::vector<std::size_t> valence(mesh.vertex_count());
  for (Index h = 0; h < mesh.halfedge_count(); ++h) {
    if (!mesh.has_edge(h / 2)) continue;
    ++valence[mesh.from(h)];
    const Index next = mesh.next(h);
    if (!mesh.has_edge(next / 2) || mesh.previous(next) != h || mesh.from(next) != mesh.to(h) ||
        mesh.face(next) != mesh.face(h))
      return "a half-edge is not linked to its next";
    const Index corner = mesh.corner(h);
    if (corner == none
            ? mesh.face(h) != none
            : faces.vertex(corner) != mesh.from(h) || faces.face_of(corner) != mesh.face(h) ||
                  faces.next(corner) != mesh.corner(next))
      return "a half-edge disagrees with its corner";
  }
  for (Index v = 0; v < mesh.vertex_count(); ++v) {
    if (mesh.outgoing(v).size() != valence[v]) return "a vertex has more than one fan";
    if (valence[v] > 0 && !mesh.has_vertex(v)) return "a deleted vertex is in use";
    if (kernel.point(handle<OpenMesh::VertexHandle>(v)) != mesh.position(v))
      return "a point differs";
  }
  for (Index f = 0; f < mesh.face_count(); ++f)
    if (mesh.has_face(f) && mesh.corner(mesh.first_halfedge(f)) != faces.first_corner(f))
      return "a face starts elsewhere";
  try {  // `build` judges without the links
    const Mesh again = build(mesh.to_soup());
    const auto walked = [](const auto& range) {
      return static_cast<Index>(std::distance(range.begin(), range.end()));
    };
    if (again.edge_count() != walked(kernel.edges()) ||
        again.face_count() != walked(kernel.faces()) ||
        again.vertex_count() != walked(kernel.vertices()))
      return "OpenMesh's iterators pass other elements";
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::vector<Index> links_of(const Mesh& mesh) {
  std::vector<Index> links;
  for (Index h = 0; h < mesh.halfedge_count(); ++h)
    links.insert(links.end(),
                 {mesh.to(h), mesh.next(h), mesh.previous(h), mesh.face(h), mesh.corner(h)});
  for (Index v = 0; v < mesh.vertex_count(); ++v) {
    const std::vector<Index> spokes = mesh.outgoing(v);
    links.push_back(!spokes.empty() ? spokes[0] : mesh.has_vertex(v) ? 0 : none);
  }
  for (Index f = 0; f < mesh.face_count(); ++f)
    links.push_back(mesh.has_face(f) ? mesh.first_halfedge(f) : none);
  return links;
}

}  // namespace hem::test
