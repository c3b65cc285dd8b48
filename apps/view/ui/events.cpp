#include "hem/apps/view/ui/events.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

namespace hem::view {
namespace {

/// As the menus name it; letters follow the keyboard's layout.
std::string key_name(int key, int scancode, int modifiers) {
  static const std::map<int, std::string> special{
      {GLFW_KEY_ESCAPE, "Esc"},     {GLFW_KEY_ENTER, "Enter"},
      {GLFW_KEY_KP_ENTER, "Enter"}, {GLFW_KEY_BACKSPACE, "Backspace"},
      {GLFW_KEY_DELETE, "Delete"},  {GLFW_KEY_HOME, "Home"},
      {GLFW_KEY_F1, "F1"},          {GLFW_KEY_KP_ADD, "="},
      {GLFW_KEY_KP_DECIMAL, "."}};
  const char* printed = glfwGetKeyName(key, scancode);
  std::string name;
  if (special.contains(key))
    name = special.at(key);
  else if (printed != nullptr && printed[1] == '\0' && !(key >= '0' && key <= '9'))
    name = static_cast<char>(std::toupper(printed[0]));
  else if (key > ' ' && key <= 'Z')
    name = static_cast<char>(key);  // digits, and layouts that are not Latin
  else
    return {};
  return std::string((modifiers & GLFW_MOD_CONTROL) != 0 ? "Ctrl+" : "") +
         ((modifiers & GLFW_MOD_ALT) != 0 ? "Alt+" : "") +
         ((modifiers & GLFW_MOD_SHIFT) != 0 ? "Shift+" : "") + name;
}

bool has_popup() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }

}  // namespace

Events& Events::of(GLFWwindow* window) {
  Events& events = *static_cast<Events*>(glfwGetWindowUserPointer(window));
  events.is_stirred_ = true;
  return events;
}

Events::Events(GLFWwindow* window, Editor& editor, Controls& controls)
    : window_(window), editor_(editor), controls_(controls) {
  using Type = Event::Type;
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
    std::deque<Event>& queue = of(w).queue_;
    if (!queue.empty() && queue.back().type == Type::move) queue.pop_back();
    queue.push_back({Type::move, {x, y}});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int modifiers) {
    if (button < 3) of(w).queue_.push_back({Type::button, {0, 0}, button, 0, action, modifiers});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* w, double x, double y) {
    of(w).queue_.push_back({Type::scroll, {x, y}});
  });
  glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int scancode, int action, int modifiers) {
    of(w).queue_.push_back({Type::key, {0, 0}, key, scancode, action, modifiers});
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) {
    of(w).queue_.push_back({Type::character, {0, 0}, static_cast<int>(code)});
  });
  glfwSetDropCallback(window,
                      [](GLFWwindow* w, int, const char** files) { of(w).editor_.open(files[0]); });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* w) { of(w).editor_.quit(); });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { of(w); });
  glfwSetFramebufferSizeCallback(window, [](GLFWwindow* w, int, int) { of(w); });
}

bool Events::is_over(const Eigen::AlignedBox2d& picture) const {
  return controls_.has_mouse() ||
         (picture.contains(cursor_) && !has_popup() && !ImGui::GetIO().WantCaptureMouse);
}

void Events::deal(const Eigen::AlignedBox2d& picture) {
  is_stirred_ = false;
  ImGuiIO& io = ImGui::GetIO();
  // What a key or a click leads to must be there before the next one is judged.
  for (bool is_frame_full = false; !queue_.empty() && !is_frame_full; queue_.pop_front()) {
    const Event& event = queue_.front();
    switch (event.type) {
      case Event::Type::move:
        cursor_ = event.amount;
        is_frame_full = true;
        break;
      case Event::Type::scroll:
        if (is_over(picture))
          controls_.scroll(event.amount.y());
        else
          io.MouseWheel += static_cast<float>(event.amount.y());
        break;
      case Event::Type::character:
        if (io.WantTextInput) io.AddInputCharacter(event.code);
        break;
      case Event::Type::button:
        deal_button(event, is_over(picture));
        is_frame_full = true;
        break;
      case Event::Type::key:
        deal_key(event);
        is_frame_full = !io.WantTextInput || event.code >= GLFW_KEY_ESCAPE ||
                        (event.modifiers & GLFW_MOD_CONTROL) != 0;
        break;
    }
    if (event.type != Event::Type::move) continue;
    controls_.move_to(cursor_ - picture.min());
    if (!controls_.has_mouse() && (!picture.contains(cursor_) || has_popup())) controls_.leave();
  }
  io.MousePos = controls_.has_mouse()
                    ? ImVec2(-FLT_MAX, -FLT_MAX)
                    : ImVec2(static_cast<float>(cursor_.x()), static_cast<float>(cursor_.y()));
  std::ranges::copy(widget_buttons_, io.MouseDown);
}

void Events::deal_button(const Event& event, bool is_ours) {
  const auto button = static_cast<Button>(event.code);
  widget_buttons_[event.code] = event.action == GLFW_PRESS && !is_ours;
  if (event.action == GLFW_RELEASE)
    controls_.release(button);
  else if (is_ours)
    controls_.press(
        button, {(event.modifiers & GLFW_MOD_SHIFT) != 0, (event.modifiers & GLFW_MOD_CONTROL) != 0,
                 (event.modifiers & GLFW_MOD_ALT) != 0});
}

void Events::deal_key(const Event& event) {
  ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.modifiers);
  const std::string name = key_name(event.code, event.scancode, event.modifiers);
  const bool is_typing =
      ImGui::GetIO().WantTextInput && !(name == "Esc" && editor_.dialog != Dialog::closed);
  const bool repeats = name.ends_with("Ctrl+Z") || name == "Ctrl+Shift+Z" || name == "Backspace";
  if (!name.empty() && !is_typing &&
      (event.action == GLFW_PRESS || (event.action == GLFW_REPEAT && repeats)))
    controls_.press(name);
}

}  // namespace hem::view
