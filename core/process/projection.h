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

class Projector {
 public:
  /// The surface must outlive this.
  explicit Projector(const Workpiece& surface);

  const Workpiece& surface() const { return surface_; }

  /// The nearest place to a point that a walk from a face reaches without crossing a line.
  Place project(Index face, const Vec3& point) const;

 private:
  void find_rows();
  Place nearest_on(Index face, const Vec3& point) const;
  Index leap(Index face, const Vec3& point) const;

  const Workpiece& surface_;
  // Slivers that lie side by side make a row. A short way across it passes thousands of them, so a
  // walk leaps there.
  struct Seat {
    Index face, row;
  };
  std::vector<Seat> seats_;     // row by row, in order
  std::vector<Index> seat_of_;  // each face; empty if there are no slivers
};

/// The point on a line that is as far from `a` as from `b`, and the side that it lies on. The line
/// runs from `a`, which lies on `side`, to `b`.
std::pair<Vec3, Index> middle_of_line(const Workpiece& surface, Index side, const Vec3& a,
                                      const Vec3& b);

/// The patch that gives the soup the faces of a workpiece, with the attributes that the surface has
/// at their corners.
Patch resampling_patch(const Workpiece& work, const Projector& onto);

}  // namespace hem
