#include "hem/render/buffers/marks.h"

#include "hem/core/soup/triangulate.h"

namespace hem {

void Marks::add(Primitive primitive, std::initializer_list<Vec3> points) {
  for (const Vec3& point : points) {
    if (is_finite(point) && !std::exchange(has_origin_, true)) out_.origin = point;
    const Eigen::Vector3f p = (point - out_.origin).cast<float>();
    indices_[static_cast<std::size_t>(primitive)].push_back(out_.vertex_count());
    out_.positions.append_range(p);
    out_.colors.insert(out_.colors.end(), {color.x(), color.y(), color.z(), 1});
  }
}

void Marks::add(Primitive primitive, const Soup& soup, std::span<const Index> vertices) {
  for (const Index vertex : vertices) add(primitive, {soup.positions[vertex]});
}

void Marks::add_loop(const Soup& soup, std::span<const Index> ring) {
  for (std::size_t i = 0; i < ring.size(); ++i)
    add(Primitive::lines, soup, std::array{ring[i], ring[(i + 1) % ring.size()]});
}

void Marks::add_face(const Soup& soup, Index face) {
  std::vector<Triangle> triangles;
  append_corner_triangles(soup, face, triangles);
  for (const Triangle& triangle : triangles)
    for (const Index corner : triangle) add(Primitive::triangles, {soup.corner_position(corner)});
}

RenderBuffers Marks::finish() && {
  std::vector<Index> all;
  for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
    const std::vector<Index>& indices = indices_[static_cast<std::size_t>(primitive)];
    if (!indices.empty()) out_.ranges.push_back({primitive, none, count(all), count(indices)});
    all.append_range(indices);
  }
  out_.indices = std::move(all);
  return std::move(out_);
}

}  // namespace hem
