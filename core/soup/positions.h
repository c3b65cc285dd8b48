#pragma once

#include <bit>
#include <vector>

#include "hem/core/base/partition.h"
#include "hem/core/geometry/vec.h"

namespace hem {

/// For each of the points `point(0)` to `point(size - 1)`, the first one that is exactly equal.
template <class PointAt>
std::vector<Index> first_at_same_position(Index size, const PointAt& point) {
  const auto hash = [&](Index i) {
    const Vec3& p = point(i);
    std::uint64_t state = 0;  // adding 0.0 turns -0.0 into 0.0
    for (int k = 0; k < 3; ++k) state = mix(state, std::bit_cast<std::uint64_t>(p[k] + 0.0));
    return p.hasNaN() ? mix(state, i) : state;  // NaNs, being unequal, would pile up
  };
  return first_equal(size, hash, [&](Index a, Index b) { return point(a) == point(b); });
}

inline std::vector<Index> first_at_same_position(const std::vector<Vec3>& positions) {
  return first_at_same_position(count(positions),
                                [&](Index i) -> const Vec3& { return positions[i]; });
}

}  // namespace hem
