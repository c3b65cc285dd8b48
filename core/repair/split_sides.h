#pragma once

#include "hem/core/detect/t_junctions.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// The corner of an added face that repeats an old corner, and the side that leaves it.
inline Patch::Corner same_corner(const Faces& faces, Index corner) {
  return {faces.vertex(corner), corner, corner};
}

/// Adds to `patch` the insertion of vertices into sides. `insertions` must be sorted. A triangle is
/// cut into triangles, and a larger polygon gains corners. Corner values are blended along the
/// side.
///
///         c               c
///        / \     ->      /|\        a quad becomes a pentagon
///       a-m-b           a-m-b
void split_sides(const Soup& soup, std::span<const TJunction> insertions, Patch& patch);

}  // namespace hem
