#pragma once

#include "hem/core/geometry/crossings.h"
#include "hem/core/geometry/exact_point.h"
#include "hem/core/soup/faces.h"

namespace hem {

/// Triangles cut along their exact intersections, so that any two pieces are the same, meet in an
/// edge or a vertex, or are apart (Zhou et al. 2016, "Mesh Arrangements for Solid Geometry").
struct Arrangement {
  std::vector<ExactPoint> new_points;  ///< numbered on from the old ones
  Faces pieces;                        ///< in the order of their parents, and wound like them
  std::vector<Index> parents;
  std::vector<Index> cut_pieces;  ///< those whose parents are in a crossing
};

/// No two vertices in use may be in one place, and `crossings` must be all that there are.
Arrangement arrange(std::span<const Vec3> points, std::span<const Triangle> triangles,
                    std::span<const Crossing> crossings, const Progress& progress);

}  // namespace hem
