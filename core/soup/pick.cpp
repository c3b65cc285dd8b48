#include "hem/core/soup/pick.h"

#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/triangulate.h"

namespace hem {

namespace {

/// Above this many corners, triangulating a polygon for each ray would make the pointer lag.
constexpr Index most_triangulated = 64;

/// Where a ray's line meets the plane of a polygon, if that winds around it.
std::optional<double> meet_polygon(const Soup& soup, Index face, const Ray& ray) {
  const Vec3 right = ray.along.unitOrthogonal();
  const Vec3 up = ray.along.cross(right);
  const auto seen = [&](Index corner) {
    const Vec3 offset = soup.corner_position(corner) - ray.from;
    return Vec2(offset.dot(right), offset.dot(up));
  };
  int turns = 0;
  for (const Index side : soup.faces.corners(face)) {
    const Vec2 a = seen(side);
    const Vec2 b = seen(soup.faces.next(side));
    const bool rises = b.y() > 0;
    if ((a.y() > 0) != rises && (a.x() * b.y() > a.y() * b.x()) == rises) turns += rises ? 1 : -1;
  }
  if (turns == 0) return std::nullopt;
  const Vec3 normal = soup.area_vector(face);
  return (soup.centre(face) - ray.from).dot(normal) / ray.along.dot(normal);
}

std::optional<double> meet_triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Ray& ray) {
  const Vec3 normal = (b - a).cross(c - a);
  const double t = (a - ray.from).dot(normal) / ray.along.dot(normal);
  return barycentric(ray.from + t * ray.along, a, b, c).minCoeff() >= -1e-9 ? std::optional(t)
                                                                            : std::nullopt;
}

}  // namespace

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
    const auto take = [&](std::optional<double> t) {
      if (!t || !(*t >= 0 && *t < limit)) return;
      hit = {face, *t};
      limit = *t;
    };
    if (soup.faces.degree(face) > most_triangulated) return take(meet_polygon(soup, face, ray));
    triangles.clear();
    append_corner_triangles(soup, face, triangles);
    for (const auto& [a, b, c] : triangles)
      take(meet_triangle(soup.corner_position(a), soup.corner_position(b), soup.corner_position(c),
                         ray));
  });
  return hit;
}

}  // namespace hem
