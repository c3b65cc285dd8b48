#pragma once

#include "hem/core/detect/stitching.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Adds to `patch` the merging of the vertices on the two sides of each given crack. The lowest
/// vertex stays, where it is.
void weld(const Survey& survey, const Stitching& stitching, std::span<const Index> cracks,
          Patch& patch);

/// Adds to `patch` what gives each fan at some loose spots a vertex of its own. That closes its
/// cracks and cuts non-manifold edges and vertices apart. The first fan at a vertex keeps it.
void weld_and_cut(const Survey& survey, const Stitching& stitching, std::span<const Index> spots,
                  Patch& patch);

/// Joins the vertices that a GPU format had split, and moves their differences to the corners. It
/// closes just the cracks without width that repair would, so it makes no surface non-manifold.
void join_split_vertices(Soup& soup);

}  // namespace hem
