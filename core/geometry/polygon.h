#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/geometry/vec.h"

namespace hem {

/// The normal of the polygon `point(0)` to `point(size - 1)`, as long as its area is large.
template <class PointAt>
Vec3 area_vector(Index size, const PointAt& point) {
  Vec3 twice = Vec3::Zero();
  for (Index i = 1; i + 1 < size; ++i)
    twice += (point(i) - point(0)).cross(point(i + 1) - point(0));
  return twice / 2;
}

/// Says whether the edge between two corners of a polygon exists already, outside it.
using EdgeExists = std::function<bool(Index, Index)>;

/// Appends the `ring.size() - 2` triangles of a polygon, as positions in `ring`, wound as it is.
/// It may be concave, non-planar or touch itself. Flat triangles and edges that exist already are
/// made only where there is no other way; a ring that crosses itself still gets its triangles.
void triangulate_polygon(std::span<const Vec3> ring, const EdgeExists& edge_exists,
                         std::vector<Triangle>& triangles);

}  // namespace hem
