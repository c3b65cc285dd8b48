#pragma once

// How two triangles meet, exactly. Both must be finite.

#include <vector>

#include "hem/core/geometry/exact_point.h"
#include "hem/core/geometry/polygon.h"

namespace hem {

using Corners = std::array<Vec3, 3>;

inline Corners corners_of(std::span<const Vec3> points, const Triangle& t) {
  return {points[t[0]], points[t[1]], points[t[2]]};
}

/// The triangle, turned to start at one of its vertices.
inline Triangle starting_at(Triangle t, Index vertex) {
  std::ranges::rotate(t, std::ranges::find(t, vertex));
  return t;
}

inline Box box_of(std::span<const Vec3> points, const Triangle& t) {
  return {points[t[0]].cwiseMin(points[t[1]]).cwiseMin(points[t[2]]),
          points[t[0]].cwiseMax(points[t[1]]).cwiseMax(points[t[2]])};
}

/// Whether two triangles have a point in common, other than a vertex or edge that they share.
/// One without area crosses nothing.
bool triangles_cross(std::span<const Vec3> points, const Triangle& s, const Triangle& t);

/// A triangle as a screen for its neighbours. Nearly all of those lie beyond one of its edges when
/// seen from the front, which doubles can show even where the two are in one plane.
class Screen {
 public:
  Screen(std::span<const Vec3> points, const Triangle& t) : points_(points), triangle_(t) {
    view_ = View::facing((points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]));
    for (std::size_t k = 0; k < 3; ++k) corners_[k] = view_(points[t[k]]);
    is_usable_ = quick_orientation(corners_[0], corners_[1], corners_[2]) > 0;
  }

  /// True only if `other` does not cross this one.
  bool clears(const Triangle& other) const {
    unsigned edges = is_usable_ ? 7 : 0;
    for (const Index v : other) {
      const Vec2 p = view_(points_[v]);
      unsigned beyond = (v == triangle_[0] ? 5U : 0) | (v == triangle_[1] ? 3U : 0) |
                        (v == triangle_[2] ? 6U : 0);
      for (std::size_t k = 0; k < 3; ++k)
        beyond |=
            static_cast<unsigned>(quick_orientation(corners_[k], corners_[(k + 1) % 3], p) < 0)
            << k;
      edges &= beyond;
    }
    return edges != 0;
  }

  /// True only if the triangle does not touch the box.
  bool clears(const Box& box) const {
    for (std::size_t k = 0; k < 3 && is_usable_; ++k) {
      const Vec2& a = corners_[k];
      const Vec2& b = corners_[(k + 1) % 3];
      const Vec2 innermost((b.y() > a.y() ? box.min() : box.max())[view_.x],
                           (b.x() > a.x() ? box.max() : box.min())[view_.y]);
      if (quick_orientation(a, b, innermost) < 0) return true;
    }
    return false;
  }

 private:
  std::span<const Vec3> points_;
  Triangle triangle_;
  View view_{};
  std::array<Vec2, 3> corners_;
  bool is_usable_;
};

/// A segment or a single point in a triangle, and another plane that holds it.
struct Cut {
  ExactPoint from, to;
  Plane plane;
};

/// What each of two triangles with some area must be cut along to meet the other only in edges and
/// vertices.
std::array<std::vector<Cut>, 2> cuts_between(const Corners& s, const Corners& t);

}  // namespace hem
