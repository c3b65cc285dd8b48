#include "hem/core/edit/kit.h"

namespace hem::edit {

std::vector<Index> checked_vertices(const Mesh& mesh, std::span<const Index> vertices) {
  if (vertices.empty()) throw NothingToDo("it needs a vertex, and none is selected");
  for (const Index vertex : vertices)
    if (!mesh.has_vertex(vertex)) refuse("there is no vertex {}", vertex);
  return as_set(vertices);
}

std::vector<Index> checked_faces(const Mesh& mesh, std::span<const Index> faces) {
  if (faces.empty()) throw NothingToDo("it needs a face, and none is selected");
  for (const Index face : faces)
    if (!mesh.has_face(face)) refuse("there is no face {}", face);
  return as_set(faces);
}

std::vector<Index> checked_halfedges(const Mesh& mesh, std::span<const Edge> edges) {
  if (edges.empty()) throw NothingToDo("it needs an edge, and none is selected");
  std::vector<Index> halfedges;
  for (const Edge edge : edges) {
    const Index halfedge = halfedge_of(mesh, edge);
    append(halfedges, std::array{halfedge, Mesh::twin(halfedge)});
  }
  return as_set(std::move(halfedges));
}

void require_seamless(const Mesh& mesh, Index halfedge) {
  const auto [a, b] = edge_of(mesh, halfedge).sorted();
  if (mesh.is_border_edge(halfedge))
    refuse("edge {}-{} lies on a border, so it has only one face", a, b);
  if (const std::string seam = seam_along(mesh, halfedge); !seam.empty())
    refuse("edge {}-{} lies on {}, which would be lost", a, b, seam);
}

void require_volume(const Mesh& mesh, std::span<const Index> faces) {
  for (const Index face : faces) {
    const std::vector<Index> sides = halfedges_of(mesh, face);
    const auto behind = [&](Index h) { return mesh.face(Mesh::twin(h)); };
    if (behind(sides[0]) != none &&
        std::ranges::count(sides, behind(sides[0]), behind) == std::ssize(sides))
      refuse("it would leave only two faces, back to back");
  }
}

std::vector<Corner> corners_between(const Mesh& mesh, Index first, Index last) {
  std::vector<Corner> corners{kept(mesh, first)};
  for (Index h = first; h != last;) corners.push_back(kept(mesh, h = mesh.next(h)));
  corners.back().side = none;
  return corners;
}

Vec3 inward(const Mesh& mesh, Index halfedge) {
  return face_normal(mesh, mesh.face(halfedge)).cross(vector_of(mesh, halfedge)).normalized();
}

std::vector<Fan> fans_at(const Mesh& mesh, Index vertex,
                         const std::function<bool(Index)>& is_member,
                         const std::function<bool(Index)>& is_cut) {
  const auto is_in = [&](Index h) { return mesh.face(h) != none && is_member(mesh.face(h)); };
  const auto starts_fan = [&](Index h) { return is_cut(h) || !is_in(Mesh::twin(h)); };
  std::vector<Index> spokes = mesh.outgoing(vertex);
  std::ranges::reverse(spokes);  // OpenMesh turns clockwise
  std::ranges::rotate(spokes, std::ranges::find_if(spokes, starts_fan));
  std::vector<Fan> fans;
  for (const Index h : spokes) {
    if (!is_in(h)) continue;
    if (fans.empty() || starts_fan(h)) fans.emplace_back();
    fans.back().push_back(h);
  }
  return fans;
}

Vec3 inset_point(const Mesh& mesh, const Fan& fan, double width) {
  const Vec3& from = mesh.position(mesh.from(fan[0]));
  const Vec3 first = inward(mesh, fan[0]);
  const Vec3 last = inward(mesh, mesh.previous(fan.back()));
  // On a single crease, the point stays on both sides of it.
  const std::vector<Index> creases = filter(std::span(fan).subspan(1), [&](Index h) {
    return face_normal(mesh, mesh.face(h)).dot(face_normal(mesh, mesh.face(Mesh::twin(h)))) <
           1 - 1e-9;
  });
  if (creases.size() == 1) {
    const Vec3 rail = vector_of(mesh, creases[0]).normalized();
    if (std::min(rail.dot(first), rail.dot(last)) > 0.2)
      return from + rail * (2 * width / rail.dot(first + last));
  }
  return from + width * mitre(first, last);
}

void require_unfolded(const Mesh& mesh, const std::map<Index, Vec3>& corner_places,
                      std::string_view cause) {
  const Soup& soup = mesh.arrays();
  const auto place = [&](Index corner) -> const Vec3& {
    const auto found = corner_places.find(corner);
    return found == corner_places.end() ? soup.corner_position(corner) : found->second;
  };
  for (Index face = none; const auto& [moved, point] : corner_places) {
    if (std::exchange(face, soup.faces.face_of(moved)) == soup.faces.face_of(moved)) continue;
    const Index first = soup.faces.first_corner(face);
    const Vec3 area =
        area_vector(soup.faces.degree(face), [&](Index i) { return place(first + i); });
    if (area.dot(soup.area_vector(face)) < 0 ||
        std::ranges::any_of(soup.faces.corners(face), [&](Index side) {
          return (place(soup.faces.next(side)) - place(side)).dot(soup.side_vector(side)) < 0;
        }))
      refuse("{}: face {} would fold over", cause, face);
  }
}

}  // namespace hem::edit
