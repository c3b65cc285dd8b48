// Operators that cut faces, or cut them another way.

#include <set>

#include "hem/core/edit/kit.h"
#include "hem/core/soup/triangulate.h"

namespace hem::edit {
namespace {

/// Whether the line from a ring's first corner to another runs inside it.
bool is_diagonal(const Mesh& mesh, std::span<const Corner> ring, Index end) {
  const Index size = count(ring);
  const auto point = [&](Index i) -> const Vec3& { return mesh.position(ring[i % size].vertex); };
  const Vec3 whole = area_vector(size, point);
  const double near = area_vector(end + 1, point).dot(whole);
  if (std::min(near, whole.squaredNorm() - near) < -1e-9 * whole.squaredNorm()) return false;
  const auto parts = [&](Index a, Index b, Index p, Index q) {
    const Vec3 across = whole.cross(point(b) - point(a));
    return across.dot(point(p) - point(a)) * across.dot(point(q) - point(a)) < 0;
  };
  for (Index i = 1; i + 1 < size; ++i)
    if (i != end && i + 1 != end && parts(0, end, i, i + 1) && parts(i, i + 1, 0, end))
      return false;
  return true;
}

Edge flip_edge(Mesh& mesh, Edge edge) {
  const Index left = halfedge_of(mesh, edge);
  const Index right = Mesh::twin(left);
  require_seamless(mesh, left);
  const auto half = [&](Index own, Index other) {
    std::vector<Corner> ring = corners_between(mesh, mesh.next(mesh.next(own)), own);
    ring.back().side = mesh.corner(mesh.next(other));
    const Index tip = mesh.next(mesh.next(other));
    ring.push_back({mesh.from(tip), mesh.corner(tip), mesh.corner(own)});
    return ring;
  };
  const std::array rings{half(left, right), half(right, left)};
  const Edge made{rings[0][0].vertex, rings[1][0].vertex};
  if (made.a == made.b || mesh.find_halfedge(made.a, made.b) != none)
    refuse("edge {}-{} would become {}-{}, and those are joined already", edge.a, edge.b, made.a,
           made.b);
  std::vector<Corner> outline(rings[0].begin(), rings[0].end() - 1);
  outline.insert(outline.end(), rings[1].begin(), rings[1].end() - 1);
  if (!is_diagonal(mesh, outline, count(rings[0]) - 1))
    refuse("the faces at edge {}-{} are concave there, and would fold over", edge.a, edge.b);

  Patch patch(mesh.arrays());
  for (const Index k : {0, 1}) {
    const Index face = mesh.face(k == 0 ? left : right);
    patch.remove_face(face);
    if (is_sharp(mesh, left))
      patch.add_turned_face(face, rings[k]);
    else
      patch.add_face(face, rings[k]);
  }
  commit(mesh, patch);
  return made;
}

}  // namespace

std::vector<Edge> flip(Mesh& mesh, std::span<const Edge> edges) {
  checked_halfedges(mesh, edges);
  return all_or_nothing(mesh, [&] {
    std::vector<Edge> flipped;
    for (const Edge edge : edges) flipped.push_back(flip_edge(mesh, edge));
    return flipped;
  });
}

std::vector<Index> split(Mesh& mesh, std::span<const Edge> edges, double share) {
  if (checked_halfedges(mesh, edges).size() != 2 * edges.size()) refuse("an edge is named twice");
  share = 1 - (1 - share);  // so that both faces get the very same weights
  if (!(share > 0 && share < 1)) refuse("the share must lie between 0 and 1");
  Patch patch(mesh.arrays());
  std::vector<Index> vertices;
  std::vector<TJunction> insertions;
  for (const auto [a, b] : edges) {
    vertices.push_back(
        patch.add_vertex(mesh.position(a) + share * (mesh.position(b) - mesh.position(a)),
                         {{a, 1 - share}, {b, share}}));
    const Index forward = mesh.find_halfedge(a, b);
    for (const Index h : {forward, Mesh::twin(forward)})
      if (mesh.corner(h) != none)
        insertions.push_back({mesh.corner(h), h == forward ? share : 1 - share, vertices.back()});
  }
  std::ranges::sort(insertions);
  split_sides(mesh.arrays(), insertions, patch);
  commit(mesh, patch);
  return vertices;
}

Edge connect(Mesh& mesh, Index a, Index b) {
  if (checked_vertices(mesh, std::array{a, b}).size() < 2)
    refuse("it needs two different vertices");
  if (mesh.find_halfedge(a, b) != none) refuse("vertices {} and {} are joined already", a, b);
  bool shares_face = false;
  for (const Index from : mesh.outgoing(a)) {
    if (mesh.face(from) == none) continue;
    Index to = mesh.next(from);
    while (to != from && mesh.from(to) != b) to = mesh.next(to);
    if (to == from) continue;
    shares_face = true;
    const std::vector<Corner> half = corners_between(mesh, from, to);
    if (!is_diagonal(mesh, corners_between(mesh, from, mesh.previous(from)), count(half) - 1))
      continue;
    Patch patch(mesh.arrays());
    patch.remove_face(mesh.face(from));
    patch.add_face(mesh.face(from), half);
    patch.add_face(mesh.face(from), corners_between(mesh, to, from));
    commit(mesh, patch);
    return {a, b};
  }
  if (shares_face) refuse("the line from vertex {} to {} leaves their face", a, b);
  refuse("vertices {} and {} share no face", a, b);
}

std::vector<Edge> loop_cut(Mesh& mesh, Edge edge, Index cuts) {
  std::vector<Edge> ring = edge_ring(mesh, edge);
  if (ring.size() < 2) refuse("edge {}-{} has no quad beside it", edge.a, edge.b);
  if (cuts == 0) refuse("it needs at least one cut");
  const std::size_t quads = ring.size() - 1;
  if (ring.back() == ring.front()) ring.pop_back();
  return all_or_nothing(mesh, [&] {
    std::vector<Edge> made;
    for (Index left = cuts; left > 0; --left) {
      const std::vector<Index> vertices = split(mesh, ring, 1 / (left + 1.0));
      for (std::size_t i = 0; i < quads; ++i)
        made.push_back(connect(mesh, vertices[i], vertices[(i + 1) % ring.size()]));
      for (std::size_t i = 0; i < ring.size(); ++i) ring[i].a = vertices[i];
    }
    return made;
  });
}

std::vector<Index> poke(Mesh& mesh, std::span<const Index> faces, double height) {
  const Soup& soup = mesh.arrays();
  Patch patch(soup);
  std::vector<Index> centres;
  std::vector<Vec3> raised;
  for (const Index face : checked_faces(mesh, faces)) {
    const Vec3 centre = soup.centre(face);
    const Vec3 area = soup.area_vector(face);
    std::vector<Weight> terms;
    for (const Index corner : soup.faces.corners(face))
      terms.push_back({corner, 1.0 / soup.faces.degree(face)});
    const Index source = patch.blend_corners(terms);
    for (Weight& term : terms) term.element = soup.faces.vertex(term.element);
    centres.push_back(patch.add_vertex(centre, std::move(terms)));
    raised.emplace_back(centre + height * area.normalized());
    patch.remove_face(face);
    for (const Index side : soup.faces.corners(face)) {
      if (soup.side_vector(side).cross(centre - soup.corner_position(side)).dot(area) <
          -1e-9 * area.squaredNorm())
        refuse("face {} is too concave to fan around its centre; triangulate it", face);
      const Index end = soup.faces.next(side);
      patch.add_face(face,
                     std::array{same_corner(soup.faces, side), Corner{soup.faces.vertex(end), end},
                                Corner{centres.back(), source}});
    }
  }
  all_or_nothing(mesh, [&] {
    commit(mesh, patch);
    if (height != 0) move_vertices(mesh, centres, raised);
  });
  return centres;
}

std::vector<Index> triangulate(Mesh& mesh, std::span<const Index> faces) {
  const Soup& soup = mesh.arrays();
  Patch patch(soup);
  std::vector<Index> result;
  std::set<Edge> diagonals;
  std::vector<Triangle> triangles;
  for (const Index face : checked_faces(mesh, faces)) {
    const std::span<const Index> ring = mesh.vertices(face);
    if (ring.size() == 3) {
      result.push_back(face);
      continue;
    }
    const auto exists = [&](Index i, Index j) {
      return mesh.find_halfedge(ring[i], ring[j]) != none ||
             diagonals.contains(Edge{ring[i], ring[j]}.sorted());
    };
    triangles.clear();
    append_corner_triangles(soup, face, std::cref(exists), triangles);
    for (const Triangle& t : triangles)
      for (Index k = 0; k < 3; ++k)
        if (soup.faces.next(t[k]) != t[(k + 1) % 3])
          diagonals.insert(
              Edge{soup.faces.vertex(t[k]), soup.faces.vertex(t[(k + 1) % 3])}.sorted());
    patch.remove_face(face);
    add_triangles(soup.faces, triangles, patch);
  }
  if (!patch.empty()) result.append_range(commit(mesh, patch));
  return result;
}

}  // namespace hem::edit
