#pragma once

#include <vector>

#include "hem/core/detect/stitching.h"

namespace hem {

/// A vertex that lies inside a border side, along which its own border runs.
///
///     a-----------b     side: from a to b
///     a'--vertex--b'
struct TJunction {
  Index side;
  double along;  ///< from 0 at the side's start to 1 at its end
  Index vertex;

  auto operator<=>(const TJunction&) const = default;
};

/// The T-junctions, sorted by side and along it. Borders that run the same way count only if one of
/// their shells is mostly surrounded by others, and so is a flipped piece of the same surface.
std::vector<TJunction> find_t_junctions(const Survey& survey, const Stitching& stitching);

}  // namespace hem
