#pragma once

#include <span>
#include <vector>

#include "hem/core/base/index.h"

// Orders and chains the triangles of an index list. Each keeps its winding. `positions` has x, y
// and z for each vertex.

namespace hem {

/// Reorders for the vertex cache.
///
/// meshoptimizer works on one thread, so a large mesh is cut into compact regions that are ordered
/// side by side. Only the vertices between regions cost extra misses.
void optimize_cache_order(std::span<Index> indices, std::span<const float> positions,
                          bool for_strips);

/// Reorders clusters of triangles that are in cache order, so that those come first which hide
/// others.
void optimize_overdraw(std::span<Index> indices, std::span<const float> positions);

/// Renumbers vertices in the order of their first use, and returns their old numbers.
std::vector<Index> optimize_fetch_order(std::vector<Index>& indices, Index vertex_count);

/// Strips with `none` between them, or else with empty triangles.
std::vector<Index> to_strips(std::span<const Index> indices, bool restarts);

/// Fans with `none` between them.
std::vector<Index> to_fans(std::span<const Index> indices);

}  // namespace hem
