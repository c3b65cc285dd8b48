#include "hem/core/mesh/flaws.h"

#include "hem/core/base/sets.h"
#include "hem/core/detect/faces.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/face_tree.h"

namespace hem {
namespace {

/// Adds the T-junctions among some faces for which `is_wanted(face, vertex)`.
void add_t_junctions(const Mesh& mesh, std::vector<Index> faces, const Tolerance& tolerance,
                     const std::function<bool(Index, Index)>& is_wanted, Defects& defects) {
  const Excerpt part = excerpt(mesh.arrays(), std::move(faces));
  const Survey survey(part.soup, tolerance);
  std::vector<TJunction> found = find_t_junctions(survey, stitch(survey));
  const Faces& all = mesh.arrays().faces;
  std::erase_if(found, [&](const TJunction& t) {  // the excerpt has borders that the mesh has not
    const Index side = part.corners[t.side];
    const Index vertex = part.vertices[t.vertex];
    return !mesh.is_border_vertex(vertex) || !is_wanted(all.face_of(side), vertex) ||
           !mesh.is_border_edge(mesh.find_halfedge(all.vertex(side), all.vertex(all.next(side))));
  });
  const Origins origins{part.vertices, part.faces};
  Ledger(defects, part.soup, &origins).add_t_junctions(found);
}

}  // namespace

DefectList t_junctions(const Mesh& mesh, std::span<const Index> region) {
  const std::vector<Index> wanted = as_set(region);
  Defects defects;
  add_t_junctions(
      mesh, indices_where(mesh.face_count(), [&](Index f) { return mesh.has_face(f); }),
      tolerance_for(mesh.to_soup()),
      [&](Index face, Index) { return wanted.empty() || contains(wanted, face); }, defects);
  return std::move(defects[DefectKind::t_junction]);
}

std::vector<Index> border_faces_near(Mesh& mesh, std::span<const Index> halfedges, double reach) {
  std::vector<Index> near;
  for (const Index halfedge : halfedges) {
    Box box(mesh.position(mesh.from(halfedge)));
    box.extend(mesh.position(mesh.to(halfedge)));
    box = {box.min().array() - reach, box.max().array() + reach};
    mesh.tree().search(
        mesh.arrays(), [&](const Box& other) { return other.intersects(box); },
        [&](Index face) {
          if (face_bounds(mesh.arrays(), face).intersects(box)) near.push_back(face);
        });
  }
  return filter(as_set(std::move(near)), [&](Index face) {
    return std::ranges::any_of(halfedges_of(mesh, face),
                               [&](Index h) { return mesh.is_border_edge(h); });
  });
}

Defects flaws_near(Mesh& mesh, std::span<const Index> faces) {
  const Tolerance& tolerance = mesh.tolerance();
  const Excerpt part =
      excerpt(mesh.arrays(), filter(as_set(faces), [&](Index f) { return mesh.has_face(f); }));
  const Origins origins{part.vertices, part.faces};
  Defects defects;
  Ledger(defects, part.soup, &origins)
      .add_faces(DefectKind::degenerate_face, find_degenerate_faces(Survey(part.soup, {})));

  const auto border = collect<Index>(count(part.faces), [&](Index i, std::vector<Index>& out) {
    for (const Index h : halfedges_of(mesh, part.faces[i]))
      if (mesh.is_border_edge(h)) out.push_back(h);
  });
  const auto is_ours = [&](Index face, Index vertex) {
    return contains(part.faces, face) || contains(part.vertices, vertex);
  };
  if (!border.empty())
    add_t_junctions(mesh, border_faces_near(mesh, border, 2 * tolerance.gap), tolerance, is_ours,
                    defects);
  return defects;
}

}  // namespace hem
