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
    halfedges.append_range(std::array{halfedge, Mesh::twin(halfedge)});
  }
  return as_set(std::move(halfedges));
}

std::vector<Index> open_halfedges(const Mesh& mesh, std::span<const Edge> edges) {
  std::vector<Index> open =
      filter(checked_halfedges(mesh, edges), [&](Index h) { return mesh.face(h) == none; });
  if (open.empty()) throw NothingToDo("none of the edges lies on a border");
  return open;
}

void require_two_faces(const Mesh& mesh, Index halfedge) {
  if (!mesh.is_border_edge(halfedge)) return;
  const auto [a, b] = edge_of(mesh, halfedge).sorted();
  refuse("edge {}-{} lies on a border, so it has only one face", a, b);
}

void require_seamless(const Mesh& mesh, Index halfedge) {
  require_two_faces(mesh, halfedge);
  const auto [a, b] = edge_of(mesh, halfedge).sorted();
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

Vec3 inward(const Mesh& mesh, const FaceNormals& normals, Index halfedge) {
  return normals(mesh.face(halfedge)).cross(vector_of(mesh, halfedge)).normalized();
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

Vec3 inset_point(const Mesh& mesh, const FaceNormals& normals, const Fan& fan, double width) {
  const Vec3& from = mesh.position(mesh.from(fan[0]));
  const Vec3 first = inward(mesh, normals, fan[0]);
  const Vec3 last = inward(mesh, normals, mesh.previous(fan.back()));
  // On a single crease, the point stays on both sides of it.
  std::vector<Index> creases;
  for (const Index h : std::span(fan).subspan(1))
    if (normals(mesh.face(h)).dot(normals(mesh.face(Mesh::twin(h)))) < 1 - 1e-9)
      creases.push_back(h);
  if (creases.size() == 1) {
    const Vec3 rail = vector_of(mesh, creases[0]).normalized();
    if (std::min(rail.dot(first), rail.dot(last)) > 0.2)
      return from + rail * (2 * width / rail.dot(first + last));
  }
  return from + width * mitre(first, last);
}

void require_unfolded(const Mesh& mesh, std::vector<Place> places, std::string_view cause) {
  const Soup& soup = mesh.arrays();
  const auto face_of = [&](const Place& place) { return soup.faces.face_of(place.corner); };
  std::ranges::sort(places, {}, &Place::corner);
  std::vector<Vec3> ring;
  for_each_run(places, face_of, [&](std::span<const Place> moved) {
    const Index face = face_of(moved[0]);
    const Index first = soup.faces.first_corner(face);
    ring.clear();
    for (const Index vertex : mesh.vertices(face)) ring.push_back(mesh.position(vertex));
    for (const auto& [corner, point] : moved) ring[corner - first] = point;
    const auto turns_around = [&](Index side) {
      return (ring[soup.faces.next(side) - first] - ring[side - first])
                 .dot(soup.side_vector(side)) < 0;
    };
    const Vec3 area = area_vector(count(ring), [&](Index i) -> const Vec3& { return ring[i]; });
    if (area.dot(soup.area_vector(face)) < 0 ||
        std::ranges::any_of(soup.faces.corners(face), turns_around))
      refuse("{}: face {} would fold over", cause, face);
  });
}

}  // namespace hem::edit
