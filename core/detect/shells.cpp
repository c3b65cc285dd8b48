#include "hem/core/detect/shells.h"

#include <numbers>
#include <optional>

#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// With this share of its area in dissent, a shell's winding says nothing about what was meant.
constexpr double aimless_dissent = 0.25;

using Extent = Stitching::Shell;

/// Tells what surrounds a shell, by the mean number of faces that rays leave through. That
/// estimates the generalised winding number (Jacobson et al. 2013), so holes do little harm.
class Surroundings {
 public:
  Surroundings(const Soup& soup, const Stitching& stitching,
               const std::vector<std::uint8_t>& is_open)
      : soup_(soup),
        stitching_(stitching),
        triangles_(collect<Triangle>(soup.faces.size(),
                                     [&](Index face, std::vector<Triangle>& out) {
                                       if (is_finite(soup.area_vector(face)))
                                         append_corner_triangles(soup, face, out);
                                     })),
        of_shell_(group_by(count(triangles_), stitching.shells.size(),
                           [&](Index t) { return shell_of(t); })),
        // Closed shells give the same count along any ray, so a second is only for their cracks.
        groups_{group(2, [&](Index t) { return is_open[shell_of(t)] == 0; }),
                group(16, [&](Index t) { return is_open[shell_of(t)] != 0; })},
        ray_length_(2 * bounds(soup).diagonal().norm()) {}

  /// Whether a shell lies wholly within the others, when the crossings of each count
  /// `weight(shell)`.
  bool encloses(Index shell, const Extent& extent, const auto& weight) const {
    double total = 0;
    const std::vector<Index> probes = probe_triangles(shell);
    for (const Index t : probes) {
      // Just inside the shell, so that a face which lies on the shell is met on one side only.
      const double step =
          std::copysign(1e-3 * extent.volume / extent.area, -extent.volume * sign(t));
      const Vec3 from = centre(t) + step * normal(t).normalized();
      const auto of_others = [&](Index s) { return s == shell ? 0 : weight(s); };
      const double winding =
          mean_crossings(groups_[0], from, of_others) + mean_crossings(groups_[1], from, of_others);
      if (winding < 0.5) return false;
      total += std::min(winding, 1.0);
    }
    return total > 0.85 * static_cast<double>(probes.size());
  }

 private:
  struct Group {
    int rays;
    std::vector<Index> triangles;
    Bvh tree;
  };

  Group group(int rays, const auto& holds) const {
    const std::vector<Index> own = indices_where(count(triangles_), holds);
    return {rays, own, Bvh(count(own), [&](Index i) {
              return Box(point(own[i], 0)).extend(point(own[i], 1)).extend(point(own[i], 2));
            })};
  }

  const Vec3& point(Index t, int k) const { return soup_.corner_position(triangles_[t][k]); }
  Vec3 centre(Index t) const { return (point(t, 0) + point(t, 1) + point(t, 2)) / 3; }
  Vec3 normal(Index t) const {
    return (point(t, 1) - point(t, 0)).cross(point(t, 2) - point(t, 0));
  }
  Index face_of(Index t) const { return soup_.faces.face_of(triangles_[t][0]); }
  Index shell_of(Index t) const { return stitching_.shells.class_of[face_of(t)]; }
  int sign(Index t) const { return stitching_.against_shell[face_of(t)] != 0 ? -1 : 1; }

  /// The largest triangle, and the outermost each way: those most likely to stick out.
  std::vector<Index> probe_triangles(Index shell) const {
    const std::span<const Index> all = of_shell_[shell];
    std::vector<Index> probes{std::ranges::max(all, {}, [&](Index t) { return normal(t).norm(); })};
    for (int axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax(all, {}, [&](Index t) { return centre(t)[axis]; });
      probes.insert(probes.end(), {low, high});
    }
    return probes;
  }

  double mean_crossings(const Group& group, const Vec3& from, const auto& weight) const {
    const int rays = group.triangles.empty() ? 1 : group.rays;
    int total = 0;
    for (int i = 0; i < rays; ++i) {  // a Fibonacci lattice, turned off the axes
      const double z = 1 - (2 * i + 0.93) / rays;
      const double turn = 0.37 + 2 * std::numbers::pi * std::numbers::phi * i;
      const double radius = std::sqrt(1 - z * z);
      const Vec3 ray = ray_length_ * Vec3(radius * std::cos(turn), radius * std::sin(turn), z);
      group.tree.search_segment(from, ray, 0, [&](Index item) {
        const Index t = group.triangles[item];
        if (const int way = crossing(t, from, ray)) total += way * sign(t) * weight(shell_of(t));
      });
    }
    return static_cast<double>(total) / rays;
  }

  /// 1 if the ray leaves through the triangle's front, -1 if it enters there, 0 if it misses.
  int crossing(Index t, const Vec3& from, const Vec3& ray) const {
    const Vec3 a = point(t, 0) - from;
    const Vec3 b = point(t, 1) - from;
    const Vec3 c = point(t, 2) - from;
    const Eigen::Array4d sides(ray.dot(a.cross(b)), ray.dot(b.cross(c)), ray.dot(c.cross(a)),
                               a.dot(normal(t)));
    return (sides > 0).all() ? 1 : (sides < 0).all() ? -1 : 0;
  }

  const Soup& soup_;
  const Stitching& stitching_;
  std::vector<Triangle> triangles_;
  Lists of_shell_;
  std::array<Group, 2> groups_;
  double ray_length_;
};

struct Bounds {
  Box box;
  void operator+=(const Bounds& other) { box.extend(other.box); }
};

std::vector<Bounds> shell_bounds(const Soup& soup, const Partition& shells) {
  return class_totals<Bounds>(shells, [&](Index face, Bounds& total) {
    for (const Index vertex : soup.faces[face]) total.box.extend(soup.positions[vertex]);
  });
}

}  // namespace

Facing find_facing(const Survey& survey, const Stitching& stitching) {
  const Soup& soup = survey.soup;
  const Partition& shells = stitching.shells;
  const std::vector<Extent>& extents = stitching.measures;
  std::vector<std::uint8_t> is_open(shells.size());
  for (const Index side : stitching.border) is_open[shells.class_of[soup.faces.face_of(side)]] = 1;

  // Outer shells are settled first. One that is flat but for rounding has no inside.
  std::vector<Index> closed = indices_where(shells.size(), [&](Index s) {
    return is_open[s] == 0 && !survey.is_malformed(shells.leaders[s]) &&
           std::abs(extents[s].volume) > extents[s].area * survey.tolerance.noise / 2;
  });
  std::ranges::stable_sort(closed, {}, [&](Index s) { return -std::abs(extents[s].volume); });

  Facing facing;
  std::vector<std::uint8_t> turned(shells.size());
  std::vector<Bounds> boxes;
  Box inverted;  // around the shells that were cleanly inside out
  std::optional<Surroundings> surroundings;
  const auto is_enclosed = [&](Index shell, const auto& weight) {
    if (shells.size() == 1) return false;
    if (!surroundings) surroundings.emplace(soup, stitching, is_open);
    return surroundings->encloses(shell, extents[shell], weight);
  };
  const auto as_settled = [&](Index s) { return turned[s] != 0 ? -1 : 1; };
  const auto as_inverted = [&](Index s) { return extents[s].dissent == 0 ? -1 : 0; };
  for (const Index shell : closed) {
    const bool inward = extents[shell].volume < 0;
    // A model that is inside out as a whole has cavities that face outward.
    const bool is_cavity = inward || extents[shell].dissent > aimless_dissent
                               ? is_enclosed(shell, as_settled)
                               : !boxes.empty() && inverted.contains(boxes[shell].box) &&
                                     is_enclosed(shell, as_inverted) &&
                                     is_enclosed(shell, as_settled);
    facing.cavities += is_cavity ? 1 : 0;
    turned[shell] = inward != is_cavity ? 1 : 0;
    if (!inward || is_cavity || extents[shell].dissent > 0) continue;
    if (boxes.empty()) boxes = shell_bounds(soup, shells);
    inverted.extend(boxes[shell].box);
  }

  facing.reversed = indices_where(soup.faces.size(), [&](Index face) {
    return stitching.against_shell[face] != turned[shells.class_of[face]];
  });
  const auto is_inside_out = [&](Index s) { return turned[s] != 0 && extents[s].dissent == 0; };
  facing.inside_out_shells = indices_where(shells.size(), is_inside_out);
  facing.flipped_faces =
      filter(facing.reversed, [&](Index face) { return !is_inside_out(shells.class_of[face]); });
  return facing;
}

}  // namespace hem
