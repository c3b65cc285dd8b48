// Operators that join faces into larger ones.

#include <numbers>

#include "hem/core/base/partition.h"
#include "hem/core/edit/kit.h"
#include "hem/core/geometry/triangle.h"

namespace hem::edit {
namespace {

/// Adds one polygon for a set of faces that hang together, without the vertices in `dropped`.
void add_outline(const Mesh& mesh, const std::vector<Index>& faces,
                 const std::vector<Index>& dropped, Patch& patch) {
  const auto is_inner = [&](Index h) { return contains(faces, mesh.face(Mesh::twin(h))); };
  std::vector<Index> outline;
  std::size_t sides = 0;
  bool has_sharp_edge = false;
  for (const Index face : faces) {
    patch.remove_face(face);
    sides += mesh.vertices(face).size();
    for (const Index h : halfedges_of(mesh, face)) {
      if (!is_inner(h)) {
        outline.push_back(h);
        continue;
      }
      require_seamless(mesh, h);
      has_sharp_edge = has_sharp_edge || is_sharp(mesh, h);
    }
  }
  if (outline.empty()) refuse("a whole closed shell cannot become one face");
  std::vector<Corner> ring;
  std::size_t passed = 0;
  Index h = outline[0];
  do {
    if (!contains(dropped, mesh.from(h))) ring.push_back(kept(mesh, h));
    ++passed;
    h = mesh.next(h);
    while (is_inner(h)) h = mesh.next(Mesh::twin(h));
  } while (h != outline[0]);
  const std::size_t vertices = vertices_of(mesh.arrays(), Selection::of_faces(faces)).size();
  const bool is_disc = vertices + faces.size() == (sides + outline.size()) / 2 + 1;
  if (passed != outline.size() || !is_disc) refuse("the joined face would have a hole in it");
  if (has_sharp_edge)
    patch.add_turned_face(faces[0], ring);
  else
    patch.add_face(faces[0], ring);
}

/// Joins a set of faces across some half-edges between them.
std::vector<Index> join(Mesh& mesh, const std::vector<Index>& faces, std::span<const Index> across,
                        const std::vector<Index>& dropped = {}) {
  DisjointSets sets(count(faces));
  for (const Index h : across)
    sets.join(rank(faces, mesh.face(h)), rank(faces, mesh.face(Mesh::twin(h))));
  const Partition groups(sets.leaders());
  const Lists members =
      group_by(count(faces), groups.size(), [&](Index i) { return groups.class_of[i]; });
  Patch patch(mesh.arrays());
  for (Index group = 0; group < groups.size(); ++group)
    add_outline(mesh, gather(faces, members[group]), dropped, patch);
  return all_or_nothing(mesh, [&] {
    std::vector<Index> joined = commit(mesh, patch);
    require_volume(mesh, joined);
    return joined;
  });
}

/// How far the quad across an edge between two triangles is from a rectangle, if it is convex.
std::optional<double> skew_of_quad(const Mesh& mesh, Index halfedge) {
  const Index twin = Mesh::twin(halfedge);
  const std::array sides{mesh.next(halfedge), mesh.previous(halfedge), mesh.next(twin),
                         mesh.previous(twin)};
  const Vec3 normal =
      (face_normal(mesh, mesh.face(halfedge)) + face_normal(mesh, mesh.face(twin))).normalized();
  double skew = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    const Vec3 in = vector_of(mesh, sides[k]).normalized();
    const Vec3 out = vector_of(mesh, sides[(k + 1) % 4]).normalized();
    if (in.cross(out).dot(normal) < 0.01) return std::nullopt;
    skew += std::abs(angle_between(in, out) - std::numbers::pi / 2);
  }
  return skew;
}

/// The half-edges between faces of a set, one for each edge.
std::vector<Index> edges_within(const Mesh& mesh, const std::vector<Index>& faces) {
  return collect<Index>(count(faces), [&](Index i, std::vector<Index>& out) {
    for (const Index h : halfedges_of(mesh, faces[i]))
      if (h % 2 == 0 && contains(faces, mesh.face(Mesh::twin(h)))) out.push_back(h);
  });
}

}  // namespace

std::vector<Index> dissolve_edges(Mesh& mesh, std::span<const Edge> edges) {
  const std::vector<Index> across = checked_halfedges(mesh, edges);
  std::vector<Index> faces;
  for (const Index h : across) {
    require_seamless(mesh, h);
    faces.push_back(mesh.face(h));
  }
  return join(mesh, as_set(std::move(faces)), across);
}

std::vector<Index> dissolve_faces(Mesh& mesh, std::span<const Index> faces) {
  const std::vector<Index> set = checked_faces(mesh, faces);
  const std::vector<Index> across = edges_within(mesh, set);
  if (across.empty()) refuse("it needs faces that share an edge");
  return join(mesh, set, across);
}

std::vector<Index> dissolve_vertices(Mesh& mesh, std::span<const Index> vertices) {
  const std::vector<Index> set = checked_vertices(mesh, vertices);
  std::vector<Index> across;
  for (const Index vertex : set) {
    const std::vector<Index> spokes = mesh.outgoing(vertex);
    if (spokes.empty()) refuse("vertex {} has no face; delete it instead", vertex);
    if (spokes.size() > 2)
      across.append_range(filter(spokes, [&](Index h) { return !mesh.is_border_edge(h); }));
  }
  // The border takes a short cut past its dissolved vertices, and must not meet itself there.
  std::vector<Edge> short_cuts;
  for (const Index vertex : set) {
    if (!mesh.is_border_vertex(vertex)) continue;
    Index h = mesh.previous(mesh.first_outgoing(vertex));
    const Index start = mesh.from(h);
    if (contains(set, start)) continue;
    while (contains(set, mesh.to(h))) h = mesh.next(h);
    short_cuts.push_back({start, mesh.to(h)});
  }
  return all_or_nothing(mesh, [&] {
    std::vector<Index> joined = join(mesh, faces_around(mesh, set), across, set);
    for (const auto [a, b] : short_cuts)
      if (a == b || !mesh.is_border_edge(halfedge_of(mesh, {a, b})))
        refuse("the hole at vertex {} would close; fill it instead", a);
    return joined;
  });
}

std::vector<Index> join_into_quads(Mesh& mesh, std::span<const Index> faces, double degrees) {
  const std::vector<Index> triangles =
      filter(checked_faces(mesh, faces), [&](Index f) { return mesh.vertices(f).size() == 3; });
  const std::vector<Index> inner = edges_within(mesh, triangles);
  using Candidate = std::pair<double, Index>;
  auto candidates = collect<Candidate>(count(inner), [&](Index i, std::vector<Candidate>& out) {
    const Index h = inner[i];
    const double bend =
        angle_between(face_normal(mesh, mesh.face(h)), face_normal(mesh, mesh.face(Mesh::twin(h))));
    if (bend > degrees * std::numbers::pi / 180 + 1e-9 || !seam_along(mesh, h).empty()) return;
    if (const std::optional<double> skew = skew_of_quad(mesh, h)) out.emplace_back(*skew + bend, h);
  });
  std::ranges::sort(candidates);
  std::vector<bool> is_taken(triangles.size());
  std::vector<Index> across;
  std::vector<Index> paired;
  for (const auto& [cost, h] : candidates) {
    const std::array pair{mesh.face(h), mesh.face(Mesh::twin(h))};
    if (std::ranges::any_of(pair, [&](Index f) -> bool { return is_taken[rank(triangles, f)]; }))
      continue;
    for (const Index face : pair) is_taken[rank(triangles, face)] = true;
    across.push_back(h);
    paired.append_range(pair);
  }
  if (across.empty())
    throw NothingToDo("no two of the triangles make a convex quad without a crease or a seam");
  return join(mesh, as_set(std::move(paired)), across);
}

}  // namespace hem::edit
