#include "hem/core/geometry/winding.h"

// Each probe is moved by (e, e^2, e^3) for a vanishing e, which takes it off all planes and edges
// (Edelsbrunner and Mücke 1990, "Simulation of Simplicity"), and sends a ray along x.

#include "hem/core/base/lists.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/triangle_pair.h"

namespace hem {
namespace {

/// 1 if the probe's ray leaves through the triangle's front, -1 if it enters there, 0 if it misses.
int ray_crossing(const Corners& t, const ExactPoint& probe) {
  const View view = View::along(0);
  int facing = 0;
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3& a = t[k];
    const Vec3& b = t[(k + 1) % 3];
    if (view(a) == view(b)) return 0;
    int sign = orientation(view, ExactPoint(a), ExactPoint(b), probe);
    if (sign == 0) sign = (a.z() != b.z() ? a.z() > b.z() : b.y() > a.y()) ? 1 : -1;
    if (sign == -facing) return 0;
    facing = sign;
  }
  return orientation(t[0], t[1], t[2], probe) == -facing ? facing : 0;
}

}  // namespace

int probe_side(const Vec3& a, const Vec3& b, const Vec3& c) {
  int side = 0;
  for (int axis = 0; axis < 3 && side == 0; ++axis) side = View::along(axis).orientation(a, b, c);
  return side;
}

std::vector<Box> shell_boxes(std::span<const Vec3> points, std::span<const Triangle> triangles,
                             const Partition& shells) {
  struct Extent : Box {
    void operator+=(const Box& other) { extend(other); }
  };
  const auto extents = class_totals<Extent>(
      shells, [&](Index t, Extent& total) { total += box_of(points, triangles[t]); });
  return {std::from_range, extents};
}

std::vector<std::vector<Winding>> find_windings(std::span<const Vec3> points,
                                                std::span<const Triangle> triangles,
                                                const Partition& shells,
                                                std::span<const ExactPoint> probes) {
  struct Hit {
    Index probe;
    Winding winding;
  };
  // There are far fewer probes than triangles, so the triangles look for them: only within their
  // shell's box, since it winds around nothing else.
  const std::vector<Box> boxes = shell_boxes(points, triangles, shells);
  const Bvh tree(count(probes), [&](Index p) { return Box(probes[p].rounded()); });
  // The box of a small shell mostly holds one probe at most, which saves its triangles the search.
  struct Held {
    Index size = 0, probe = none;
  };
  const auto held = tabulate<Held>(count(boxes), [&](Index shell) {
    Held found;
    tree.search([&](const Box& box) { return found.size < 2 && touch(box, boxes[shell]); },
                [&](Index p) {
                  if (boxes[shell].contains(probes[p].rounded())) found = {found.size + 1, p};
                });
    return found;
  });
  const std::vector<Hit> hits = collect<Hit>(count(triangles), [&](Index t, std::vector<Hit>& out) {
    const Index shell = shells.class_of[t];
    Box shadow = box_of(points, triangles[t]);
    if (shadow.sizes().tail<2>().minCoeff() == 0) return;  // rays run along it, never through
    shadow.min().x() = boxes[shell].min().x();
    const auto aim = [&](Index p) {
      if (!shadow.contains(probes[p].rounded())) return;
      if (const int turns = ray_crossing(corners_of(points, triangles[t]), probes[p]))
        out.push_back({p, {shell, turns}});
    };
    if (held[shell].size == 1) aim(held[shell].probe);
    if (held[shell].size > 1) tree.search_box(shadow, aim);
  });

  const Lists hits_of =
      group_by(count(hits), count(probes), [&](Index i) { return hits[i].probe; });
  return tabulate<std::vector<Winding>>(count(probes), [&](Index p) {
    std::vector<Winding> all;
    for (const Index i : hits_of[p]) all.push_back(hits[i].winding);
    std::ranges::sort(all, {}, &Winding::shell);
    std::vector<Winding> totals;
    for_each_run(all, &Winding::shell, [&](std::span<Winding> run) {
      int turns = 0;
      for (const Winding& hit : run) turns += hit.turns;
      if (turns != 0) totals.push_back({run[0].shell, turns});
    });
    return totals;
  });
}

}  // namespace hem
