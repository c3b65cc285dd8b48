#pragma once

#include <optional>

#include "hem/core/soup/soup.h"

namespace hem {

/// How close things must be to count as meant to meet. Both are lengths in the soup's units.
struct Tolerance {
  double gap = 0;    ///< the widest crack that is closed, where the faces beside it are larger
  double noise = 0;  ///< what rounding alone explains; at most `gap`
};

/// The tolerance for a soup's size and the precision of its coordinates, or for a given `gap`.
Tolerance tolerance_for(const Soup& soup, std::optional<double> gap = std::nullopt);

}  // namespace hem
