// Fills the kernel in bulk and in parallel; OpenMesh's add_face is several times slower, and drops
// faces that it does not like.
#include "hem/core/detect/faces.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/mesh/kernel.h"
#include "hem/core/mesh/mesh.h"

namespace hem {
namespace {

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

bool is_oriented_manifold(const Soup& soup, const Adjacency& adjacency) {
  const Faces& faces = soup.faces;
  const auto is_bad_side = [&](Index side) {
    return !adjacency.is_alone(side) &&
           (!adjacency.is_pair(side) || faces.vertex(adjacency.radial[side]) == faces.vertex(side));
  };
  const auto is_bad_vertex = [&](Index vertex) {
    if (!is_finite(soup.positions[vertex])) return true;
    if (adjacency.is_irregular[vertex] == 0) return false;
    const std::span<const Index> corners = adjacency.corners_at[vertex];
    if (std::ranges::any_of(
            corners, [&](Index c) { return is_bad_side(c) || is_bad_side(faces.previous(c)); }))
      return true;
    // One fan: turning from its border, or from anywhere if it is closed, passes every corner.
    const auto border =
        std::ranges::find_if(corners, [&](Index c) { return adjacency.is_alone(c); });
    const Index start = border == corners.end() ? corners[0] : *border;
    std::size_t passed = 1;
    for (Index side = faces.previous(start);
         !adjacency.is_alone(side) && adjacency.radial[side] != start; ++passed)
      side = faces.previous(adjacency.radial[side]);
    return passed != corners.size();
  };
  return !any_index(faces.size(), [&](Index face) { return !is_simple_ring(faces[face]); }) &&
         !any_index(soup.vertex_count(), is_bad_vertex);
}

Defects topological_defects(const Soup& soup) {
  const Survey survey(soup, {}, Survey::Match::by_index);
  Defects defects;
  Ledger ledger(defects, survey.soup);
  ledger.add_vertices(DefectKind::non_finite_vertex, find_non_finite_vertices(survey.soup));
  std::vector<Index> malformed = find_degenerate_faces(survey);
  std::erase_if(malformed, [&](Index face) { return !survey.is_malformed(face); });
  ledger.add_faces(DefectKind::degenerate_face, malformed);
  ledger.add_faces(DefectKind::duplicate_face, find_duplicate_faces(survey));
  const Stitching stitching = stitch(survey);
  ledger.add_cuts(survey, stitching, find_non_manifold_vertices(survey, stitching));
  ledger.add_faces(DefectKind::flipped_face, indices_where(survey.faces.size(), [&](Index f) {
                     return stitching.against_shell[f] != 0;
                   }));
  return defects;
}

void make_room(Kernel& kernel, Index vertices, Index edges, Index faces) {
  // The arrays are private, but one element of each shows where they are.
  kernel.reserve(room_for_edits(vertices), room_for_edits(edges), room_for_edits(faces));
  if (faces > 0) {
    kernel.resize(1, 1, 1);
    expect_to_fill(&kernel.edge(OpenMesh::EdgeHandle(0)), edges * sizeof(Kernel::Edge));
    expect_to_fill(&kernel.face(FaceHandle(0)), faces * sizeof(Kernel::Face));
    expect_to_fill(kernel.points(), vertices * sizeof(Vec3));
  }
  kernel.resize(vertices, edges, faces);
}

}  // namespace

Mesh build(const Soup& soup) { return build(Soup(soup)); }

Mesh build(Soup&& soup) {
  validate(soup);
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  if (!is_oriented_manifold(soup, adjacency)) throw NotManifold(topological_defects(soup));

  // An edge takes its number, and its even half-edge, from its last side.
  const std::vector<Index> edge_of =
      offsets(faces.corner_count(), [&](Index s) { return adjacency.is_last(s) ? 1U : 0U; });
  const auto halfedge = [&](Index side) {
    const Index other = adjacency.radial[side];
    return 2 * edge_of[std::max(side, other)] + (side < other ? 1 : 0);
  };
  Mesh mesh;
  mesh.kernel_ = std::make_unique<Kernel>();
  Kernel& kernel = *mesh.kernel_;
  run_tasks(2, [&](Index task) {
    if (task == 0) return make_room(kernel, soup.vertex_count(), edge_of.back(), faces.size());
    const std::size_t halfedges = std::size_t{2} * edge_of.back();
    reserve_large(mesh.corner_of_, room_for_edits(halfedges));
    mesh.corner_of_.resize(halfedges, none);
  });

  parallel_for(faces.size(), [&](Index face) {
    Index side = faces.end_corner(face) - 1;
    Index current = halfedge(side);
    // OpenMesh starts a face at the vertex that its half-edge points to.
    kernel.set_halfedge_handle(handle<FaceHandle>(face), handle<HalfedgeHandle>(current));
    for (const Index following : faces.corners(face)) {
      const Index next = halfedge(following);
      kernel.set_vertex_handle(handle<HalfedgeHandle>(current),
                               handle<VertexHandle>(faces.vertex(following)));
      kernel.set_face_handle(handle<HalfedgeHandle>(current), handle<FaceHandle>(face));
      kernel.set_next_halfedge_handle(handle<HalfedgeHandle>(current),
                                      handle<HalfedgeHandle>(next));
      mesh.corner_of_[current] = side;
      side = following;
      current = next;
    }
  });
  parallel_for(soup.vertex_count(), [&](Index vertex) {
    const auto at = handle<VertexHandle>(vertex);
    kernel.set_point(at, soup.positions[vertex]);
    const std::span<const Index> corners = adjacency.corners_at[vertex];
    if (corners.empty()) return;
    const auto leaving =
        std::ranges::find_if(corners, [&](Index c) { return adjacency.is_alone(c); });
    if (leaving == corners.end())
      return kernel.set_halfedge_handle(at, handle<HalfedgeHandle>(halfedge(corners[0])));
    const auto arriving = std::ranges::find_if(
        corners, [&](Index c) { return adjacency.is_alone(faces.previous(c)); });
    const auto in = handle<HalfedgeHandle>(Mesh::twin(halfedge(*leaving)));
    const auto out = handle<HalfedgeHandle>(Mesh::twin(halfedge(faces.previous(*arriving))));
    kernel.set_vertex_handle(in, at);
    kernel.set_next_halfedge_handle(in, out);
    kernel.set_halfedge_handle(at, out);
  });
  mesh.soup_ = std::move(soup);
  return mesh;
}

}  // namespace hem
