#pragma once

#include <span>

#include "hem/core/base/index.h"

namespace hem {

/// Reorders triangles for the vertex cache. `positions` has x, y and z for each vertex.
///
/// meshoptimizer works on one thread, so a large mesh is cut into compact regions that are ordered
/// side by side. Only the vertices between regions cost extra misses.
void optimize_cache_order(std::span<Index> indices, std::span<const float> positions);

}  // namespace hem
