#include "hem/core/detect/ledger.h"

#include "hem/core/detect/overlaps.h"

namespace hem {

void Ledger::add(DefectKind kind, const Vec3& position, std::span<const Index> vertices,
                 std::span<const Index> faces) {
  vertices_.assign(vertices.begin(), vertices.end());
  faces_.assign(faces.begin(), faces.end());
  if (origins_ != nullptr) {
    for (Index& vertex : vertices_) vertex = origins_->vertices[vertex];
    for (Index& face : faces_) face = origins_->faces[face];
  }
  defects_[kind].push_back({0, position, vertices_, faces_});
}

void Ledger::add_vertices(DefectKind kind, std::span<const Index> vertices) {
  for (const Index& vertex : vertices) add(kind, soup_.positions[vertex], {&vertex, 1}, {});
}

void Ledger::add_faces(DefectKind kind, std::span<const Index> faces) {
  for (const Index& face : faces) add(kind, soup_.centre(face), soup_.faces[face], {&face, 1});
}

void Ledger::add_t_junctions(std::span<const TJunction> junctions) {
  const Faces& faces = soup_.faces;
  for (const auto& [side, along, vertex] : junctions)
    add(DefectKind::t_junction, soup_.positions[vertex],
        std::array{vertex, faces.vertex(side), faces.vertex(faces.next(side))},
        std::array{faces.face_of(side)});
}

void Ledger::add_cracks(const Stitching& stitching, std::span<const Index> sides) {
  const Faces& faces = soup_.faces;
  for (const Index side : sides) {
    const Index twin = stitching.twin[side];
    add(DefectKind::crack, soup_.corner_position(side) + soup_.side_vector(side) / 2,
        std::array{faces.vertex(side), faces.vertex(faces.next(side)), faces.vertex(twin),
                   faces.vertex(faces.next(twin))},
        std::array{faces.face_of(side), faces.face_of(twin)});
  }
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
