#pragma once

#include "hem/core/base/lists.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Where a surface runs through itself, exactly: each pair of faces that have a point in common
/// other than a vertex or edge that they share, and one face of each closed shell that is buried in
/// another. Copies of a vertex count as that vertex, so a cut is not found a second time.
///
/// `borders` holds the soup's border sides; `origins` may be null.
Lists find_self_intersections(const Soup& soup, const Lists& borders, const Origins* origins);

/// A point that two faces have in common, or the middle of one.
Vec3 where_faces_meet(const Soup& soup, std::span<const Index> faces);

}  // namespace hem
