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
  const auto has_border = [&](Index face, const auto& where) {
    return std::ranges::any_of(halfedges_of(mesh, face),
                               [&](Index h) { return mesh.is_border_edge(h) && where(h); });
  };
  if (count(halfedges) > 64 + mesh.face_count() / 8)  // a search would cost more than it saves
    return indices_where(mesh.face_count(), [&](Index face) {
      return mesh.has_face(face) && has_border(face, [](Index) { return true; });
    });

  const auto bounds_of = [&](Index h) {
    return Box(mesh.position(mesh.from(h))).extend(mesh.position(mesh.to(h)));
  };
  const auto reach_of = [&](Index i) {
    const Box box = bounds_of(halfedges[i]);
    return Box(box.min().array() - reach, box.max().array() + reach);
  };
  const Bvh given(count(halfedges), reach_of);
  const auto is_near = [&](const Box& box) {
    bool is_found = false;
    given.search([&](const Box& node) { return !is_found && node.intersects(box); },
                 [&](Index i) { is_found = is_found || reach_of(i).intersects(box); });
    return is_found;
  };
  std::vector<Index> near;
  mesh.tree().search(mesh.arrays(), is_near, [&](Index face) {
    if (has_border(face, [&](Index h) { return is_near(bounds_of(h)); })) near.push_back(face);
  });
  return as_set(std::move(near));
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
