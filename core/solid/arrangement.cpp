#include "hem/core/solid/arrangement.h"

#include "hem/core/geometry/delaunay.h"
#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

/// The pieces of one triangle, whose corners are the first three points.
struct Pieces {
  std::vector<ExactPoint> points;
  std::vector<Triangle> triangles;
};

Pieces cut_up(const Corners& corners, std::span<const Cut* const> cuts) {
  std::vector<ExactPoint> points(corners.begin(), corners.end());
  const auto end_point = [&](Index end) -> const ExactPoint& {
    return end % 2 == 0 ? cuts[end / 2]->from : cuts[end / 2]->to;
  };
  std::vector<Index> ends(2 * cuts.size());
  std::ranges::iota(ends, 0);
  std::ranges::sort(ends, {}, end_point);
  std::vector<Index> point_at(ends.size());
  for_each_run(ends, end_point, [&](std::span<Index> same) {
    const ExactPoint& point = end_point(same[0]);
    auto number =
        static_cast<Index>(std::find(points.begin(), points.begin() + 3, point) - points.begin());
    if (number == 3) {
      number = count(points);
      points.push_back(point);
    }
    for (const Index end : same) point_at[end] = number;
  });
  if (points.size() == 3) return {std::move(points), {{0, 1, 2}}};

  Delaunay mesh(front_view(corners[0], corners[1], corners[2]), std::move(points));
  const Delaunay::Meet meet = [&](Index a, Index b) {
    return ExactPoint::meet({corners[0], corners[1], corners[2]}, cuts[a]->plane, cuts[b]->plane);
  };
  for (Index i = 0; i < count(cuts); ++i)
    mesh.add_wall(point_at[2 * i], point_at[2 * i + 1], i, meet);
  return {mesh.points(), mesh.triangles()};
}

/// For each point, the first that is equal to it.
std::vector<Index> first_equal_points(std::span<const ExactPoint* const> points) {
  std::vector<Index> first = first_at_same_position(
      count(points), [&](Index i) -> const Vec3& { return points[i]->rounded(); });
  Lists alike = group_by(count(points), count(points), [&](Index i) { return first[i]; });
  const auto point = [&](Index i) -> const ExactPoint& { return *points[i]; };
  parallel_for(alike.size(), [&](Index group) {
    auto members = std::span(alike.items).subspan(alike.starts[group], alike[group].size());
    if (members.size() > 2) std::ranges::sort(members, {}, point);
    for_each_run(members, point, [&](std::span<Index> same) {
      const Index lowest = std::ranges::min(same);
      for (const Index i : same) first[i] = lowest;
    });
  });
  return first;
}

}  // namespace

Arrangement arrange(std::span<const Vec3> points, std::span<const Triangle> triangles,
                    std::span<const Crossing> crossings, const Progress& progress) {
  std::vector<std::array<std::vector<Cut>, 2>> cuts(crossings.size());
  run_tasks(count(cuts), [&](Index i) {
    if (i % 256 == 0) tell(progress, "intersecting", static_cast<double>(i) / count(cuts));
    cuts[i] = cuts_between(corners_of(points, triangles[crossings[i][0]]),
                           corners_of(points, triangles[crossings[i][1]]));
  });

  const Lists roles = group_by(2 * count(crossings), count(triangles),
                               [&](Index i) { return crossings[i / 2][i % 2]; });
  const std::vector<Index> crossed =
      indices_where(count(triangles), [&](Index t) { return !roles[t].empty(); });
  std::vector<Pieces> pieces(crossed.size());
  run_tasks(count(crossed), [&](Index i) {
    tell(progress, "cutting", static_cast<double>(i) / count(crossed));
    std::vector<const Cut*> own;
    for (const Index role : roles[crossed[i]])
      for (const Cut& cut : cuts[role / 2][role % 2]) own.push_back(&cut);
    pieces[i] = cut_up(corners_of(points, triangles[crossed[i]]), own);
  });

  // All corners come first, so that a new point which falls on one takes its vertex.
  std::vector<const ExactPoint*> made;
  std::vector<Index> vertex_of;
  for (Index i = 0; i < count(crossed); ++i)
    for (Index k = 0; k < 3; ++k) {
      made.push_back(&pieces[i].points[k]);
      vertex_of.push_back(triangles[crossed[i]][k]);
    }
  for (const Pieces& of_one : pieces)
    for (const ExactPoint& point : std::span(of_one.points).subspan(3)) made.push_back(&point);
  Arrangement result;
  const std::vector<Index> first = first_equal_points(made);
  for (Index i = count(vertex_of); i < count(made); ++i) {
    vertex_of.push_back(first[i] == i ? count(points) + count(result.new_points)
                                      : vertex_of[first[i]]);
    if (first[i] == i) result.new_points.push_back(*made[i]);
  }

  std::vector<Index> corners;
  const Index size = count(triangles) +
                     sum<Index>(count(pieces), [&](Index i) { return count(pieces[i].triangles); });
  reserve_large(corners, 3 * std::size_t{size});
  reserve_large(result.parents, size);
  for (Index t = 0, i = 0, base = 3 * count(crossed); t < count(triangles); ++t) {
    if (roles[t].empty()) {
      for (const Index v : triangles[t]) corners.push_back(v);
      result.parents.push_back(t);
      continue;
    }
    for (const Triangle& piece : pieces[i].triangles) {
      for (const Index p : piece)
        corners.push_back(p < 3 ? triangles[t][p] : vertex_of[base + p - 3]);
      result.cut_pieces.push_back(count(result.parents));
      result.parents.push_back(t);
    }
    base += count(pieces[i++].points) - 3;
  }
  result.pieces = Faces::from_triangles(std::move(corners));
  return result;
}

}  // namespace hem
