#include "hem/apps/view/editor/actions.h"

namespace hem::view {
namespace {

class ActionList {
 public:
  /// Starts a menu, or a further group in it.
  void group(std::string_view menu) { is_new_group_ = std::exchange(menu_, menu) == menu; }
  void add(std::string_view title, std::string_view key, std::function<void(Editor&)> run,
           std::function<bool(const Editor&)> is_on = {}) {
    all.push_back(
        {menu_, title, key, std::move(run), std::move(is_on), std::exchange(is_new_group_, false)});
  }
  void add_line(std::string_view title, std::string_view key, const char* line) {
    add(title, key, [line](Editor& editor) { editor.run({line}); });
  }
  void add_dialog(std::string_view title, std::string_view key, Dialog dialog) {
    add(title, key, [dialog](Editor& editor) { editor.dialog = dialog; });
  }
  void add_style(std::string_view title, std::string_view key, bool Style::* flag) {
    add(
        title, key, [flag](Editor& editor) { editor.settings.style.*flag ^= true; },
        [flag](const Editor& editor) { return editor.settings.style.*flag; });
  }
  /// A group of which one entry is on: that whose value `setting_of(editor)` has.
  template <class Value, class SettingOf>
  void add_choice(std::initializer_list<std::pair<const char*, Value>> entries,
                  SettingOf setting_of) {
    group(menu_);
    for (const std::pair<const char*, Value>& entry : entries)
      add(
          entry.first, "", [=](Editor& editor) { setting_of(editor) = entry.second; },
          [=](const Editor& editor) { return setting_of(editor) == entry.second; });
  }
  void add_insight(std::string_view title, bool Insights::* flag) {
    const auto toggle = [flag](Editor& editor) {
      Insights wanted = editor.insights;
      wanted.*flag ^= true;
      editor.set_insights(wanted);
    };
    add(title, "", toggle, [flag](const Editor& editor) { return editor.insights.*flag; });
  }

  std::vector<Action> all;

 private:
  std::string_view menu_;
  bool is_new_group_ = false;
};

void add_file_and_edit(ActionList& list) {
  list.group("File");
  list.add_dialog("Open...", "Ctrl+O", Dialog::open);
  list.add("Save", "Ctrl+S", &Editor::save);
  list.add_dialog("Save as...", "Ctrl+Shift+S", Dialog::save_as);
  list.group("File");
  list.add_dialog("Export buffers...", "Ctrl+Shift+E", Dialog::export_buffers);
  list.add_dialog("Save script...", "", Dialog::save_script);
  list.group("File");
  list.add("Quit", "Ctrl+Q", &Editor::quit);
  list.group("Edit");
  list.add_line("Undo", "Ctrl+Z", "undo");
  list.add_line("Redo", "Ctrl+Shift+Z", "redo");
  list.group("Edit");
  list.add("Next defect", "N", [](Editor& editor) { editor.step_focus(1); });
  list.add("Previous defect", "Shift+N", [](Editor& editor) { editor.step_focus(-1); });
  list.add("Mend this defect", "Enter", [](Editor& editor) {
    if (editor.focus) editor.mend(*editor.focus);
  });
  list.add("Mend all defects", "Ctrl+Enter", &Editor::mend_all);
}

void add_select(ActionList& list) {
  list.group("Select");
  const auto add_mode = [&](std::string_view title, std::string_view key, edit::Element mode,
                            const char* line) {
    list.add(
        title, key, [line](Editor& editor) { editor.run({line}); },
        [mode](const Editor& editor) { return editor.summary.mode == mode; });
  };
  add_mode("Vertices", "1", edit::Element::vertex, "select mode vertex");
  add_mode("Edges", "2", edit::Element::edge, "select mode edge");
  add_mode("Faces", "3", edit::Element::face, "select mode face");
  list.add("X-ray boxes", "Alt+Z", [](Editor& editor) { editor.x_ray ^= true; }, &Editor::x_ray);
  list.group("Select");
  list.add_line("All", "A", "select all");
  list.add_line("None", "Alt+A", "select none");
  list.add_line("Invert", "Ctrl+I", "select invert");
  list.add_line("Grow", "Ctrl+=", "select grow");
  list.add_line("Shrink", "Ctrl+-", "select shrink");
  list.group("Select");
  list.add_line("Component", "Ctrl+L", "select component");
  list.add_line("Edge loop", "", "select loop");
  list.add_line("Edge ring", "", "select ring");
  list.add_line("Border", "", "select border");
}

void add_view(ActionList& list) {
  list.group("View");
  list.add("Frame all", "Home", [](Editor& editor) { editor.fly_to(editor.lens.camera.scene()); });
  list.add("Frame selection", ".", &Editor::frame_selection);
  list.group("View");
  list.add_style("Wireframe", "Z", &Style::wireframe);
  list.add_style("Materials", "Shift+Z", &Style::materials);
  list.add_style("Defects", "D", &Style::defects);
  list.add_choice<BackFaces>(
      {{"Back faces in red", BackFaces::warn},
       {"Back faces hidden", BackFaces::cull},
       {"Back faces plain", BackFaces::show}},
      [](auto& editor) -> auto& { return editor.settings.style.back_faces; });
  list.add_choice<Topology>({{"Draw as triangles", Topology::triangles},
                             {"Draw as strips", Topology::strips},
                             {"Draw as fans", Topology::fans},
                             {"Draw as lines", Topology::lines},
                             {"Draw as points", Topology::points}},
                            [](auto& editor) -> auto& { return editor.settings.flatten.topology; });
  list.group("View");
  list.add_insight("Borders", &Insights::borders);
  list.add_insight("Normals", &Insights::normals);
  list.add_insight("UV seams", &Insights::seams);
  list.add_insight("Triangle quality", &Insights::quality);
  list.add_insight("Distance from the file", &Insights::distance);
  list.add_insight("Vertices split for the GPU", &Insights::splits);
}

std::vector<Action> make_actions() {
  ActionList list;
  add_file_and_edit(list);
  add_select(list);
  for (const edit::Command& command : edit::commands())
    list.all.push_back({command.menu,
                        command.title,
                        command.key,
                        [&command](Editor& editor) { editor.apply(command); },
                        {},
                        false,
                        &command});
  add_view(list);
  list.group("Help");
  list.add_dialog("Mouse and keys", "F1", Dialog::help);
  return std::move(list.all);
}

}  // namespace

std::span<const Action> actions() {
  static const std::vector<Action> table = make_actions();
  return table;
}

}  // namespace hem::view
