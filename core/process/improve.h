#pragma once

#include <optional>
#include "hem/core/soup/soup.h"

namespace hem {

/// Removes the needles and caps of an oriented manifold, as far as that moves no surface by more
/// than `tolerance` (Botsch and Kobbelt 2001, "A Robust Procedure to Eliminate Degenerate Faces").
/// A needle's short edge is collapsed and a cap's long one is flipped. Polygons and all other
/// triangles stay.
///
/// The default tolerance is 0.01% of the diagonal. Returns the number of collapses and flips.
Index improve(Soup& soup, std::optional<double> tolerance = std::nullopt);

}  // namespace hem
