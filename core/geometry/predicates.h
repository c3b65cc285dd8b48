#pragma once

// Exact predicates on finite doubles: a floating-point filter (Shewchuk 1997, "Adaptive Precision
// Floating-Point Arithmetic and Fast Robust Geometric Predicates") over big integers.

#include <limits>

#include "hem/core/geometry/vec.h"

namespace hem {

/// The sign of `value` if an error of this size cannot have changed it, else 0.
inline int certain_sign(double value, double error) {
  error += std::numeric_limits<double>::min();  // for underflow
  return static_cast<int>(value > error) - static_cast<int>(value < -error);
}

/// `orientation`, if doubles are enough to tell that it is not 0; else 0.
inline int quick_orientation(const Vec2& a, const Vec2& b, const Vec2& c) {
  const double left = (b.x() - a.x()) * (c.y() - a.y());
  const double right = (b.y() - a.y()) * (c.x() - a.x());
  return certain_sign(left - right, 0x1p-51 * (std::abs(left) + std::abs(right)));
}

/// 1 if a, b, c turn counter-clockwise, -1 if clockwise, 0 if they lie on a line.
int orientation(const Vec2& a, const Vec2& b, const Vec2& c);

/// 1 if `p` is in front of the triangle a, b, c, -1 if it is behind, 0 if it lies in that plane.
int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& p);

bool collinear(const Vec3& a, const Vec3& b, const Vec3& c);

/// Space seen along one axis.
struct View {
  int x, y;

  /// From the positive end of an axis.
  static View along(int axis) { return {(axis + 1) % 3, (axis + 2) % 3}; }
  /// Along the axis that is nearest to a normal, from the side that it points to.
  static View facing(const Vec3& normal) {
    int axis = 0;
    normal.cwiseAbs().maxCoeff(&axis);
    return normal[axis] < 0 ? along(axis).mirrored() : along(axis);
  }
  int axis() const { return 3 - x - y; }
  View mirrored() const { return {y, x}; }
  Vec2 operator()(const Vec3& p) const { return {p[x], p[y]}; }

  int orientation(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return hem::orientation((*this)(a), (*this)(b), (*this)(c));
  }
};

/// The view in which a triangle with some area is largest, and counter-clockwise. All triangles in
/// one plane get the same axis.
View front_view(const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace hem
