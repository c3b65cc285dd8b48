#include "hem/core/detect/ledger.h"

#include "hem/core/detect/overlaps.h"

namespace hem {

void Ledger::restate(std::span<Index> vertices, std::span<Index> faces) const {
  if (origins_ == nullptr) return;
  for (Index& vertex : vertices) vertex = origins_->vertices[vertex];
  for (Index& face : faces) face = origins_->faces[face];
}

void Ledger::add(DefectKind kind, const Vec3& position, std::span<const Index> vertices,
                 std::span<const Index> faces) {
  vertices_.assign_range(vertices);
  faces_.assign_range(faces);
  restate(vertices_, faces_);
  defects_[kind].push_back({0, position, vertices_, faces_});
}

void Ledger::add_vertices(DefectKind kind, std::span<const Index> vertices) {
  for (const Index& vertex : vertices) add(kind, soup_.positions[vertex], {&vertex, 1}, {});
}

void Ledger::add_faces(DefectKind kind, std::span<const Index> faces) {
  for (const Index& face : faces) add(kind, soup_.centre(face), soup_.faces[face], {&face, 1});
}

void Ledger::add_t_junctions(std::span<const TJunction> junctions) {
  const Faces& all = soup_.faces;
  const auto describe = [&](Index i, std::span<Index> vertices, std::span<Index> faces) {
    const auto& [side, along, vertex] = junctions[i];
    std::ranges::copy(std::array{vertex, all.vertex(side), all.vertex(all.next(side))},
                      vertices.begin());
    faces[0] = all.face_of(side);
    restate(vertices, faces);
    return soup_.positions[vertex];
  };
  defects_[DefectKind::t_junction].add_each(count(junctions), 3, 1, describe);
}

void Ledger::add_cracks(const Stitching& stitching, std::span<const Index> sides) {
  const Faces& all = soup_.faces;
  const auto describe = [&](Index i, std::span<Index> vertices, std::span<Index> faces) -> Vec3 {
    for (const std::size_t k : {0, 1}) {
      const Index side = k == 0 ? sides[i] : stitching.twin[sides[i]];
      vertices[2 * k] = all.vertex(side);
      vertices[2 * k + 1] = all.vertex(all.next(side));
      faces[k] = all.face_of(side);
    }
    restate(vertices, faces);
    return soup_.corner_position(sides[i]) + soup_.side_vector(sides[i]) / 2;
  };
  defects_[DefectKind::crack].add_each(count(sides), 4, 2, describe);
}

void Ledger::add_edge(DefectKind kind, std::span<const Index> sides) {
  std::vector<Index> faces;
  for (const Index side : sides) faces.push_back(soup_.faces.face_of(side));
  add(kind, soup_.corner_position(sides[0]) + soup_.side_vector(sides[0]) / 2,
      std::array{soup_.faces.vertex(sides[0]), soup_.faces.vertex(soup_.faces.next(sides[0]))},
      faces);
}

void Ledger::add_cuts(const Survey& survey, const Stitching& stitching,
                      std::span<const Index> non_manifold_vertices) {
  for (const Index side : stitching.one_sided_cuts)
    add_edge(DefectKind::non_orientable, std::array{side, survey.adjacency().radial[side]});
  for (Index edge = 0; edge < stitching.crowded_edges.size(); ++edge)
    add_edge(DefectKind::non_manifold_edge, stitching.crowded_edges[edge]);
  add_vertices(DefectKind::non_manifold_vertex, non_manifold_vertices);
}

void Ledger::add_facing(const Stitching& stitching, const Facing& facing) {
  add_faces(DefectKind::flipped_face, facing.flipped_faces);
  if (facing.inside_out_shells.empty()) return;
  const Partition& shells = stitching.shells;
  const Lists faces =
      group_by(soup_.faces.size(), shells.size(), [&](Index f) { return shells.class_of[f]; });
  for (const Index shell : facing.inside_out_shells)
    add(DefectKind::inside_out_shell, soup_.centre(faces[shell][0]), {}, faces[shell]);
}

void Ledger::add_self_intersections(const Lists& faces) {
  const auto places =
      tabulate<Vec3>(faces.size(), [&](Index i) { return where_faces_meet(soup_, faces[i]); });
  for (Index i = 0; i < faces.size(); ++i)
    add(DefectKind::self_intersection, places[i], {}, faces[i]);
}

void Ledger::add_holes(const Lists& loops) {
  for (Index loop = 0; loop < loops.size(); ++loop) {
    std::vector<Index> rim;
    Vec3 total = Vec3::Zero();
    for (const Index side : loops[loop]) {
      rim.push_back(soup_.faces.vertex(side));
      total += soup_.corner_position(side);
    }
    add(DefectKind::hole, total / count(rim), rim, {});
  }
}

}  // namespace hem
