#include "hem/apps/view/editor/controls.h"

#include <fmt/format.h>

#include "hem/apps/view/editor/actions.h"

namespace hem::view {

std::optional<Picked> Controls::under(const Vec2& pixel, edit::Element kind) {
  Workspace* workspace = editor_.session.workspace();
  return workspace == nullptr ? std::nullopt : editor_.lens.pick(*workspace, pixel, kind);
}

bool Controls::is_selected(const Picked& picked) {
  const auto& chosen = editor_.session.workspace()->document.choice().by_part;
  edit::Selection rest = picked.elements;
  if (chosen.contains(picked.part)) rest.remove(chosen.at(picked.part));
  return rest.empty();
}

void Controls::move_to(const Vec2& pixel) {
  Lens& lens = editor_.lens;
  const Vec2 motion = (pixel - std::exchange(cursor_, pixel)) / lens.size.y();
  if (gesture_ == Gesture::click && (pixel - start_).norm() > lens.size.y() / 150) begin_moving();
  if (gesture_ == Gesture::orbit) {
    lens.camera.orbit(-250 * motion.x(), 250 * motion.y());
  } else if (gesture_ == Gesture::pan) {
    lens.camera.pan(motion.x(), -motion.y());
  } else if (is_dragging()) {
    editor_.tool->drag_to(pixel, lens);
    editor_.preview();
  }
  editor_.hover(has_mouse() ? std::nullopt : under(pixel, editor_.summary.mode));
}

/// The left button has gone too far for a click.
void Controls::begin_moving() {
  gesture_ = !held_.alt ? Gesture::box : held_.shift ? Gesture::pan : Gesture::orbit;
  if (held_.alt || held_.shift || held_.control) return;
  if (const std::optional<Picked> picked = under(start_, editor_.summary.mode);
      picked && is_selected(*picked)) {
    gesture_ = Gesture::carry;
    editor_.apply(*edit::find_command("move"), start_);
  }
}

void Controls::press(Button button, Modifiers held) {
  editor_.stop_flying();
  if (is_dragging()) {
    if (button != Button::middle) editor_.end_drag(button == Button::left);
    return;
  }
  if (gesture_ != Gesture::idle) return;
  gesture_ = button == Button::left ? Gesture::click : held.shift ? Gesture::pan : Gesture::orbit;
  button_ = button;
  held_ = held;
  start_ = cursor_;
}

void Controls::release(Button button) {
  if (button != button_) return;
  if (gesture_ == Gesture::click) click();
  if (gesture_ == Gesture::box) select_box();
  if (gesture_ == Gesture::carry && is_dragging()) editor_.end_drag(true);
  gesture_ = Gesture::idle;
}

void Controls::click() {
  if (editor_.session.workspace() == nullptr) return;
  const std::optional<Picked> picked =
      under(start_, held_.alt ? edit::Element::edge : editor_.summary.mode);
  if (!picked) {
    if (!held_.shift) editor_.run({"select none"});
  } else if (held_.alt) {
    const auto [a, b] = picked->elements.edges[0];
    editor_.run_in(picked->part, fmt::format("select {}{} {} {}", held_.shift ? "add " : "",
                                             held_.control ? "ring" : "loop", a, b));
  } else {
    editor_.select(*picked, !held_.shift ? "" : is_selected(*picked) ? "remove " : "add ");
  }
}

std::optional<Eigen::AlignedBox2d> Controls::box() const {
  if (gesture_ != Gesture::box) return std::nullopt;
  return Eigen::AlignedBox2d(start_.cwiseMin(cursor_), start_.cwiseMax(cursor_));
}

void Controls::select_box() {
  Workspace* workspace = editor_.session.workspace();
  if (workspace == nullptr) return;
  if (const auto picked =
          editor_.lens.pick(*workspace, *box(), editor_.summary.mode, editor_.x_ray))
    editor_.select(*picked, held_.control ? "remove " : held_.shift ? "add " : "");
  else if (!held_.control && !held_.shift)
    editor_.run({"select none"});
}

void Controls::scroll(double steps) {
  editor_.stop_flying();
  // The point under the mouse stays there.
  const double factor = std::pow(1.15, steps);
  const Vec2 offset = (1 - 1 / factor) * (cursor_ - editor_.lens.size / 2) / editor_.lens.size.y();
  editor_.lens.camera.pan(-offset.x(), offset.y());
  editor_.lens.camera.zoom(factor);
}

void Controls::press(std::string_view key) {
  if (is_dragging()) {
    if (key == "Enter" || key == "Esc")
      editor_.end_drag(key == "Enter");
    else if (editor_.tool->press(key))
      move_to(cursor_);
    return;
  }
  if (key == "Esc")
    return editor_.dialog == Dialog::closed ? editor_.session.cancel() : editor_.dismiss();
  if (key == "Enter" && editor_.dialog == Dialog::unsaved) return editor_.leave(true);
  if (key == "Enter" && editor_.dialog == Dialog::not_manifold) return editor_.make_manifold();
  if (editor_.dialog != Dialog::closed) return;
  const std::string_view named = key == "Delete" ? "X" : key == "Ctrl+Y" ? "Ctrl+Shift+Z" : key;
  for (const Action& action : actions())
    if (action.key == named)
      return action.command != nullptr ? editor_.apply(*action.command, cursor_)
                                       : action.run(editor_);
}

}  // namespace hem::view
