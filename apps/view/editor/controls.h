#pragma once

#include "hem/apps/view/editor/editor.h"

namespace hem::view {

enum class Button : std::uint8_t { left, right, middle };

struct Modifiers {
  bool shift = false, control = false, alt = false;
};

/// What the mouse and the keys do to an editor. Pixels are those of its lens.
class Controls {
 public:
  explicit Controls(Editor& editor) : editor_(editor) {}

  void move_to(const Vec2& pixel);
  /// The mouse is over something else than the model.
  void leave() { editor_.hover(std::nullopt); }
  void press(Button button, Modifiers held);
  void release(Button button);
  void scroll(double steps);
  /// A key as the menus name it, such as "Ctrl+Z".
  void press(std::string_view key);

  /// Whether the mouse is at work, even outside the picture.
  bool has_mouse() const { return gesture_ != Gesture::idle || is_dragging(); }
  /// The rectangle that is being drawn.
  std::optional<Eigen::AlignedBox2d> box() const;

 private:
  enum class Gesture : std::uint8_t { idle, click, box, carry, orbit, pan };

  bool is_dragging() const { return editor_.tool && editor_.tool->is_dragging; }
  std::optional<Picked> under(const Vec2& pixel, edit::Element kind);
  bool is_selected(const Picked& picked);
  void begin_moving();
  void click();
  void select_box();

  Editor& editor_;
  Vec2 cursor_ = Vec2::Zero();
  Vec2 start_ = Vec2::Zero();
  Gesture gesture_ = Gesture::idle;
  Button button_ = Button::left;
  Modifiers held_;
};

}  // namespace hem::view
