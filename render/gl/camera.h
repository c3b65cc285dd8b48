#pragma once

#include "hem/core/geometry/vec.h"
#include "hem/core/soup/model.h"

namespace hem::gl {

/// A perspective camera that orbits a point. It works in doubles, in the model's own coordinates.
class Camera {
 public:
  /// Looks at the box from the front right and a little above.
  Camera(const Box& scene, UpAxis up);

  /// Aims at the middle of the scene, from where all of it is in view at this width over height.
  void fit(double aspect);

  /// Degrees to the right of the front, and above the horizon.
  void set_direction(double yaw, double pitch);
  void orbit(double yaw, double pitch) { set_direction(yaw_ + yaw, pitch_ + pitch); }

  /// Drags the scene to the right and up, in heights of the view.
  void pan(double right, double up);

  /// Comes closer by this factor.
  void zoom(double factor);

  /// From the model's coordinates to the eye's, scaled so that the target is 1 away.
  Transform view() const;
  Eigen::Matrix4d projection(double aspect) const;

 private:
  /// Its columns point right, up and back.
  Eigen::Matrix3d axes() const;

  Box scene_;
  UpAxis up_;
  Vec3 target_ = Vec3::Zero();
  double distance_ = 1;
  double yaw_ = 35;
  double pitch_ = 25;
};

}  // namespace hem::gl
