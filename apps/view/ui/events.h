#pragma once

#include <deque>

#include "hem/apps/view/editor/controls.h"

struct GLFWwindow;

namespace hem::view {

/// Queues a window's input, and deals it to ImGui and to the controls. ImGui reads only the state
/// of each frame, so it gets one press or release a frame and misses none, however quick.
class Events {
 public:
  Events(GLFWwindow* window, Editor& editor, Controls& controls);

  /// Whether anything has come since the last `deal`, or is left from it.
  bool are_waiting() const { return is_stirred_ || !queue_.empty(); }
  /// Call it just before ImGui's new frame. `picture` is where the model is drawn.
  void deal(const Eigen::AlignedBox2d& picture);

 private:
  struct Event {
    enum class Type : std::uint8_t { move, button, scroll, key, character } type;
    Vec2 amount = Vec2::Zero();
    int code = 0, scancode = 0, action = 0, modifiers = 0;
  };

  static Events& of(GLFWwindow* window);
  bool is_over(const Eigen::AlignedBox2d& picture) const;
  void deal_button(const Event& event, bool is_ours);
  void deal_key(const Event& event);

  GLFWwindow* window_;
  Editor& editor_;
  Controls& controls_;
  std::deque<Event> queue_;
  Vec2 cursor_{-1, -1};
  std::array<bool, 3> widget_buttons_{};
  bool is_stirred_ = true;
};

}  // namespace hem::view
