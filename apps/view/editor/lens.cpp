#include "hem/apps/view/editor/lens.h"

#include <numbers>

#include "hem/apps/view/editor/sight.h"
#include "hem/core/base/sets.h"

namespace hem::view {
namespace {

using edit::Element;

/// The instance and the face that a ray meets first; null if there is none.
std::pair<const Instance*, Index> cast(edit::Document& document, const Ray& ray) {
  std::pair<const Instance*, Index> first{nullptr, none};
  double limit = std::numeric_limits<double>::infinity();
  for (const Instance& instance : document.outline().instances) {
    const Transform to_part = instance.transform.inverse();
    if (const auto hit = pick(document.body(instance.part).arrays(), document.tree(instance.part),
                              {to_part * ray.from, to_part.linear() * ray.along}, limit)) {
      first = {&instance, hit->face};
      limit = hit->t;
    }
  }
  return first;
}

/// The point that an element of a selection counts by.
Vec3 middle_of(const Soup& soup, const edit::Selection& selection, Index i) {
  if (selection.kind == Element::edge)
    return (soup.positions[selection.edges[i].a] + soup.positions[selection.edges[i].b]) / 2;
  return selection.kind == Element::face ? soup.centre(selection.indices[i])
                                         : soup.positions[selection.indices[i]];
}

/// The vertices, whole edges or centres of faces that pass `is_inside`.
edit::Selection elements_inside(const edit::Body& body, Element kind,
                                const std::function<bool(const Vec3&)>& is_inside) {
  const Soup& soup = body.arrays();
  if (kind == Element::face)
    return edit::Selection::of_faces(
        filter(body.faces(), [&](Index face) { return is_inside(soup.centre(face)); }));
  const auto marks = tabulate<std::uint8_t>(soup.vertex_count(), [&](Index vertex) {
    return body.has_vertex(vertex) && is_inside(soup.positions[vertex]);
  });
  const auto is_marked = [&](Index vertex) { return marks[vertex] != 0; };
  if (kind == Element::vertex)
    return edit::Selection::of_vertices(indices_where(soup.vertex_count(), is_marked));
  std::vector<edit::Edge> edges = edit::edges_of_faces(
      soup, filter(body.faces(),
                   [&](Index face) { return std::ranges::any_of(soup.faces[face], is_marked); }));
  std::erase_if(edges, [&](edit::Edge edge) { return !is_marked(edge.a) || !is_marked(edge.b); });
  return edit::Selection::of_edges(std::move(edges));
}

/// Takes what is hidden out of a selection for each instance.
void keep_seen(const edit::Document& document, const Transform& view,
               std::span<edit::Selection> selections) {
  const std::vector<Instance>& instances = document.outline().instances;
  std::vector<Vec3> points;
  for (std::size_t k = 0; k < instances.size(); ++k) {
    const Transform to_eye = view * instances[k].transform;
    const Soup& soup = document.body(instances[k].part).arrays();
    points.append_range(tabulate<Vec3>(selections[k].size(), [&](Index i) -> Vec3 {
      return to_eye * middle_of(soup, selections[k], i);
    }));
  }
  Sight sight(points);
  for (const Instance& instance : instances)
    sight.block(document.body(instance.part).arrays(), view * instance.transform);
  for (Index first = 0; edit::Selection& selection : selections) {
    const std::vector<Index> seen =
        indices_where(selection.size(), [&](Index i) { return sight.sees(first + i); });
    first += selection.size();
    if (selection.kind == Element::edge)
      selection.edges = gather(selection.edges, seen);
    else
      selection.indices = gather(selection.indices, seen);
  }
}

double distance_to_segment(const Vec2& p, const Vec2& a, const Vec2& b) {
  const double share = std::fmin(std::fmax((p - a).dot(b - a) / (b - a).squaredNorm(), 0), 1);
  return std::fmin((p - a - share * (b - a)).norm(), 1e30);
}

/// From the eye's coordinates.
Vec2 to_pixels(const Vec3& seen, const Vec2& size) {
  const Vec2 place = Camera::place_of(seen);
  return size / 2 + size.y() * Vec2(place.x(), -place.y());
}

}  // namespace

Vec2 Lens::pixel_of(const Vec3& point) const { return to_pixels(camera.view() * point, size); }

Ray Lens::ray_through(const Vec2& pixel) const {
  const Vec2 place = (pixel - size / 2) / size.y();
  return {camera.eye(), camera.direction_through({place.x(), -place.y()})};
}

double Lens::pixel_length(const Vec3& point) const {
  const double depth = std::abs((camera.eye() - point).dot(camera.axes().col(2)));
  return depth * (ray_through({0, 0}).along - ray_through({1, 0}).along).norm();
}

std::optional<Picked> Lens::pick(Workspace& workspace, const Vec2& pixel, Element kind) const {
  edit::Document& document = workspace.document;
  // An outline can be picked from a few pixels outside it.
  std::pair<const Instance*, Index> hit = cast(document, ray_through(pixel));
  for (int k = 0; k < 8 && hit.first == nullptr && kind != Element::face; ++k)
    hit = cast(document, ray_through(pixel + size.y() / 100 *
                                                 Vec2(std::cos(k * std::numbers::pi / 4),
                                                      std::sin(k * std::numbers::pi / 4))));
  const auto [target, face] = hit;
  if (target == nullptr) return std::nullopt;
  if (kind == Element::face) return Picked{target->part, edit::Selection::of_faces({face})};
  const Soup& soup = document.body(target->part).arrays();
  const auto pixel_at = [&, to_eye = camera.view() * target->transform](Index corner) {
    return to_pixels(to_eye * soup.corner_position(corner), size);
  };
  const Index nearest = std::ranges::min(soup.faces.corners(face), {}, [&](Index corner) {
    const Index end = kind == Element::edge ? soup.faces.next(corner) : corner;
    return distance_to_segment(pixel, pixel_at(corner), pixel_at(end));
  });
  const Index vertex = soup.faces.vertex(nearest);
  return Picked{target->part, kind == Element::vertex
                                  ? edit::Selection::of_vertices({vertex})
                                  : edit::Selection::of_edges(
                                        {{vertex, soup.faces.vertex(soup.faces.next(nearest))}})};
}

std::optional<Picked> Lens::pick(Workspace& workspace, const Eigen::AlignedBox2d& pixels,
                                 Element kind, bool hidden_too) const {
  const edit::Document& document = workspace.document;
  const std::vector<Instance>& instances = document.outline().instances;
  const Transform view = camera.view();
  std::vector<edit::Selection> found;
  for (const Instance& instance : instances)
    found.push_back(elements_inside(document.body(instance.part), kind,
                                    [&, to_eye = view * instance.transform](const Vec3& p) {
                                      return pixels.contains(to_pixels(to_eye * p, size));
                                    }));
  if (!hidden_too) keep_seen(document, view, found);
  const auto most = std::ranges::max_element(found, {}, &edit::Selection::size);
  if (most == found.end() || most->empty()) return std::nullopt;
  return Picked{instances[most - found.begin()].part, std::move(*most)};
}

}  // namespace hem::view
