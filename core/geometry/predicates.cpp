#include "hem/core/geometry/predicates.h"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <limits>

namespace hem {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double underflow = std::numeric_limits<double>::min();

/// The values as integers, all scaled by the same power of two.
template <std::size_t N>
std::array<Integer, N> to_integers(const std::array<double, N>& values) {
  constexpr int digits = std::numeric_limits<double>::digits;
  std::array<Integer, N> integers;
  std::array<int, N> exponents{};
  int lowest = std::numeric_limits<int>::max();
  for (std::size_t i = 0; i < N; ++i) {
    integers[i] = std::llround(std::ldexp(std::frexp(values[i], &exponents[i]), digits));
    if (values[i] != 0) lowest = std::min(lowest, exponents[i]);
  }
  for (std::size_t i = 0; i < N; ++i)
    if (values[i] != 0) integers[i] <<= exponents[i] - lowest;
  return integers;
}

/// The sign of `left - right` if rounding cannot have changed it, else 0.
int certain_sign(double left, double right) {
  const double error = 2 * epsilon * (std::abs(left) + std::abs(right)) + underflow;
  return static_cast<int>(left - right > error) - static_cast<int>(right - left > error);
}

}  // namespace

int orientation(const Vec2& a, const Vec2& b, const Vec2& c) {
  const Vec2 u = b - a;
  const Vec2 v = c - a;
  if (const int sign = certain_sign(u.x() * v.y(), u.y() * v.x())) return sign;
  if (((u.x() == 0 || v.y() == 0) && (u.y() == 0 || v.x() == 0)) || b == c) return 0;
  const auto [ax, ay, bx, by, cx, cy] = to_integers<6>({a.x(), a.y(), b.x(), b.y(), c.x(), c.y()});
  return ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)).sign();
}

bool collinear(const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr std::array<std::pair<int, int>, 3> planes{{{0, 1}, {1, 2}, {2, 0}}};
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  for (const auto& [x, y] : planes)
    if (certain_sign(u[x] * v[y], u[y] * v[x]) != 0) return false;
  for (const auto& [x, y] : planes)
    if (orientation({a[x], a[y]}, {b[x], b[y]}, {c[x], c[y]}) != 0) return false;
  return true;
}

}  // namespace hem
