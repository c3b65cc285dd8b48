#include "hem/core/geometry/predicates.h"

#include "hem/core/geometry/exact.h"

namespace hem {
namespace {

/// The terms of a cross product added instead of subtracted, which bounds its rounding error.
Vec3 cross_size(const Vec3& u, const Vec3& v) {
  return {std::abs(u.y() * v.z()) + std::abs(u.z() * v.y()),
          std::abs(u.z() * v.x()) + std::abs(u.x() * v.z()),
          std::abs(u.x() * v.y()) + std::abs(u.y() * v.x())};
}

/// The sign of the volume that three differences of points span, if doubles can tell; else 0.
inline int quick_volume_sign(const Vec3& u, const Vec3& v, const Vec3& w) {
  const Vec3 size = cross_size(u, v).array() + 1e-290;  // for products that underflow
  return certain_sign(u.cross(v).dot(w), 0x1p-50 * size.dot(w.cwiseAbs()));
}

/// Whether `a - b` needs no rounding: the tail of Knuth's two-sum is 0.
bool subtracts_exactly(const Vec2& a, const Vec2& b) {
  const Vec2 difference = a - b;
  const Vec2 taken = a - difference;
  return (a - (difference + taken)) + (taken - b) == Vec2::Zero();
}

/// As the sides of an extruded wall do, which therefore lie in one plane.
bool run_along_one_axis(const Vec3& u, const Vec3& v) {
  return ((u.array() == 0) && (v.array() == 0)).count() >= 2;
}

int order_of(double a, double b) { return static_cast<int>(a > b) - static_cast<int>(a < b); }

}  // namespace

int orientation(const Vec2& a, const Vec2& b, const Vec2& c) {
  if (const int sign = quick_orientation(a, b, c)) return sign;
  if (((b.x() == a.x() || c.y() == a.y()) && (b.y() == a.y() || c.x() == a.x())) || b == c)
    return 0;
  // Points on a grid often line up. Rounding keeps the order of two products, and a fused
  // multiply-add gives what it took off.
  if (subtracts_exactly(b, a) && subtracts_exactly(c, a)) {
    const Vec2 u = b - a;
    const Vec2 v = c - a;
    const double left = u.x() * v.y();
    const double right = u.y() * v.x();
    if (left != right) return order_of(left, right);
    if (std::abs(left) > 0x1p-900 && std::isfinite(left))
      return order_of(std::fma(u.x(), v.y(), -left), std::fma(u.y(), v.x(), -right));
  }
  const Exact x = a.x();
  const Exact y = a.y();
  return ((b.x() - x) * (c.y() - y) - (b.y() - y) * (c.x() - x)).sign();
}

int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& p) {
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const Vec3 w = p - a;
  if (const int sign = quick_volume_sign(u, v, w)) return sign;
  if (((u.array() == 0) && (v.array() == 0) && (w.array() == 0)).any()) return 0;
  if (p == a || p == b || p == c || a == b || a == c || b == c) return 0;
  if (run_along_one_axis(u, p - c) || run_along_one_axis(v, p - b) || run_along_one_axis(w, c - b))
    return 0;
  // If `a` is the far tip of a sliver, the differences from another point lose much less.
  if (const int sign = quick_volume_sign(b - p, c - p, a - p)) return -sign;
  return exact_normal(a, b, c).dot(ExactVec::of(p) - ExactVec::of(a)).sign();
}

bool collinear(const Vec3& a, const Vec3& b, const Vec3& c) {
  for (const View view : {View::along(0), View::along(1), View::along(2)})
    if (quick_orientation(view(a), view(b), view(c)) != 0) return false;
  for (const View view : {View::along(0), View::along(1), View::along(2)})
    if (view.orientation(a, b, c) != 0) return false;
  return true;
}

View front_view(const Vec3& a, const Vec3& b, const Vec3& c) {
  const auto facing = [](int axis, int sign) {
    return sign > 0 ? View::along(axis) : View::along(axis).mirrored();
  };
  const Vec3 rough = (b - a).cross(c - a);
  int axis = 0;
  const double lead =
      rough.cwiseAbs().maxCoeff(&axis) - View::along(axis)(rough).cwiseAbs().maxCoeff();
  if (certain_sign(lead, 0x1p-50 * cross_size(b - a, c - a).sum()) > 0)
    return facing(axis, rough[axis] > 0 ? 1 : -1);

  const ExactVec normal = exact_normal(a, b, c);
  axis = 0;
  for (const int other : {1, 2})
    if ((normal[other] * normal[other] - normal[axis] * normal[axis]).sign() > 0) axis = other;
  return facing(axis, normal[axis].sign());
}

}  // namespace hem
