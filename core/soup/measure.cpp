#include "hem/core/soup/measure.h"

namespace hem {

Box bounds(const Soup& soup) {
  const std::vector<std::uint8_t> used = used_vertices(soup);
  return fold(
      soup.vertex_count(), Box(),
      [&](Index v, Box& box) {
        if (used[v] != 0 && is_finite(soup.positions[v])) box.extend(soup.positions[v]);
      },
      [](Box& box, const Box& part) { box.extend(part); });
}

double area(const Soup& soup) {
  return sum<double>(soup.faces.size(), [&](Index face) {
    const double size = soup.area_vector(face).norm();
    return std::isfinite(size) ? size : 0.0;
  });
}

double volume(const Soup& soup) {
  if (soup.faces.corner_count() == 0) return 0;
  const Vec3 apex = soup.corner_position(0);  // near the faces, to keep precision far from 0
  return sum<double>(soup.faces.size(), [&](Index face) { return cone_volume(soup, face, apex); });
}

Partition components(const Soup& soup) {
  const Faces& faces = soup.faces;
  DisjointSets sets(soup.vertex_count());
  parallel_for(faces.size(), [&](Index face) {
    for (const Index vertex : faces[face]) sets.join(vertex, faces[face][0]);
  });
  const std::vector<Index> root = sets.leaders();
  std::vector<Index> first_face(soup.vertex_count(), none);
  std::vector<Index> leader = large_vector<Index>(faces.size());
  for (Index face = 0; face < faces.size(); ++face) {
    leader[face] = face;
    if (faces.degree(face) == 0) continue;
    Index& first = first_face[root[faces[face][0]]];
    leader[face] = first = std::min(first, face);
  }
  return Partition(std::move(leader));
}

}  // namespace hem
