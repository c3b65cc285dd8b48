#include "hem/core/holes/rims.h"

#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

Rim make_rim(const Soup& soup, std::span<const Index> sides) {
  Rim rim{{sides.rbegin(), sides.rend()}, {}, Vec3::Zero(), Vec3::Zero()};
  for (const Index side : rim.sides)
    rim.points.push_back(soup.corner_position(soup.faces.next(side)));
  rim.area = area_vector(count(sides), [&](Index i) -> const Vec3& { return rim.points[i]; });
  for (const Vec3& p : rim.points) rim.centre += (p - rim.points[0]) / count(sides);
  rim.centre += rim.points[0];
  for (const Vec3& p : rim.points) {
    rim.radius = std::max(rim.radius, (p - rim.centre).norm());
    rim.warp = std::max(rim.warp, std::abs((p - rim.centre).dot(rim.area.normalized())));
  }
  if (rim.area.isZero(0)) rim.warp = rim.radius;
  return rim;
}

bool runs_around(const Rim& rim, const Vec3& point) {
  const View view = rim.view();
  const Vec2 p = view(point);
  int winding = 0;
  for (std::size_t i = 0; i < rim.points.size(); ++i) {
    const Vec2 a = view(rim.points[i]);
    const Vec2 b = view(rim.points[(i + 1) % rim.points.size()]);
    if ((a.y() <= p.y()) != (b.y() <= p.y())) winding += orientation(a, b, p);
  }
  return winding > 1;
}

}  // namespace

View Rim::view() const {
  int axis = 0;
  area.cwiseAbs().maxCoeff(&axis);
  return area[axis] > 0 ? View::along(axis) : View::along(axis).mirrored();
}

std::vector<Rim> find_rims(const Soup& soup, const Lists& borders) {
  const Faces& faces = soup.faces;
  const std::vector<Index> spot = first_at_same_position(
      count(borders.items),
      [&](Index i) -> const Vec3& { return soup.corner_position(borders.items[i]); });
  std::vector<Index> place(spot.size(), none);  // of each spot in the path
  std::vector<Rim> rims;
  for (Index loop = 0; loop < borders.size(); ++loop) {
    const std::span<const Index> sides = borders[loop];
    bool is_chain = true;  // false only where orienting or cutting was switched off
    for (Index i = 0; i < count(sides); ++i)
      is_chain &= faces.vertex(faces.next(sides[i])) == faces.vertex(sides[(i + 1) % count(sides)]);
    if (!is_chain) continue;

    std::vector<Index> path;
    std::vector<Index> spots;
    const auto close_from = [&](Index start) {
      if (path.size() - start >= 3) rims.push_back(make_rim(soup, std::span(path).subspan(start)));
      for (const Index passed : std::span(spots).subspan(start)) place[passed] = none;
      path.resize(start);
      spots.resize(start);
    };
    for (Index i = borders.starts[loop]; i < borders.starts[loop + 1]; ++i) {
      if (place[spot[i]] != none) close_from(place[spot[i]]);
      place[spot[i]] = count(path);
      path.push_back(borders.items[i]);
      spots.push_back(spot[i]);
    }
    close_from(0);
  }
  return rims;
}

std::vector<Index> find_surrounding_rims(std::span<const Rim> rims, double gap) {
  const auto reach = [&](const Rim& rim) { return rim.warp + std::max(gap, 0.02 * rim.radius); };
  const Bvh tree(count(rims), [&](Index r) {
    Box box;
    for (const Vec3& p : rims[r].points) box.extend(p);
    return Box(box.min().array() - reach(rims[r]), box.max().array() + reach(rims[r]));
  });
  return tabulate<Index>(count(rims), [&](Index r) {
    const Rim& inner = rims[r];
    const Vec3 probe = (inner.points[0] + inner.points[1]) / 2;  // rims may touch at a vertex
    Index best = none;
    tree.search_box(Box(probe), [&](Index candidate) {
      const Rim& outer = rims[candidate];
      const double size = outer.area.norm();
      if (size <= inner.area.norm() || outer.warp > outer.radius / 2 ||
          (best != none && size >= rims[best].area.norm()))
        return;
      const auto is_level = [&](const Vec3& p) {
        return std::abs((p - outer.centre).dot(outer.area)) <= reach(outer) * size;
      };
      if (std::ranges::all_of(inner.points, is_level) && runs_around(outer, probe))
        best = candidate;
    });
    return best;
  });
}

}  // namespace hem
