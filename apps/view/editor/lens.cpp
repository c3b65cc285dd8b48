#include "hem/apps/view/editor/lens.h"

#include <numbers>

namespace hem::view {
namespace {

using edit::Element;

/// Casts rays at all instances. Several threads may use it at once.
class Caster {
 public:
  struct Target {
    Index part;
    Transform placement, inverse;
    const Soup* soup;
    const FaceTree* tree;
  };

  explicit Caster(Workspace& workspace) {
    edit::Document& document = workspace.document;
    for (const auto& [part, placement, role] : document.outline().instances)
      targets.push_back({part, placement, placement.inverse(), &document.body(part).arrays(),
                         &document.tree(part)});
  }

  /// The instance and the face that a ray meets first; null if there is none.
  std::pair<const Target*, Index> cast(
      const Ray& ray, double limit = std::numeric_limits<double>::infinity()) const {
    std::pair<const Target*, Index> first{nullptr, none};
    for (const Target& target : targets)
      if (const auto hit =
              pick(*target.soup, *target.tree,
                   {target.inverse * ray.from, target.inverse.linear() * ray.along}, limit)) {
        first = {&target, hit->face};
        limit = hit->t;
      }
    return first;
  }

  std::vector<Target> targets;
};

double distance_to_segment(const Vec2& p, const Vec2& a, const Vec2& b) {
  const double share = std::fmin(std::fmax((p - a).dot(b - a) / (b - a).squaredNorm(), 0), 1);
  return std::fmin((p - a - share * (b - a)).norm(), 1e30);
}

Vec2 to_pixels(const Vec2& place, const Vec2& size) {
  return size / 2 + size.y() * Vec2(place.x(), -place.y());
}

}  // namespace

Vec2 Lens::pixel_of(const Vec3& point) const {
  return to_pixels(Camera::place_of(camera.view() * point), size);
}

Ray Lens::ray_through(const Vec2& pixel) const {
  const Vec2 place = (pixel - size / 2) / size.y();
  return {camera.eye(), camera.direction_through({place.x(), -place.y()})};
}

double Lens::pixel_length(const Vec3& point) const {
  const double depth = std::abs((camera.eye() - point).dot(camera.axes().col(2)));
  return depth * (ray_through({0, 0}).along - ray_through({1, 0}).along).norm();
}

std::optional<Picked> Lens::pick(Workspace& workspace, const Vec2& pixel, Element kind) const {
  const Caster caster(workspace);
  // An outline can be picked from a few pixels outside it.
  std::pair<const Caster::Target*, Index> hit = caster.cast(ray_through(pixel));
  for (int k = 0; k < 8 && hit.first == nullptr && kind != Element::face; ++k)
    hit = caster.cast(ray_through(
        pixel + size.y() / 100 *
                    Vec2(std::cos(k * std::numbers::pi / 4), std::sin(k * std::numbers::pi / 4))));
  const auto [target, face] = hit;
  if (target == nullptr) return std::nullopt;
  if (kind == Element::face) return Picked{target->part, edit::Selection::of_faces({face})};
  const Soup& soup = *target->soup;
  const Transform& placement = target->placement;
  const Index nearest = std::ranges::min(soup.faces.corners(face), {}, [&](Index corner) {
    const Index end = kind == Element::edge ? soup.faces.next(corner) : corner;
    return distance_to_segment(pixel, pixel_of(placement * soup.corner_position(corner)),
                               pixel_of(placement * soup.corner_position(end)));
  });
  const Index vertex = soup.faces.vertex(nearest);
  return Picked{target->part, kind == Element::vertex
                                  ? edit::Selection::of_vertices({vertex})
                                  : edit::Selection::of_edges(
                                        {{vertex, soup.faces.vertex(soup.faces.next(nearest))}})};
}

std::optional<Picked> Lens::pick(Workspace& workspace, const Eigen::AlignedBox2d& pixels,
                                 Element kind, bool hidden_too) const {
  const Caster caster(workspace);
  const Vec3 eye = camera.eye();
  std::optional<Picked> best;
  for (const Caster::Target& target : caster.targets) {
    const edit::Body& body = workspace.document.body(target.part);
    const Soup& soup = *target.soup;
    const Transform to_eye = camera.view() * target.placement;
    const auto is_inside = [&](const Vec3& p) {
      return pixels.contains(to_pixels(Camera::place_of(to_eye * p), size));
    };
    const auto is_seen = [&](const Vec3& p) {
      return is_inside(p) &&
             (hidden_too ||
              caster.cast({eye, target.placement * p - eye}, 1 - 1e-4).first == nullptr);
    };
    edit::Selection found{kind};
    if (kind == Element::vertex)
      found.indices = indices_where(soup.vertex_count(), [&](Index v) {
        return body.has_vertex(v) && is_seen(soup.positions[v]);
      });
    if (kind == Element::face)
      found.indices = filter(body.faces(), [&](Index f) { return is_seen(soup.centre(f)); });
    if (kind == Element::edge) {
      const auto has_inside = [&](Index face) {
        return std::ranges::any_of(soup.faces[face],
                                   [&](Index v) { return is_inside(soup.positions[v]); });
      };
      const std::vector<edit::Edge> near =
          edit::edges_of_faces(soup, filter(body.faces(), has_inside));
      found.edges = gather(near, indices_where(count(near), [&](Index i) {
                             const Vec3 &a = soup.positions[near[i].a],
                                        &b = soup.positions[near[i].b];
                             return is_inside(a) && is_inside(b) && is_seen((a + b) / 2);
                           }));
    }
    if (found.size() > (best ? best->elements.size() : 0)) best = {target.part, std::move(found)};
  }
  return best;
}

}  // namespace hem::view
