#include "hem/core/geometry/triangle_pair.h"

#include <algorithm>

namespace hem {
namespace {

using Signs = std::array<int, 3>;

constexpr std::size_t after(std::size_t k) { return k == 2 ? 0 : k + 1; }

/// Which side of `of` each corner of `t` is on.
Signs sides_of(const Corners& of, const Corners& t) {
  return {orientation(of[0], of[1], of[2], t[0]), orientation(of[0], of[1], of[2], t[1]),
          orientation(of[0], of[1], of[2], t[2])};
}

/// Whether a triangle holds a point of its plane. `view` shows it counter-clockwise.
bool holds(View view, const Corners& t, const Vec3& p) {
  return view.orientation(t[0], t[1], p) >= 0 && view.orientation(t[1], t[2], p) >= 0 &&
         view.orientation(t[2], t[0], p) >= 0;
}

/// Whether the line from `front`, through a triangle's plane, to `back` passes through it.
bool pierces(const Vec3& front, const Vec3& back, const Corners& t) {
  return orientation(back, front, t[0], t[1]) >= 0 && orientation(back, front, t[1], t[2]) >= 0 &&
         orientation(back, front, t[2], t[0]) >= 0;
}

/// Whether edge k of `s`, whose corners are on these sides of `t`, has a point in `t`.
bool edge_meets(const Corners& s, const Signs& sides, std::size_t k, const Corners& t) {
  const Vec3& a = s[k];
  const Vec3& b = s[after(k)];
  if (sides[k] != sides[after(k)])
    return sides[k] > sides[after(k)] ? pierces(a, b, t) : pierces(b, a, t);
  if (sides[k] != 0) return false;
  const View view = front_view(t[0], t[1], t[2]);
  int total = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    if (view.orientation(t[i], t[after(i)], a) < 0 && view.orientation(t[i], t[after(i)], b) < 0)
      return false;
    total += view.orientation(a, b, t[i]);
  }
  return std::abs(total) < 3;
}

/// The part of the segment from a to b that lies in a triangle of the same plane, if any.
void clip_to(const Corners& t, const Vec3& a, const Vec3& b, std::vector<Cut>& cuts) {
  const View view = front_view(t[0], t[1], t[2]);
  const Plane wall{a, b, a, view.axis()};
  std::vector<ExactPoint> ends;
  for (const Vec3& end : {a, b})
    if (holds(view, t, end)) ends.emplace_back(end);
  const Signs sides{view.orientation(a, b, t[0]), view.orientation(a, b, t[1]),
                    view.orientation(a, b, t[2])};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& next = t[after(i)];
    if (sides[i] == 0 && Box(a).extend(b).contains(t[i])) ends.emplace_back(t[i]);
    if (sides[i] * sides[after(i)] < 0 &&
        view.orientation(t[i], next, a) * view.orientation(t[i], next, b) < 0)
      ends.push_back(ExactPoint::meet(t[i], next, wall));
  }
  if (ends.empty()) return;
  const auto [from, to] = std::ranges::minmax(ends);
  cuts.push_back({from, to, wall});
}

/// Appends the points at which the outline of `s`, with its corners on these sides, meets `t`.
void add_piercings(const Corners& s, const Signs& sides, const Corners& t,
                   std::vector<ExactPoint>& points) {
  for (std::size_t k = 0; k < 3; ++k) {
    if (sides[k] == 0 && holds(front_view(t[0], t[1], t[2]), t, s[k])) points.emplace_back(s[k]);
    if (sides[k] * sides[after(k)] < 0 && edge_meets(s, sides, k, t))
      points.push_back(ExactPoint::meet(s[k], s[after(k)], {t[0], t[1], t[2]}));
  }
}

}  // namespace

bool triangles_cross(std::span<const Vec3> points, const Triangle& s, const Triangle& t) {
  const auto lone_corner = [](const Triangle& of, const Triangle& other, bool is_shared) {
    return static_cast<std::size_t>(
        std::ranges::find(of, is_shared, [&](Index v) { return std::ranges::contains(other, v); }) -
        of.begin());
  };
  const auto shared =
      std::ranges::count_if(s, [&](Index v) { return std::ranges::contains(t, v); });
  const Corners a = corners_of(points, s);
  const Corners b = corners_of(points, t);
  const auto has_flat = [&] { return std::apply(collinear, a) || std::apply(collinear, b); };
  if (shared >= 2 && has_flat()) return false;
  if (shared == 3) return true;
  if (shared == 2) {  // only if they are folded flat on to each other
    const std::size_t k = after(lone_corner(s, t, false));
    const Vec3& tip = b[lone_corner(t, s, false)];
    return front_view(a[0], a[1], a[2]).orientation(a[k], a[after(k)], tip) > 0 &&
           orientation(a[0], a[1], a[2], tip) == 0;
  }

  const auto is_clear = [&](const Signs& sides) {
    return std::abs(sides[0] + sides[1] + sides[2]) == 3 - shared;
  };
  const Signs b_sides = sides_of(a, b);
  if (is_clear(b_sides)) return false;
  const Signs a_sides = b_sides == Signs{} ? b_sides : sides_of(b, a);
  if (is_clear(a_sides) || has_flat()) return false;
  if (shared == 1)
    return edge_meets(a, a_sides, after(lone_corner(s, t, true)), b) ||
           edge_meets(b, b_sides, after(lone_corner(t, s, true)), a);
  for (std::size_t k = 0; k < 3; ++k)
    if (edge_meets(a, a_sides, k, b) || edge_meets(b, b_sides, k, a)) return true;
  return false;
}

std::array<std::vector<Cut>, 2> cuts_between(const Corners& s, const Corners& t) {
  std::array<std::vector<Cut>, 2> cuts;
  const Signs t_sides = sides_of(s, t);
  if (t_sides == Signs{}) {
    for (std::size_t k = 0; k < 3; ++k) {
      clip_to(s, t[k], t[after(k)], cuts[0]);
      clip_to(t, s[k], s[after(k)], cuts[1]);
    }
    return cuts;
  }
  std::vector<ExactPoint> ends;
  add_piercings(t, t_sides, s, ends);
  add_piercings(s, sides_of(t, s), t, ends);
  if (ends.empty()) return cuts;
  const auto [from, to] = std::ranges::minmax(ends);
  cuts[0].push_back({from, to, {t[0], t[1], t[2]}});
  cuts[1].push_back({from, to, {s[0], s[1], s[2]}});
  return cuts;
}

}  // namespace hem
