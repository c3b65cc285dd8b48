#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// The way from the front of a slab to its back, for each fan of corners of a soup of triangles.
/// `sheets` sorts the triangles, and `grain` is how far rounding may move a position.
///
/// The back keeps the roughness that is finer than the slab is thick. Following each normal there
/// would tangle it.
std::vector<Vec3> find_offsets(const Soup& soup, const Partition& sheets, const Partition& fans,
                               double thickness, double grain);

}  // namespace hem
