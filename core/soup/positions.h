#pragma once

#include <bit>
#include <vector>

#include "hem/core/base/partition.h"
#include "hem/core/geometry/vec.h"

namespace hem {

/// For each of the points `point(0)` to `point(size - 1)`, floats or doubles, the first one that is
/// exactly equal.
template <class PointAt>
std::vector<Index> first_at_same_position(Index size, const PointAt& point) {
  return first_equal(size, [&](Index i) {
    const auto& p = point(i);
    using Number = std::remove_cvref_t<decltype(p[0])>;
    using Word = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
    const auto word = [](Number x) { return std::bit_cast<Word>(x + 0); };  // turns -0 into 0
    return std::array{word(p[0]), word(p[1]), word(p[2])};
  });
}

inline std::vector<Index> first_at_same_position(const std::vector<Vec3>& positions) {
  return first_at_same_position(count(positions),
                                [&](Index i) -> const Vec3& { return positions[i]; });
}

}  // namespace hem
