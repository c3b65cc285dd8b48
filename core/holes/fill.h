#pragma once

#include <optional>

#include "hem/core/base/progress.h"
#include "hem/core/soup/patch.h"

namespace hem {

struct FillOptions {
  /// Longer rims stay open.
  Index most_edges = none;

  /// If set, shells are closed wholly or not at all. A sheet keeps its holes, unless a flat lid, or
  /// a band to a rim behind it, would make it a solid that is deeper than this.
  std::optional<double> sheet_depth{};
  /// If given, 1 for each face that had a back. Those were meant as sheets, and their larger
  /// openings as open.
  std::vector<std::uint8_t> is_two_sided{};
};

struct Filling {
  Patch patch;
  Lists filled;  ///< the rims that it closes, as sides
  Lists open;    ///< and those that it does not
};

/// Closes the holes of an oriented manifold, whose border loops are `borders`.
///
/// A flat hole gets a flat patch, which leaves out any islands. A curved one gets a patch that
/// continues the surface. A sheet's outer border, whose patch would be about as large as the sheet,
/// is no hole. Patches take their values from the rim.
Filling fill_holes(const Soup& soup, const Lists& borders, const FillOptions& options = {},
                   const Progress& progress = {});

}  // namespace hem
