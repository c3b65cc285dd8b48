#pragma once

// Points where lines and planes meet, held exactly, and exact predicates on them.

#include <memory>

#include "hem/core/geometry/predicates.h"

namespace hem {

/// The plane through three points or, given an axis, the one through two that runs along it.
struct Plane {
  Vec3 a, b, c;
  int axis = -1;
};

/// A point with rational coordinates. Copies are cheap.
class ExactPoint {
 public:
  struct Fraction;

  explicit ExactPoint(const Vec3& point = Vec3::Zero()) : rounded_(point) {}

  /// Where the line through a and b meets a plane, or three planes meet. There must be one point.
  static ExactPoint meet(const Vec3& a, const Vec3& b, const Plane& plane);
  static ExactPoint meet(const Plane& p, const Plane& q, const Plane& r);

  static ExactPoint centroid(const ExactPoint& a, const ExactPoint& b, const ExactPoint& c);

  /// The nearest doubles. Equal points have equal ones, however they were made.
  const Vec3& rounded() const { return rounded_; }
  bool is_rounded() const { return fraction_ == nullptr; }
  std::shared_ptr<const Fraction> fraction() const;

  /// By x, then y, then z.
  std::strong_ordering operator<=>(const ExactPoint& other) const;
  bool operator==(const ExactPoint& other) const { return std::is_eq(*this <=> other); }

 private:
  explicit ExactPoint(Fraction fraction);

  Vec3 rounded_;
  std::shared_ptr<const Fraction> fraction_;
};

/// As in predicates.h.
int orientation(View view, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c);
int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const ExactPoint& p);

/// 1 if `p` is inside the circle through the counter-clockwise a, b, c, -1 if outside, 0 if on it.
int in_circle(View view, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c,
              const ExactPoint& p);

}  // namespace hem
