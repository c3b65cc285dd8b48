#include "hem/core/geometry/exact_point.h"

#include "hem/core/geometry/exact.h"

namespace hem {

struct ExactPoint::Fraction {
  ExactVec top;
  Exact bottom;  // positive
};

namespace {

/// The points x with normal . x = offset.
struct Equation {
  explicit Equation(const Plane& plane)
      : normal(plane.axis < 0 ? exact_normal(plane.a, plane.b, plane.c)
                              : (ExactVec::of(plane.b) - ExactVec::of(plane.a))
                                    .cross(ExactVec::of(Vec3::Unit(plane.axis)))),
        offset(normal.dot(ExactVec::of(plane.a))) {}

  ExactVec normal;
  Exact offset;
};

/// The way from one point to another in a view, as x / scale and y / scale, less a positive factor
/// that only depends on the first.
struct Step {
  Step(View view, const ExactPoint::Fraction& from, const ExactPoint& end) {
    const auto to = end.fraction();
    x = to->top[view.x] * from.bottom - from.top[view.x] * to->bottom;
    y = to->top[view.y] * from.bottom - from.top[view.y] * to->bottom;
    scale = to->bottom;
  }

  Exact cross(const Step& other) const { return x * other.y - y * other.x; }
  Exact squared() const { return x * x + y * y; }

  Exact x, y, scale;
};

/// Over twice what the difference of two of these points' rounded coordinates may be off by.
template <class... Points>
double slack_of(const Points&... points) {
  return 0x1p-50 * std::max({points.rounded().cwiseAbs().maxCoeff()..., 1e-70});
}

}  // namespace

ExactPoint::ExactPoint(Fraction fraction) {
  if (fraction.bottom.sign() < 0) fraction = {fraction.top * -1.0, -fraction.bottom};
  bool is_exact = true;
  for (int axis = 0; axis < 3; ++axis)
    rounded_[axis] = quotient(fraction.top[axis], fraction.bottom, is_exact);
  if (!is_exact) fraction_ = std::make_shared<const Fraction>(std::move(fraction));
}

std::shared_ptr<const ExactPoint::Fraction> ExactPoint::fraction() const {
  return fraction_ ? fraction_
                   : std::make_shared<const Fraction>(Fraction{ExactVec::of(rounded_), 1});
}

ExactPoint ExactPoint::meet(const Vec3& a, const Vec3& b, const Plane& plane) {
  const Equation equation(plane);
  const ExactVec from = ExactVec::of(a);
  const ExactVec to = ExactVec::of(b);
  const Exact above = equation.normal.dot(from) - equation.offset;
  const Exact below = equation.offset - equation.normal.dot(to);
  return ExactPoint(Fraction{from * below + to * above, above + below});
}

ExactPoint ExactPoint::meet(const Plane& p, const Plane& q, const Plane& r) {
  const Equation a(p);
  const Equation b(q);
  const Equation c(r);
  const ExactVec along = b.normal.cross(c.normal);
  return ExactPoint(
      Fraction{along * a.offset + a.normal.cross(b.normal * c.offset - c.normal * b.offset),
               a.normal.dot(along)});
}

ExactPoint ExactPoint::centroid(const ExactPoint& a, const ExactPoint& b, const ExactPoint& c) {
  Fraction total = *a.fraction();
  for (const auto& term : {b.fraction(), c.fraction()})
    total = {total.top * term->bottom + term->top * total.bottom, total.bottom * term->bottom};
  return ExactPoint(Fraction{total.top, total.bottom * 3.0});
}

std::strong_ordering ExactPoint::operator<=>(const ExactPoint& other) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (rounded_[axis] != other.rounded_[axis])
      return (rounded_[axis] < other.rounded_[axis] ? -1 : 1) <=> 0;
    if (fraction_ == other.fraction_) continue;
    const auto a = fraction();
    const auto b = other.fraction();
    if (const int sign = (a->top[axis] * b->bottom - b->top[axis] * a->bottom).sign())
      return sign <=> 0;
  }
  return std::strong_ordering::equal;
}

int orientation(View view, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c) {
  if (a.is_rounded() && b.is_rounded() && c.is_rounded())
    return view.orientation(a.rounded(), b.rounded(), c.rounded());
  const Vec2 u = view(b.rounded()) - view(a.rounded());
  const Vec2 v = view(c.rounded()) - view(a.rounded());
  const double slack = slack_of(a, b, c);
  const double error = 2 * slack * (u.lpNorm<1>() + v.lpNorm<1>() + slack);
  if (const int sign = certain_sign(u.x() * v.y() - u.y() * v.x(), error)) return sign;
  const auto from = a.fraction();
  return Step(view, *from, b).cross(Step(view, *from, c)).sign();
}

int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const ExactPoint& p) {
  if (p.is_rounded()) return orientation(a, b, c, p.rounded());
  const Vec3 w = p.rounded() - a;
  const double error =
      (b - a).lpNorm<1>() * (c - a).lpNorm<1>() * (slack_of(p) + 0x1p-49 * w.lpNorm<1>());
  if (const int sign = certain_sign((b - a).cross(c - a).dot(w), error)) return sign;
  const auto exact = p.fraction();
  return exact_normal(a, b, c).dot(exact->top - ExactVec::of(a) * exact->bottom).sign();
}

int in_circle(View view, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c,
              const ExactPoint& p) {
  const double slack = slack_of(a, b, c, p);
  const std::array<Vec2, 3> steps{view(a.rounded() - p.rounded()), view(b.rounded() - p.rounded()),
                                  view(c.rounded() - p.rounded())};
  double value = 0;
  double error = 0;
  const bool are_rounded = a.is_rounded() && b.is_rounded() && c.is_rounded() && p.is_rounded();
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2& u = steps[(i + 1) % 3];
    const Vec2& v = steps[(i + 2) % 3];
    value += steps[i].squaredNorm() * (u.x() * v.y() - u.y() * v.x());
    if (are_rounded) {  // then only the arithmetic errs; the small terms are for underflow
      error += 0x1p-49 * (steps[i].squaredNorm() + 1e-290) *
               (std::abs(u.x() * v.y()) + std::abs(u.y() * v.x()) + 1e-290);
      continue;
    }
    const double size = steps[i].lpNorm<1>() + 2 * slack;
    const double u_size = u.lpNorm<1>() + 2 * slack;
    const double v_size = v.lpNorm<1>() + 2 * slack;
    error += 8 * slack * size * (size * (u_size + v_size) + 2 * u_size * v_size);
  }
  if (const int sign = certain_sign(value, error)) return sign;

  const auto from = p.fraction();
  const Step u(view, *from, a);
  const Step v(view, *from, b);
  const Step w(view, *from, c);
  return (u.squared() * v.cross(w) * (v.scale * w.scale) +
          v.squared() * w.cross(u) * (w.scale * u.scale) +
          w.squared() * u.cross(v) * (u.scale * v.scale))
      .sign();
}

}  // namespace hem
