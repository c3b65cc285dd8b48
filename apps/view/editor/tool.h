#pragma once

#include "hem/apps/view/editor/lens.h"
#include "hem/core/script/commands.h"

namespace hem::view {

/// The last command, while its numbers can still be changed: by the mouse, or in a panel.
class Tool {
 public:
  /// With numbers that suit the size of the selection.
  Tool(const edit::Command& of, const Workspace& workspace, const Lens& lens);

  /// Whether the mouse can set a command's numbers.
  static bool can_drag(const edit::Command& command);
  void begin_drag(const Vec2& pixel, const Lens& lens);
  void drag_to(const Vec2& pixel, const Lens& lens);
  /// Takes X, Y or Z, which locks that axis or frees it, and the keys of a typed number.
  bool press(std::string_view key);
  /// What the drag does so far, and the keys that it takes.
  std::string hint() const;

  std::string line() const { return command->line(numbers); }

  const edit::Command* command;
  std::vector<double> numbers;
  Index steps_before;
  double length;  ///< of a typical edge of the selection
  bool is_dragging = false;

  /// The line that a drag is locked to, as a point and a direction in the scene.
  std::optional<Ray> guide() const;
  std::optional<int> axis() const { return axis_; }

 private:
  double travel_along(const Vec3& direction, const Vec2& motion, const Lens& lens) const;

  Transform placement_ = Transform::Identity();
  Vec3 pivot_ = Vec3::Zero();   // in the scene
  Vec3 normal_ = Vec3::Zero();  // the way that an extrusion goes, if there is one
  Vec2 start_ = Vec2::Zero();
  std::optional<int> axis_;
  std::string typed_;
};

}  // namespace hem::view
