#include "hem/render/scene/camera.h"

#include <algorithm>
#include <numbers>

namespace hem {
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

void Camera::look_at(const Box& box, double aspect) {
  target_ = box.center();
  distance_ = box.diagonal().norm() / 2;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 p =
        axes().transpose() * (box.corner(static_cast<Box::CornerType>(corner)) - target_);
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

void Camera::approach(const Camera& goal, double share) {
  target_ += share * (goal.target_ - target_);
  distance_ += share * (goal.distance_ - distance_);
}

Vec3 Camera::direction_through(const Vec2& place) const {
  return axes() * Vec3(2 * half_height * place.x(), 2 * half_height * place.y(), -1);
}

Vec2 Camera::place_of(const Vec3& seen) {
  return seen.z() < 0 ? Vec2(seen.head<2>() / (-2 * half_height * seen.z()))
                      : Vec2::Constant(std::nan(""));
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

}  // namespace hem
