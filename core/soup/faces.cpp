#include "hem/core/soup/faces.h"

#include "hem/core/base/error.h"

namespace hem {

Faces::Faces(std::initializer_list<std::initializer_list<Index>> polygons) {
  for (const std::initializer_list<Index> polygon : polygons) push_back(polygon);
}

Faces::Faces(Lists polygons) {
  const bool mixed = any_index(polygons.size(), [&](Index f) { return polygons[f].size() != 3; });
  vertices_ = std::move(polygons.items);
  if (!mixed) return;
  is_packed_ = false;
  stretches_ = tabulate<Stretch>(polygons.size(), [&](Index f) {
    return Stretch{polygons.starts[f], polygons.starts[f + 1]};
  });
  face_of_ = large_vector<Index>(vertices_.size());
  parallel_for(size(),
               [&](Index f) { std::fill_n(face_of_.begin() + first_corner(f), degree(f), f); });
}

Faces Faces::from_triangles(std::vector<Index> vertices) {
  if (vertices.size() % 3 != 0) throw Error("a list of triangles needs three vertices for each");
  Faces faces;
  faces.vertices_ = std::move(vertices);
  return faces;
}

Faces Faces::from_triangles(std::span<const Triangle> triangles) {
  return from_triangles(
      tabulate<Index>(3 * count(triangles), [&](Index c) { return triangles[c / 3][c % 3]; }));
}

void Faces::push_back(std::span<const Index> polygon) {
  if (all_triangles() && polygon.size() == 3) {
    vertices_.append_range(polygon);
    return;
  }
  unpack();
  stretches_.emplace_back();
  replace(size() - 1, polygon);
}

void Faces::unpack() {
  if (!is_packed_) return;
  std::vector<Index> face_of;
  std::vector<Stretch> stretches;
  reserve_large(face_of, room_for_edits(corner_count()));
  reserve_large(stretches, room_for_edits(size()));
  face_of.resize(corner_count());
  stretches.resize(size());
  parallel_for(size(), [&](Index face) {
    stretches[face] = {3 * face, 3 * face + 3};
    std::fill_n(face_of.begin() + stretches[face].first, 3, face);
  });
  face_of_ = std::move(face_of);
  stretches_ = std::move(stretches);
  is_packed_ = false;
}

Faces::Stretch Faces::replace(Index face, std::span<const Index> polygon) {
  const Index first = corner_count();
  vertices_.append_range(polygon);
  face_of_.resize(corner_count(), face);
  return std::exchange(stretches_[face], {first, corner_count()});
}

void Faces::truncate(Index faces, Index corners) {
  stretches_.resize(faces);
  vertices_.resize(corners);
  face_of_.resize(corners);
}

}  // namespace hem
