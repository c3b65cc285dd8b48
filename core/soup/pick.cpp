#include "hem/core/soup/pick.h"

#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/triangulate.h"

namespace hem {

std::optional<Hit> pick(const Soup& soup, const FaceTree& tree, const Ray& ray, double limit) {
  const Eigen::Array3d inverse = ray.along.array().inverse().min(1e300).max(-1e300);
  const auto is_in_reach = [&](const Box& box) {
    const Eigen::Array3d low = (box.min() - ray.from).array() * inverse;
    const Eigen::Array3d high = (box.max() - ray.from).array() * inverse;
    return !box.isEmpty() && std::max(low.min(high).maxCoeff(), 0.0) <=
                                 std::min(low.max(high).minCoeff(), limit) * (1 + 1e-9);
  };
  std::optional<Hit> hit;
  std::vector<Triangle> triangles;
  tree.search(soup, is_in_reach, [&](Index face) {
    if (!is_in_reach(face_bounds(soup, face))) return;
    triangles.clear();
    append_corner_triangles(soup, face, triangles);
    for (const auto& [i, j, k] : triangles) {
      const Vec3 &a = soup.corner_position(i), &b = soup.corner_position(j),
                 &c = soup.corner_position(k);
      const Vec3 normal = (b - a).cross(c - a);
      const double t = (a - ray.from).dot(normal) / ray.along.dot(normal);
      if (t >= 0 && t < limit && barycentric(ray.from + t * ray.along, a, b, c).minCoeff() >= -1e-9)
        hit = {face, limit = t};
    }
  });
  return hit;
}

}  // namespace hem
