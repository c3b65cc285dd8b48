#pragma once

#include "hem/core/process/workpiece.h"

// Finds places on a workpiece that has not been changed, by walking there from near by. Unlike a
// search by distance, a walk cannot jump to the other side of a thin wall or of a seam.

namespace hem {

/// A point on a face.
struct Place {
  Index face;
  Vec3 shares;  ///< of its corners
  Vec3 point;
};

/// The nearest place to a point that a walk from a face reaches without crossing a line.
Place project(const Workpiece& surface, Index face, const Vec3& point);

/// The point on a line that is as far from `a` as from `b`, and the side that it lies on. The line
/// runs from `a`, which lies on `side`, to `b`.
std::pair<Vec3, Index> middle_of_line(const Workpiece& surface, Index side, const Vec3& a,
                                      const Vec3& b);

/// The patch that gives the soup the faces of a workpiece, with the attributes that the surface has
/// at their corners.
Patch resampling_patch(const Workpiece& work, const Workpiece& surface);

}  // namespace hem
