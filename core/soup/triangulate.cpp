#include "hem/core/soup/triangulate.h"

#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/patch.h"

namespace hem {
namespace {

/// Whether another face has an edge between two vertices or, being earlier, may draw one.
bool is_claimed(const Faces& faces, const Lists& corners_at, Index face, Index a, Index b) {
  if (corners_at[a].size() > corners_at[b].size()) std::swap(a, b);
  const std::span<const Index> at_b = corners_at[b];
  return std::ranges::any_of(corners_at[a], [&](Index corner) {
    const Index other = faces.face_of(corner);
    if (other == face) return false;
    if (faces.vertex(faces.next(corner)) == b || faces.vertex(faces.previous(corner)) == b)
      return true;
    if (other > face) return false;
    const auto found = std::ranges::lower_bound(at_b, faces.first_corner(other));
    return found != at_b.end() && faces.face_of(*found) == other;
  });
}

}  // namespace

void append_corner_triangles(const Soup& soup, Index face, const EdgeExists& edge_exists,
                             std::vector<Triangle>& triangles) {
  const Index first = soup.faces.first_corner(face);
  if (soup.faces.degree(face) == 3) {
    triangles.push_back({first, first + 1, first + 2});
    return;
  }
  thread_local std::vector<Vec3> ring;
  std::vector<Vec3> points = std::move(ring);  // borrowed: this thread may run another face inside
  points.clear();
  for (const Index vertex : soup.faces[face]) points.push_back(soup.positions[vertex]);
  const std::size_t start = triangles.size();
  triangulate_polygon(points, edge_exists, triangles);
  for (Triangle& triangle : std::span(triangles).subspan(start))
    for (Index& corner : triangle) corner += first;
  ring = std::move(points);
}

std::vector<Triangle> corner_triangles(const Soup& soup) {
  const Faces& faces = soup.faces;
  if (faces.all_triangles())
    return tabulate<Triangle>(faces.size(),
                              [](Index f) { return Triangle{3 * f, 3 * f + 1, 3 * f + 2}; });
  const Lists corners_at = corners_by_vertex(faces.vertices(), soup.vertex_count());
  return collect<Triangle>(faces.size(), [&](Index face, std::vector<Triangle>& out) {
    const auto edge_exists = [&](Index i, Index j) {
      return is_claimed(faces, corners_at, face, faces[face][i], faces[face][j]);
    };
    append_corner_triangles(soup, face, std::cref(edge_exists), out);
  });
}

void append_corner_triangles(const Soup& soup, Index face, std::vector<Triangle>& triangles) {
  append_corner_triangles(soup, face, [](Index, Index) { return false; }, triangles);
}

std::vector<Triangle> vertex_triangles(const Soup& soup) {
  std::vector<Triangle> triangles = corner_triangles(soup);
  parallel_for(count(triangles), [&](Index t) {
    for (Index& corner : triangles[t]) corner = soup.faces.vertex(corner);
  });
  return triangles;
}

void add_triangles(const Faces& faces, std::span<const Triangle> triangles, Patch& patch) {
  for (const Triangle& triangle : triangles) {
    std::array<Patch::Corner, 3> corners{};
    for (Index k = 0; k < 3; ++k) {
      const Index corner = triangle[k];
      const bool is_side = faces.next(corner) == triangle[(k + 1) % 3];
      corners[k] = {faces.vertex(corner), corner, is_side ? corner : none};
    }
    patch.add_face(faces.face_of(triangle[0]), corners);
  }
}

Patch triangulation(const Soup& soup) {
  const Faces& faces = soup.faces;
  Patch patch(soup);
  if (faces.all_triangles()) return patch;
  for (Index face = 0; face < faces.size(); ++face) patch.remove_face(face);
  const std::vector<Triangle> triangles = corner_triangles(soup);
  patch.reserve(count(triangles), 3 * count(triangles));
  add_triangles(faces, triangles, patch);
  return patch;
}

void triangulate(Soup& soup) { triangulation(soup).apply(soup); }

}  // namespace hem
