#pragma once

#include "hem/apps/view/editor/workspace.h"
#include "hem/core/soup/pick.h"

namespace hem::view {

/// Some elements of one part.
struct Picked {
  Index part = 0;
  edit::Selection elements;
  bool operator==(const Picked&) const = default;
};

/// A camera and its picture: turns pixels, counted from the top left, into elements and back.
struct Lens {
  Camera camera;
  Vec2 size;

  double aspect() const { return size.x() / size.y(); }
  /// NaN for a point behind the eye.
  Vec2 pixel_of(const Vec3& point) const;
  Ray ray_through(const Vec2& pixel) const;
  /// The length that a pixel has at a point.
  double pixel_length(const Vec3& point) const;

  /// The element of this kind that is nearest to a pixel, on the face that is seen there.
  std::optional<Picked> pick(Workspace& workspace, const Vec2& pixel, edit::Element kind) const;
  /// The elements in a rectangle, in the part that has the most. Faces count by their centres.
  std::optional<Picked> pick(Workspace& workspace, const Eigen::AlignedBox2d& pixels,
                             edit::Element kind, bool hidden_too) const;
};

}  // namespace hem::view
