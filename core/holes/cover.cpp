#include "hem/core/holes/cover.h"

#include "hem/core/geometry/delaunay.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

/// The best cover takes cubic time, so longer rims are cut into pieces of at most this many sides.
constexpr Index longest_piece = 100;

/// On an arc of more sides, Delaunay's triangles get too low to survive rounding.
constexpr std::size_t finely_drawn = 2000;

/// The cheapest triangulation of a ring, by dynamic programming (Liepa 2003, "Filling Holes in
/// Meshes"). Bends are summed, where Liepa takes the worst, so that one crease excuses no others.
class Spanner {
 public:
  Spanner(const Rim& rim, std::span<const Vec3> normals, const EdgeExists& edge_exists)
      : points_(rim.points), normals_(normals), edge_exists_(edge_exists), radius_(rim.radius) {}

  void span(std::vector<Index> ring, std::vector<Triangle>& triangles) const {
    if (ring.size() <= longest_piece) return span_best(ring, triangles);
    const auto [from, to] = narrowest_neck(ring);
    span({ring.begin() + from, ring.begin() + to + 1}, triangles);
    ring.erase(ring.begin() + from + 1, ring.begin() + to);
    span(std::move(ring), triangles);
  }

 private:
  /// The best cover of the ring from one place to a later one, and its triangle on that chord.
  struct Part {
    double cost = 0;
    Index apex = none;
    Vec3 normal = Vec3::Zero();
  };

  std::array<Index, 2> narrowest_neck(std::span<const Index> ring) const {
    const Index size = count(ring);
    const Index step = 1 + size / 256;
    std::pair<double, std::array<Index, 2>> best{std::numeric_limits<double>::infinity(),
                                                 {0, size / 2}};
    for (Index i = 0; i < size; i += step)
      for (Index j = i + size / 8; j < std::min(size, i + size - size / 8); j += step) {
        const double width =
            (points_[ring[i]] - points_[ring[j]]).norm() / std::min(j - i, size + i - j);
        if (width < best.first && !edge_exists_(ring[i], ring[j])) best = {width, {i, j}};
      }
    return best.second;
  }

  Vec3 normal_beyond(Index from, Index to) const {
    return (from + 1) % count(points_) == to ? normals_[from] : Vec3::Zero();
  }

  void span_best(std::span<const Index> ring, std::vector<Triangle>& triangles) const {
    const Index size = count(ring);
    const double forbidden = 1e4 * radius_;
    std::vector<Part> parts(size * size);
    const auto edge = [&](Index i, Index j) -> Vec3 { return points_[ring[j]] - points_[ring[i]]; };
    for (Index i = 0; i + 1 < size; ++i)
      parts[i * size + i + 1].normal = normal_beyond(ring[i], ring[i + 1]);
    for (Index width = 2; width < size; ++width)
      for (Index i = 0, j = width; j < size; ++i, ++j) {
        const bool is_last = width + 1 == size;
        Part& best = parts[i * size + j];
        for (Index k = i + 1; k < j; ++k) {
          const Part& left = parts[i * size + k];
          const Part& right = parts[k * size + j];
          const double twice_area = edge(i, k).cross(edge(i, j)).norm();
          const Vec3 normal = edge(i, k).cross(edge(i, j)).normalized();
          const auto bend = [&](Index from, Index to, const Vec3& beyond) {
            return edge(from, to).norm() * (1 - normal.dot(beyond));
          };
          double cost = left.cost + right.cost + twice_area / radius_ + bend(i, k, left.normal) +
                        bend(k, j, right.normal);
          if (is_last) cost += bend(i, j, normal_beyond(ring[j], ring[i]));
          if (twice_area <= 1e-9 * edge(i, j).squaredNorm()) cost += forbidden;
          if (best.apex == none || cost < best.cost) best = {cost, k, normal};
        }
        if (!is_last && edge_exists_(ring[i], ring[j])) best.cost += forbidden;
      }
    for (std::vector<std::array<Index, 2>> chords{{0, size - 1}}; !chords.empty();) {
      const auto [i, j] = chords.back();
      chords.pop_back();
      const Index k = parts[i * size + j].apex;
      if (k == none) continue;
      triangles.push_back({ring[i], ring[k], ring[j]});
      chords.insert(chords.end(), {{i, k}, {k, j}});
    }
  }

  std::span<const Vec3> points_;
  std::span<const Vec3> normals_;
  const EdgeExists& edge_exists_;
  double radius_;
};

/// The triangles that can be reached from the left of some walls, unless that leaks.
std::optional<std::vector<Triangle>> left_of(const Delaunay& mesh,
                                             std::span<const std::array<Index, 2>> walls) {
  std::vector<Index> pending;
  for (const auto& [from, to] : walls) pending.push_back(mesh.find_side(from, to));
  std::vector<bool> is_inside(mesh.triangles().size());
  std::vector<Triangle> inside;
  std::size_t walls_met = 0;
  while (!pending.empty()) {
    const Index entry = pending.back();
    pending.pop_back();
    if (entry == none) return std::nullopt;
    if (is_inside[entry / 3]) continue;
    is_inside[entry / 3] = true;
    inside.push_back(mesh.triangles()[entry / 3]);
    for (Index side = entry / 3 * 3; side < entry / 3 * 3 + 3; ++side) {
      if (mesh.is_wall(side))
        ++walls_met;
      else
        pending.push_back(mesh.twin(side));
    }
  }
  return walls_met == walls.size() ? std::optional(std::move(inside)) : std::nullopt;
}

bool has_back_in(View view, const Cover& cover) {
  return std::ranges::any_of(cover.triangles, [&](const Triangle& t) {
    return view.orientation(cover.points[t[0]], cover.points[t[1]], cover.points[t[2]]) < 0;
  });
}

/// Covers a rim with the triangles that it would have as a face. Fails if any is turned over or has
/// no area.
std::optional<Cover> cover_as_polygon(const Rim& rim, const EdgeExists& edge_exists) {
  Cover cover{rim.points, {}};
  triangulate_polygon(rim.points, edge_exists, cover.triangles);
  const auto is_flat = [&](const Triangle& t) {
    return collinear(rim.points[t[0]], rim.points[t[1]], rim.points[t[2]]);
  };
  if (has_back_in(rim.view(), cover) || std::ranges::any_of(cover.triangles, is_flat))
    return std::nullopt;
  return cover;
}

/// Whether a cover of a stretch of rim would lie on the faces along it, as on a flap.
bool folds_back(std::span<const Index> stretch, std::span<const Vec3> points,
                std::span<const Vec3> normals) {
  const Vec3 facing =
      area_vector(count(stretch), [&](Index k) -> const Vec3& { return points[stretch[k]]; });
  return std::ranges::all_of(stretch.first(stretch.size() - 1), [&](Index side) {
    return facing.dot(normals[side]) < -facing.norm() / 2;
  });
}

}  // namespace

double Cover::area() const {
  return sum<double>(count(triangles), [&](Index t) {
    return area_vector(3, [&](Index k) -> const Vec3& { return points[triangles[t][k]]; }).norm();
  });
}

std::optional<Cover> cover_from_the_front(std::span<const Rim* const> rims) {
  Cover cover;
  for (const Rim* rim : rims)
    cover.points.insert(cover.points.end(), rim->points.begin(), rim->points.end());
  const View view = rims[0]->view();
  std::vector<Vec3> seen;
  double reach = 0;
  for (const Vec3& p : cover.points) {
    seen.emplace_back(p[view.x], p[view.y], 0);
    reach = std::max(reach, 4 * seen.back().cwiseAbs().maxCoeff());
  }

  // Rims may touch, but no two points may merely line up.
  std::vector<ExactPoint> points{ExactPoint({-reach, -reach, 0}), ExactPoint({reach, -reach, 0}),
                                 ExactPoint({0, reach, 0})};
  std::vector<Index> in_cover(3, none);
  std::vector<Index> in_mesh = first_at_same_position(seen);
  for (Index i = 0; i < count(seen); ++i) {
    const Index first = in_mesh[i];
    if (cover.points[first] != cover.points[i]) return std::nullopt;
    in_mesh[i] = first == i ? count(points) : in_mesh[first];
    if (first != i) continue;
    points.emplace_back(seen[i]);
    in_cover.push_back(i);
  }
  std::vector<std::array<Index, 2>> walls;
  for (const Rim* rim : rims)
    for (Index base = count(walls), i = 0; i < count(rim->points); ++i)
      walls.push_back({in_mesh[base + i], in_mesh[base + (i + 1) % count(rim->points)]});

  Delaunay mesh(View::along(2), std::move(points));
  for (const auto& [from, to] : walls)
    if (!mesh.add_wall(from, to, 0)) return std::nullopt;
  std::optional<std::vector<Triangle>> inside = left_of(mesh, walls);
  if (!inside) return std::nullopt;
  for (const Triangle& t : *inside)
    cover.triangles.push_back({in_cover[t[0]], in_cover[t[1]], in_cover[t[2]]});
  return cover;
}

std::optional<Cover> cover_flat(const Rim& rim, const EdgeExists& edge_exists) {
  if (rim.points.size() > finely_drawn)
    if (std::optional<Cover> cover = cover_as_polygon(rim, edge_exists)) return cover;
  return cover_from_the_front(std::array{&rim});
}

std::optional<Cover> cover_notched(const Rim& rim, std::span<const Vec3> normals,
                                   const EdgeExists& edge_exists, double noise) {
  const std::vector<Index> level = rim.level_points(noise);
  if (level.empty()) return std::nullopt;
  const Rim cap = Rim::through(gather(rim.points, level));
  const std::optional<Cover> flat =
      cover_flat(cap, [&](Index i, Index j) { return edge_exists(level[i], level[j]); });
  if (!flat) return std::nullopt;
  Cover cover{rim.points, {}, {}, true};
  for (const auto& [a, b, c] : flat->triangles)
    cover.triangles.push_back({level[a], level[b], level[c]});

  const Index size = count(rim.points);
  for (Index i = 0; i < count(level); ++i) {
    const Index from = level[i];
    const Index to = level[(i + 1) % count(level)];
    const Index sides = (to + size - from) % size;
    if (sides == 1) continue;
    const auto notch = tabulate<Index>(sides + 1, [&](Index k) { return (from + k) % size; });
    if (edge_exists(from, to) || folds_back(notch, rim.points, normals)) return std::nullopt;
    Spanner(rim, normals, edge_exists).span(notch, cover.triangles);
  }
  return cover;
}

Cover cover_between(const Rim& a, const Rim& b) {
  Cover cover{a.points, {}, {}, true};
  cover.points.append_range(b.points);
  const Index m = count(a.points);
  const Index n = count(b.points);
  const auto start = static_cast<Index>(
      std::ranges::min_element(b.points, {},
                               [&](const Vec3& p) { return (p - a.points[0]).norm(); }) -
      b.points.begin());
  const auto on_b = [&](Index j) { return m + (start + n - j % n) % n; };
  const auto span = [&](Index i, Index j) {
    return (cover.points[i % m] - cover.points[on_b(j)]).norm();
  };
  for (Index i = 0, j = 0; i < m || j < n;) {
    if (j == n || (i < m && span(i + 1, j) <= span(i, j + 1))) {
      cover.triangles.push_back({i, (i + 1) % m, on_b(j)});
      ++i;
    } else {
      cover.triangles.push_back({on_b(j + 1), on_b(j), i % m});
      ++j;
    }
  }
  return cover;
}

Cover cover_in_space(const Rim& rim, std::span<const Vec3> normals, const EdgeExists& edge_exists) {
  Cover cover{rim.points, {}};
  Spanner(rim, normals, edge_exists)
      .span(tabulate<Index>(count(rim.points), std::identity{}), cover.triangles);
  // The cuts into pieces know nothing of bays, and one that passes outside the rim makes a fold.
  if (rim.points.size() > longest_piece && has_back_in(rim.view(), cover))
    if (std::optional<Cover> unfolded = cover_as_polygon(rim, edge_exists);
        unfolded && unfolded->area() < cover.area())
      return std::move(*unfolded);
  return cover;
}

}  // namespace hem
