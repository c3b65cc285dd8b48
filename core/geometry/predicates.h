#pragma once

// Exact predicates on finite doubles: a floating-point filter (Shewchuk 1997, "Adaptive Precision
// Floating-Point Arithmetic and Fast Robust Geometric Predicates") over big integers.

#include "hem/core/geometry/vec.h"

namespace hem {

/// 1 if a, b, c turn counter-clockwise, -1 if clockwise, 0 if they lie on a line.
int orientation(const Vec2& a, const Vec2& b, const Vec2& c);

bool collinear(const Vec3& a, const Vec3& b, const Vec3& c);

}  // namespace hem
