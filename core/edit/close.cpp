// Operators that close borders with new faces.

#include <numbers>
#include <unordered_set>

#include "hem/core/edit/kit.h"
#include "hem/core/holes/cover.h"
#include "hem/core/holes/fill.h"

namespace hem::edit {
namespace {

/// A stretch of border, in the direction that a new face must follow.
struct Chain {
  std::vector<Corner> corners;  ///< with the values of the faces along it
  bool is_closed;
};

std::vector<Chain> chains_of(const Mesh& mesh, const std::vector<Index>& open) {
  std::vector<Chain> chains;
  std::unordered_set<Index> seen;
  for (const bool is_closed : {false, true})
    for (const Index start : open) {
      if (seen.contains(start) || (!is_closed && contains(open, mesh.previous(start)))) continue;
      Chain chain{{{mesh.from(start), mesh.corner(mesh.next(Mesh::twin(start)))}}, is_closed};
      for (Index h = start; contains(open, h) && seen.insert(h).second; h = mesh.next(h))
        chain.corners.push_back({mesh.to(h), mesh.corner(Mesh::twin(h))});
      if (is_closed) chain.corners.pop_back();
      chains.push_back(std::move(chain));
    }
  return chains;
}

std::vector<Vec3> points_of(const Mesh& mesh, std::span<const Corner> corners) {
  return tabulate<Vec3>(count(corners), [&](Index i) { return mesh.position(corners[i].vertex); });
}

/// The corner of one rim that lies across from the first of another of the same size, untwisted.
Index corner_across(std::span<const Vec3> a, std::span<const Vec3> b) {
  const Index size = count(a);
  return std::ranges::min(std::views::iota(Index{0}, size), {}, [&](Index start) {
    double total = 0;
    for (Index i = 0; i < size; i += 1 + size / 64)
      total += (a[i] - b[(start + size - i) % size]).squaredNorm();
    return total;
  });
}

/// The faces around some vertices, and outward from there until they have this area.
std::vector<Index> collar_of(const Mesh& mesh, std::span<const Index> vertices, double area) {
  std::vector<Index> faces = faces_around(mesh, vertices);
  std::unordered_set<Index> seen(std::from_range, faces);
  std::unordered_set<Index> passed(std::from_range, vertices);
  for (std::size_t i = 0; i < faces.size() && area > 0; ++i) {
    area -= mesh.arrays().area_vector(faces[i]).norm();
    std::vector<Index> further;
    for (const Index vertex : mesh.vertices(faces[i]))
      if (passed.insert(vertex).second) further.push_back(vertex);
    for (const Index face : faces_around(mesh, further))
      if (seen.insert(face).second) faces.push_back(face);
  }
  return faces;
}

}  // namespace

Index add_face(Mesh& mesh, std::span<const Index> vertices) {
  const std::vector<Index> set = checked_vertices(mesh, vertices);
  if (set.size() < 3 || set.size() != vertices.size())
    refuse("a face needs three or more different vertices");
  std::vector<Index> open;
  for (const Index vertex : set) {
    const Index leaving = mesh.first_outgoing(vertex);
    if (leaving == none) continue;
    if (!mesh.is_border_vertex(vertex)) refuse("vertex {} has faces all around it already", vertex);
    if (contains(set, mesh.to(leaving))) open.push_back(leaving);
  }
  const std::vector<Chain> chains = chains_of(mesh, as_set(std::move(open)));
  if (chains.size() > 1 && chains.back().is_closed)
    refuse("one face cannot close a rim and more; to join two rims, bridge them");

  Patch patch(mesh.arrays());
  std::vector<const Chain*> chain_of(set.size());
  for (const Chain& chain : chains)
    for (const Corner& corner : chain.corners) chain_of[rank(set, corner.vertex)] = &chain;
  std::vector<Corner> ring;
  std::unordered_set<const Chain*> used;
  for (const Index vertex : vertices) {
    const Chain* chain = chain_of[rank(set, vertex)];
    if (chain == nullptr && mesh.is_border_vertex(vertex))
      refuse(
          "the face would touch the mesh at vertex {} alone; select a neighbour along its border "
          "too",
          vertex);
    if (chain == nullptr)
      ring.push_back({vertex, patch.blend_corners({})});
    else if (used.insert(chain).second)
      ring.append_range(chain->corners);
  }
  patch.add_turned_face(
      chains.empty() ? none : mesh.arrays().faces.face_of(chains[0].corners[0].source), ring);
  return commit(mesh, patch)[0];
}

std::vector<Index> bridge(Mesh& mesh, std::span<const Edge> edges) {
  const std::vector<Chain> chains = chains_of(mesh, open_halfedges(mesh, edges));
  if (chains.size() != 2)
    refuse("it needs two rims or two stretches of border, not {}", chains.size());
  if (chains[0].is_closed != chains[1].is_closed)
    refuse("a whole rim can only be bridged to another whole rim");
  const bool is_closed = chains[0].is_closed;
  const std::vector<Corner>& a = chains[0].corners;
  const std::vector<Corner>& b = chains[1].corners;
  const Index size = count(a);
  Patch patch(mesh.arrays());
  const auto add = [&](std::initializer_list<Corner> ring) {
    patch.add_turned_face(mesh.arrays().faces.face_of(ring.begin()->source), ring);
  };
  if (size == b.size()) {
    const Index start =
        is_closed ? corner_across(points_of(mesh, a), points_of(mesh, b)) : size - 1;
    for (Index i = 0; i + (is_closed ? 0 : 1) < size; ++i)
      add({a[i], a[(i + 1) % size], b[(start + size - i - 1) % size],
           b[(start + size - i) % size]});
    return commit(mesh, patch);
  }
  std::vector<Corner> all = a;
  all.append_range(b);
  std::vector<Triangle> triangles;
  if (is_closed) {
    std::array<Rim, 2> rims{};
    rims[0].points = points_of(mesh, a);
    rims[1].points = points_of(mesh, b);
    triangles = cover_between(rims[0], rims[1]).triangles;
  } else {
    triangulate_polygon(
        points_of(mesh, all),
        [&](Index i, Index j) { return mesh.find_halfedge(all[i].vertex, all[j].vertex) != none; },
        triangles);
  }
  for (const auto& [i, j, k] : triangles) add({all[i], all[j], all[k]});
  return commit(mesh, patch);
}

std::vector<Index> fill(Mesh& mesh, std::span<const Edge> edges) {
  std::vector<Index> open = open_halfedges(mesh, edges);
  for (Index& item : open) item = mesh.from(item);
  const std::vector<Chain> rims =
      chains_of(mesh, open_halfedges(mesh, borders_through(mesh, open)));

  // A hole is told from a sheet's outer border by the area around it, so enough of that comes
  // along.
  std::vector<Index> near;
  for (const Chain& rim : rims) {
    std::vector<Index> vertices;
    double length = 0;
    for (const Corner& corner : rim.corners) {
      vertices.push_back(corner.vertex);
      length += vector_of(mesh, mesh.first_outgoing(corner.vertex)).norm();
    }
    near.append_range(collar_of(mesh, vertices, length * length / (2 * std::numbers::pi)));
  }
  const Excerpt part = excerpt(mesh.arrays(), as_set(std::move(near)));
  Lists borders;
  for (const Chain& rim : rims) {
    std::vector<Index> sides;
    for (const Corner& corner : std::views::reverse(rim.corners)) {
      const Index h = Mesh::twin(mesh.first_outgoing(corner.vertex));
      sides.push_back(part.soup.faces.first_corner(rank(part.faces, mesh.face(h))) +
                      mesh.corner(h) - mesh.arrays().faces.first_corner(mesh.face(h)));
    }
    borders.push_back(sides);
  }
  const Filling filling = fill_holes(part.soup, borders);
  if (filling.filled.empty())
    throw NothingToDo(
        "that is a slit or the outer border of a sheet, not a hole; stitch it, or add a face");
  return commit(mesh, filling.patch.in_terms_of(mesh.arrays(), part));
}

}  // namespace hem::edit
