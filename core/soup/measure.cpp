#include "hem/core/soup/measure.h"

namespace hem {
namespace {

DisjointSets connect_vertices(const Soup& soup) {
  DisjointSets sets(soup.vertex_count());
  parallel_for(soup.faces.size(), [&](Index face) {
    const std::span<const Index> ring = soup.faces[face];
    for (std::size_t i = 1; i < ring.size(); ++i) sets.join(ring[i], ring[0]);
  });
  return sets;
}

Box bounds_of(const Soup& soup, const auto& place) {
  const std::vector<std::uint8_t> used = used_vertices(soup);
  return fold(
      soup.vertex_count(), Box(),
      [&](Index v, Box& box) {
        if (used[v] != 0 && is_finite(soup.positions[v])) box.extend(place(soup.positions[v]));
      },
      [](Box& box, const Box& part) { box.extend(part); });
}

}  // namespace

Box bounds(const Soup& soup) { return bounds_of(soup, std::identity{}); }

Box bounds(const Soup& soup, const Transform& placed) {
  return bounds_of(soup, [&](const Vec3& p) -> Vec3 { return placed * p; });
}

double area(const Soup& soup) {
  return sum<double>(soup.faces.size(), [&](Index face) {
    const double size = soup.area_vector(face).norm();
    return std::isfinite(size) ? size : 0.0;
  });
}

double volume(const Soup& soup) {
  if (soup.faces.corner_count() == 0) return 0;
  const Vec3& apex = soup.corner_position(0);  // near the faces, to keep precision far from 0
  return sum<double>(soup.faces.size(), [&](Index face) {
    return soup.area_vector(face).dot(soup.centre(face) - apex) / 3;
  });
}

std::vector<double> shell_volumes(const Soup& soup, const Partition& shells) {
  return class_totals<double>(shells, [&](Index face, double& total) {
    const Vec3& apex = soup.positions[soup.faces[shells.leaders[shells.class_of[face]]][0]];
    total += soup.area_vector(face).dot(soup.centre(face) - apex) / 3;
  });
}

Index component_count(const Soup& soup) {
  DisjointSets sets = connect_vertices(soup);
  std::vector<std::uint8_t> has_face(soup.vertex_count());
  const Faces& faces = soup.faces;
  return sum<Index>(faces.size(), [&](Index face) {
    if (faces.degree(face) == 0) return 0U;
    const std::atomic_ref seen(has_face[sets.find(faces[face][0])]);
    return seen.load() == 0 && seen.exchange(1) == 0 ? 1U : 0U;
  });
}

Partition components(const Soup& soup) {
  const Faces& faces = soup.faces;
  DisjointSets sets = connect_vertices(soup);
  const auto root = [&](Index face) {
    return faces.degree(face) == 0 ? none : sets.find(faces[face][0]);
  };
  return Partition::by_label(tabulate<Index>(faces.size(), root), sets.size());
}

}  // namespace hem
