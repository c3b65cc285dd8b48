#pragma once

#include "hem/core/geometry/vec.h"
#include "hem/core/soup/model.h"

namespace hem {

/// A perspective camera that orbits a point. It works in doubles, in the model's own coordinates.
class Camera {
 public:
  /// Looks at the box from the front right and a little above.
  Camera(const Box& scene, UpAxis up);

  /// Aims at the middle of the scene, from where all of it is in view at this width over height.
  void fit(double aspect) { look_at(scene_, aspect); }

  /// Degrees to the right of the front, and above the horizon.
  void set_direction(double yaw, double pitch);
  void orbit(double yaw, double pitch) { set_direction(yaw_ + yaw, pitch_ + pitch); }

  /// Drags the scene to the right and up, in heights of the view.
  void pan(double right, double up);

  /// Comes closer by this factor.
  void zoom(double factor);

  /// Makes room for more of the scene.
  void extend(const Box& more) { scene_.extend(more); }
  /// Aims at the middle of a box, from where it fills the view.
  void look_at(const Box& box, double aspect);
  /// Takes this share of the way to the aim and distance of another.
  void approach(const Camera& goal, double share);

  const Box& scene() const { return scene_; }
  Vec3 eye() const { return target_ + distance_ * axes().col(2); }
  /// Its columns point right, up and back.
  Eigen::Matrix3d axes() const;
  /// The direction from the eye through a place in the picture, which is measured right and up from
  /// its middle in heights of the view. It is one unit deep.
  Vec3 direction_through(const Vec2& place) const;
  /// The place of a point that is given in the eye's coordinates; NaN if it lies behind.
  static Vec2 place_of(const Vec3& seen);

  /// From the model's coordinates to the eye's, scaled so that the target is 1 away.
  Transform view() const;
  Eigen::Matrix4d projection(double aspect) const;

 private:
  Box scene_;
  UpAxis up_;
  Vec3 target_ = Vec3::Zero();
  double distance_ = 1;
  double yaw_ = 35;
  double pitch_ = 25;
};

}  // namespace hem
