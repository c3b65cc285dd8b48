#include "hem/render/gl/camera.h"

#include <algorithm>
#include <numbers>

namespace hem::gl {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// Half the view's height at distance 1, for a field of 30 degrees.
constexpr double half_height = 0.26794919243;

}  // namespace

Camera::Camera(const Box& scene, UpAxis up) : scene_(scene), up_(up) {
  if (scene_.isEmpty()) scene_ = Box(Vec3::Zero());
  if (scene_.diagonal().isZero(0)) scene_.extend(scene_.max() + Vec3::Ones());
  fit(1);
}

Eigen::Matrix3d Camera::axes() const {
  const Eigen::AngleAxisd upright(up_ == UpAxis::z ? 90 * degree : 0, Vec3::UnitX());
  return (upright * Eigen::AngleAxisd(yaw_ * degree, Vec3::UnitY()) *
          Eigen::AngleAxisd(-pitch_ * degree, Vec3::UnitX()))
      .toRotationMatrix();
}

void Camera::fit(double aspect) {
  target_ = scene_.center();
  distance_ = scene_.diagonal().norm() / 2;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 p =
        axes().transpose() * (scene_.corner(static_cast<Box::CornerType>(corner)) - target_);
    distance_ =
        std::max(distance_,
                 p.z() + 1.05 * std::max(std::abs(p.x()) / aspect, std::abs(p.y())) / half_height);
  }
}

void Camera::set_direction(double yaw, double pitch) {
  yaw_ = yaw;
  pitch_ = std::clamp(pitch, -90.0, 90.0);
}

void Camera::pan(double right, double up) {
  target_ -= axes() * Vec3(right, up, 0) * (2 * half_height * distance_);
}

void Camera::zoom(double factor) {
  const double size = scene_.diagonal().norm();
  distance_ = std::clamp(distance_ / factor, 1e-6 * size, 1e3 * size);
}

Transform Camera::view() const {
  return Eigen::Translation3d(0, 0, -1) * Transform(axes().transpose() / distance_) *
         Eigen::Translation3d(-target_);
}

Eigen::Matrix4d Camera::projection(double aspect) const {
  const double depth = -(view() * scene_.center()).z();
  const double radius = 0.51 * scene_.diagonal().norm() / distance_;
  const double near = std::max(depth - radius, 0.02);
  const double far = std::max(depth + radius, 2.0);
  return Eigen::Matrix4d{{1 / (half_height * aspect), 0, 0, 0},
                         {0, 1 / half_height, 0, 0},
                         {0, 0, (near + far) / (near - far), 2 * near * far / (near - far)},
                         {0, 0, -1, 0}};
}

}  // namespace hem::gl
