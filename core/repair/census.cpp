#include "hem/core/repair/census.h"

#include "hem/core/base/parallel.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

double area_growth(const Soup& soup, const Transform& by) {
  const Eigen::Matrix3d m = by.linear();
  const double squared_scale = m.squaredNorm() / 3;
  if ((m.transpose() * m / squared_scale).isIdentity(1e-9)) return squared_scale;
  Eigen::Matrix3d for_areas;
  for_areas << m.col(1).cross(m.col(2)), m.col(2).cross(m.col(0)), m.col(0).cross(m.col(1));
  const auto placed = sum<double>(soup.faces.size(), [&](Index face) {
    const double size = (for_areas * soup.area_vector(face)).norm();
    return std::isfinite(size) ? size : 0.0;
  });
  return placed > 0 ? placed / area(soup) : 0;
}

}  // namespace

Census total_census(const Model& model, const std::function<Census(Index)>& of_part) {
  Census total{.volume = 0};
  for (Index part = 0; part < count(model.parts); ++part) {
    const Census own = of_part(part);
    total.vertices += own.vertices;
    total.faces += own.faces;
    total.shells += own.shells;
    total.cavities += own.cavities;
  }
  for (const auto& [part, placed, role] : model.instances) {
    if (role != Role::body) continue;
    const Census own = of_part(part);
    total.area += own.area * area_growth(model.parts[part].soup, placed);
    if (model.parts[part].is_support) continue;
    if (!own.volume) total.volume.reset();
    if (total.volume) *total.volume += *own.volume * std::abs(placed.linear().determinant());
  }
  return total;
}

}  // namespace hem
