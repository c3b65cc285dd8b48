#include "hem/core/holes/rims.h"

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

Rim make_rim(const Soup& soup, std::span<const Index> sides) {
  Rim rim = Rim::through(tabulate<Vec3>(
      count(sides), [&](Index i) { return soup.corner_position(soup.faces.next(sides[i])); }));
  rim.sides.assign_range(sides);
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

/// Pieces that were meshed apart touch here and there along their common curve, with slivers of gap
/// between. Where two borders leave one spot side by side, this leads each on to the other, so
/// that loops run around the gaps and not around the pieces.
void follow_gaps(const Soup& soup, std::span<const Index> sides, std::span<const Index> spot,
                 std::vector<Index>& before) {
  constexpr double widest_angle = 0.5;
  const Lists leaving = group_by(count(sides), count(sides), [&](Index i) { return spot[i]; });
  parallel_for(leaving.size(), [&](Index at) {
    const std::span<const Index> here = leaving[at];
    if (here.size() < 2 || here.size() > 16) return;
    std::vector<std::tuple<double, Index, Index>> turns;
    for (const Index in : here)
      for (const Index out : here) {
        const Vec3 back = -soup.side_vector(sides[before[in]]);
        const Vec3 on = soup.side_vector(sides[out]);
        if (const double angle = angle_between(back, on);
            angle < widest_angle && (in == out || back != on))  // a cut is no gap
          turns.emplace_back(angle, before[in], out);
      }
    std::ranges::sort(turns);
    std::vector<Index> open(std::from_range, here);
    for (const auto& [angle, in, out] : turns) {
      const auto holder = std::ranges::find(open, in, [&](Index i) { return before[i]; });
      if (holder == open.end() || !std::ranges::contains(open, out)) continue;
      std::swap(before[*holder], before[out]);
      std::erase(open, out);
    }
  });
}

}  // namespace

Rim Rim::through(std::vector<Vec3> points) {
  const Index size = count(points);
  Rim rim{{}, std::move(points), Vec3::Zero(), Vec3::Zero()};
  rim.area = area_vector(size, [&](Index i) -> const Vec3& { return rim.points[i]; });
  for (const Vec3& p : rim.points) rim.centre += (p - rim.points[0]) / size;
  rim.centre += rim.points[0];
  for (const Vec3& p : rim.points) {
    rim.radius = std::max(rim.radius, (p - rim.centre).norm());
    rim.warp = std::max(rim.warp, std::abs((p - rim.centre).dot(rim.area.normalized())));
  }
  if (rim.area.isZero(0)) rim.warp = rim.radius;
  return rim;
}

std::vector<Index> Rim::level_points(double noise) const {
  const Index third = count(points) / 3;
  for (Index i = 0; i < third; i += 1 + third / 16) {
    const Vec3 normal = (points[i + third] - points[i]).cross(points[i + 2 * third] - points[i]);
    const double reach = noise * normal.norm();
    std::vector<Index> level = indices_where(count(points), [&](Index k) {
      return std::abs((points[k] - points[i]).dot(normal)) < reach;
    });
    if (4 * level.size() > 3 * points.size()) return level;
  }
  return {};
}

std::vector<Rim> find_rims(const Soup& soup, const Lists& borders) {
  const Faces& faces = soup.faces;
  const std::vector<Index> spot = first_at_same_position(
      count(borders.items),
      [&](Index i) -> const Vec3& { return soup.corner_position(borders.items[i]); });
  std::vector<Index> before(spot.size());
  for (Index loop = 0; loop < borders.size(); ++loop) {
    const Index begin = borders.starts[loop];
    const Index end = borders.starts[loop + 1];
    for (Index i = begin; i < end; ++i) before[i] = i == begin ? end - 1 : i - 1;
  }
  // Chains break only where orienting or cutting was switched off.
  const auto is_broken = [&](Index i) {
    return soup.corner_position(faces.next(borders.items[before[i]])) !=
           soup.corner_position(borders.items[i]);
  };
  if (!any_index(count(before), is_broken)) follow_gaps(soup, borders.items, spot, before);

  std::vector<Index> place(spot.size(), none);  // of each spot in the path
  std::vector<bool> is_seen(spot.size());
  std::vector<Rim> rims;
  for (Index first = 0; first < count(before); ++first) {
    std::vector<Index> loop;
    for (Index i = before[first]; !is_seen[i]; i = before[i]) {
      is_seen[i] = true;
      loop.push_back(i);
    }
    if (std::ranges::any_of(loop, is_broken)) continue;
    std::vector<Index> path;
    std::vector<Index> spots;
    const auto close_from = [&](Index start) {
      if (path.size() - start >= 3) rims.push_back(make_rim(soup, std::span(path).subspan(start)));
      for (const Index passed : std::span(spots).subspan(start)) place[passed] = none;
      path.resize(start);
      spots.resize(start);
    };
    for (Index reached = spot[first]; const Index i : loop) {
      if (place[reached] != none) close_from(place[reached]);
      place[reached] = count(path);
      path.push_back(borders.items[i]);
      spots.push_back(std::exchange(reached, spot[i]));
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
