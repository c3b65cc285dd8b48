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
  starts_ = std::move(polygons.starts);
  face_of_ = large_vector<Index>(vertices_.size());
  parallel_for(size(), [&](Index f) { std::fill_n(face_of_.begin() + starts_[f], degree(f), f); });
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
  const Index face = size();
  if (all_triangles() && polygon.size() != 3) {
    face_of_ = tabulate<Index>(corner_count(), [](Index corner) { return corner / 3; });
    starts_ = tabulate<Index>(face + 1, [](Index f) { return 3 * f; });
  }
  vertices_.insert(vertices_.end(), polygon.begin(), polygon.end());
  if (all_triangles()) return;
  starts_.push_back(corner_count());
  face_of_.resize(corner_count(), face);
}

}  // namespace hem
