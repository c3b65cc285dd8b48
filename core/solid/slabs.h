#pragma once

// What becomes of surfaces that enclose nothing.

#include "hem/core/base/partition.h"
#include "hem/core/soup/patch.h"

namespace hem {

struct TwoSided {
  Index front, back;
};

/// The triangles of two-sided surfaces. Twins that are a wall between two solids do not count.
std::vector<TwoSided> find_two_sided(const Soup& soup);

/// The triangles of the open shells that are not wholly in or on the closed ones.
/// `is_open` says for each triangle whether its shell is, and `gap` is how near counts as on.
std::vector<Index> find_visible_sheets(const Soup& soup, const Partition& shells,
                                       const std::vector<std::uint8_t>& is_open, double gap);

struct Slabs {
  Index sheets = 0;
  std::vector<Index> backs;  ///< the vertices on their backs
};

/// Adds to `patch` closed slabs on vertices of their own, whose fronts are copies of these
/// triangles. `grain` is how far rounding may move a position.
Slabs add_slabs(const Soup& soup, std::span<const Index> triangles, double thickness, double grain,
                Patch& patch);

}  // namespace hem
