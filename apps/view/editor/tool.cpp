#include "hem/apps/view/editor/tool.h"

#include <fmt/format.h>

#include <charconv>
#include <numbers>

namespace hem::view {
namespace {

using Unit = edit::Parameter::Unit;

/// Rounds to the decimal place of `step`, so that scripts hold the numbers that a person would.
double tidy(double value, double step) {
  if (!(step > 0 && std::isfinite(step))) return value;
  const double scale = std::pow(10, -std::floor(std::log10(step)));
  return std::round(value * scale) / scale;
}

}  // namespace

Tool::Tool(const edit::Command& of, const Workspace& workspace, const Lens& lens)
    : command(&of), steps_before(workspace.document.steps_done()) {
  Box box;
  std::vector<double> lengths;
  for (const auto& [part, selection] : workspace.document.choice().by_part) {
    if (!workspace.document.body(part).is_manifold()) continue;
    const Mesh& mesh = workspace.document.body(part).mesh();
    placement_ = workspace.placements[part];
    for (const Index vertex : edit::vertices_of(mesh.arrays(), selection)) {
      box.extend(placement_ * mesh.position(vertex));
      if (lengths.size() < 1000)
        for (const Index h : mesh.outgoing(vertex))
          lengths.push_back((mesh.position(mesh.to(h)) - mesh.position(vertex)).norm());
    }
    if (of.name != "extrude") continue;
    for (const Index face : selection.kind == edit::Element::edge ? std::vector<Index>{}
                                                                  : edit::faces_of(mesh, selection))
      normal_ += placement_.linear() * mesh.arrays().area_vector(face);
  }
  pivot_ = box.center();
  normal_.normalize();
  std::erase(lengths, 0);
  std::ranges::sort(lengths);
  length = lengths.empty() ? 50 * lens.pixel_length(pivot_) : lengths[lengths.size() / 4];
  for (const edit::Parameter& parameter : of.parameters) {
    const double share = parameter.unit == Unit::length ? 0.15 : of.name == "extrude" ? 0.5 : 0;
    numbers.push_back(parameter.unit == Unit::factor
                          ? 1
                          : parameter.fallback.value_or(tidy(share * length, length / 50)));
  }
}

bool Tool::can_drag(const edit::Command& command) {
  return !command.parameters.empty() && !command.parameters[0].fallback;
}

void Tool::begin_drag(const Vec2& pixel, const Lens& lens) {
  is_dragging = true;
  start_ = pixel;
  drag_to(pixel, lens);
}

/// How far the pivot must go along a direction to follow the mouse.
double Tool::travel_along(const Vec3& direction, const Vec2& motion, const Lens& lens) const {
  const double unit = lens.pixel_length(pivot_);
  const Vec2 seen = lens.pixel_of(pivot_ + unit * direction) - lens.pixel_of(pivot_);
  return unit * (seen.norm() > 0.2 ? motion.dot(seen) / seen.squaredNorm() : -motion.y());
}

void Tool::drag_to(const Vec2& pixel, const Lens& lens) {
  const Vec2 motion = pixel - start_;
  const Vec2 centre = lens.pixel_of(pivot_);
  const Eigen::Matrix3d view = lens.camera.axes();
  const Eigen::Matrix3d to_part = placement_.linear().inverse();
  const double unit = lens.pixel_length(pivot_);
  const double part_units = std::cbrt(std::abs(to_part.determinant()));
  std::optional<double> typed;
  if (double value = 0; !typed_.empty()) {
    std::from_chars(typed_.data(), typed_.data() + typed_.size(), value);
    typed = value;
  }
  const Vec3 locked = Vec3::Unit(axis_.value_or(0));
  const auto set = [&](std::size_t first, const Vec3& values, double step) {
    for (int k = 0; k < 3; ++k) numbers[first + k] = typed ? values[k] : tidy(values[k], step);
  };

  if (command->name == "move") {
    const Vec3 free = view * Vec3(motion.x(), -motion.y(), 0) * unit;
    set(0,
        to_part * (axis_ || typed
                       ? Vec3(typed.value_or(travel_along(locked, motion, lens)) * locked)
                       : free),
        unit * part_units);
  } else if (command->name == "rotate") {
    const Vec2 from = start_ - centre;
    const Vec2 to = pixel - centre;
    const Vec3 about = axis_ ? locked : view.col(2);
    const double degrees =
        std::atan2(from.y() * to.x() - from.x() * to.y(), from.dot(to)) * 180 / std::numbers::pi;
    numbers[0] = typed.value_or(tidy(about.dot(view.col(2)) < 0 ? -degrees : degrees, 0.1));
    set(1, (to_part * about).normalized(), 1e-4);
  } else if (command->name == "scale") {
    const double reach = std::max((start_ - centre).norm(), 50.0);
    const double factor =
        typed.value_or(1 + ((pixel - centre).norm() - (start_ - centre).norm()) / reach);
    set(0, axis_ ? Vec3(Vec3::Ones() - locked + factor * locked) : Vec3::Constant(factor), 1e-3);
  } else {
    const double travel = command->name == "extrude" ? travel_along(normal_, motion, lens)
                                                     : unit * std::max(motion.norm(), 2.0) / 2;
    numbers[0] = typed.value_or(tidy(travel * part_units, unit * part_units));
  }
}

bool Tool::press(std::string_view key) {
  if (const std::size_t axis = std::string_view("XYZ").find(key); key.size() == 1 && axis < 3)
    axis_ =
        numbers.size() < 3 || axis_ == axis ? std::nullopt : std::optional(static_cast<int>(axis));
  else if (key == "-")
    typed_ = typed_.starts_with('-') ? typed_.substr(1) : '-' + typed_;
  else if (key.size() == 1 && std::string_view("0123456789.").contains(key))
    typed_ += key;
  else if (key == "Backspace" && !typed_.empty())
    typed_.pop_back();
  else
    return false;
  return true;
}

std::string Tool::hint() const {
  return fmt::format("{}    {}Type a number  |  Click or Enter: confirm  |  Esc: cancel", line(),
                     numbers.size() < 3 ? "" : "X, Y, Z: lock an axis  |  ");
}

std::optional<Ray> Tool::guide() const {
  if (!is_dragging || (!axis_ && normal_.isZero(0))) return std::nullopt;
  return Ray{pivot_, axis_ ? Vec3::Unit(*axis_) : normal_};
}

}  // namespace hem::view
