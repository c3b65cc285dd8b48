// Operators that make borders.

#include <unordered_map>

#include "hem/core/edit/kit.h"

namespace hem::edit {
namespace {

/// Gives each fan but the first a copy of the vertex.
void part_fans(const Mesh& mesh, std::span<const Fan> fans, Patch& patch) {
  for (std::size_t i = 1; i < fans.size(); ++i) {
    const Index copy = patch.copy_vertex(mesh.from(fans[i][0]));
    for (const Index h : fans[i]) patch.relink(mesh.corner(h), copy);
  }
}

/// One half-edge of each edge in a set, such that those of a path follow each other.
std::vector<Index> one_way(const Mesh& mesh, const std::vector<Index>& halfedges) {
  std::vector<bool> is_done(halfedges.size() / 2);
  const auto take = [&](Index h) {
    if (!contains(halfedges, h) || is_done[rank(halfedges, h) / 2]) return false;
    is_done[rank(halfedges, h) / 2] = true;
    return true;
  };
  std::unordered_map<Index, Index> untried;  // the next spoke of each vertex that a path has met
  const auto go_on = [&](Index vertex) {
    Index& spoke = untried.try_emplace(vertex, mesh.first_outgoing(vertex)).first->second;
    while (spoke != none && !take(spoke)) {
      spoke = mesh.next(Mesh::twin(spoke));
      if (spoke == mesh.first_outgoing(vertex)) spoke = none;
    }
    return spoke;
  };
  std::vector<Index> chosen;
  for (const Index start : halfedges) {
    if (!take(start)) continue;
    chosen.push_back(start);
    for (const Index way : {start, Mesh::twin(start)})
      for (Index h = go_on(mesh.to(way)); h != none; h = go_on(mesh.to(h)))
        chosen.push_back(way == start ? h : Mesh::twin(h));
  }
  return chosen;
}

}  // namespace

void delete_faces(Mesh& mesh, std::span<const Index> faces) {
  const Selection gone = Selection::of_faces(checked_faces(mesh, faces));
  Patch patch(mesh.arrays());
  for (const Index face : gone.indices) patch.remove_face(face);
  for (const Index vertex : vertices_of(mesh.arrays(), gone))
    part_fans(mesh,
              fans_at(
                  mesh, vertex, [&](Index face) { return !contains(gone.indices, face); },
                  [](Index) { return false; }),
              patch);
  mesh.apply(patch);
}

std::vector<Edge> rip(Mesh& mesh, std::span<const Edge> edges) {
  const std::vector<Index> cut =
      filter(checked_halfedges(mesh, edges), [&](Index h) { return !mesh.is_border_edge(h); });
  if (cut.empty()) refuse("the edges lie on a border already");
  std::unordered_map<Index, std::size_t> fan_count;
  Patch patch(mesh.arrays());
  for (const Index h : cut) {
    if (fan_count.contains(mesh.from(h))) continue;
    const std::vector<Fan> fans = fans_at(
        mesh, mesh.from(h), [](Index) { return true; },
        [&](Index spoke) { return contains(cut, spoke); });
    fan_count[mesh.from(h)] = fans.size();
    part_fans(mesh, fans, patch);
  }
  const Faces& faces = mesh.arrays().faces;
  std::vector<std::pair<Index, Index>> sides;  // as a face and a place in it, which both stay
  for (const Index h : one_way(mesh, cut)) {
    if (fan_count[mesh.from(h)] == 1 && fan_count[mesh.to(h)] == 1)
      refuse("edge {}-{} cannot open alone; select two in a row, or one that reaches a border",
             mesh.from(h), mesh.to(h));
    sides.emplace_back(mesh.face(h), mesh.corner(h) - faces.first_corner(mesh.face(h)));
  }
  mesh.apply(patch);
  std::vector<Edge> lips;
  for (const auto& [face, place] : sides)
    lips.push_back({faces[face][place], faces[face][(place + 1) % faces.degree(face)]});
  return lips;
}

}  // namespace hem::edit
