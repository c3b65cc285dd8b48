#include "hem/apps/view/ui/dialogs.h"

#include <fmt/format.h>

#include "hem/apps/view/editor/actions.h"
#include "hem/apps/view/ui/theme.h"
#include "hem/core/base/strings.h"

namespace hem::view {
namespace {

constexpr ImGuiWindowFlags dialog_flags =
    ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse;

void centre_next_window() {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, size);
}

const char* title_of_dialog(Dialog dialog) {
  return std::array{"",
                    "Open",
                    "Save as",
                    "Export buffers",
                    "Save script",
                    "Unsaved changes",
                    "Not a manifold yet",
                    "Mouse and keys"}[static_cast<std::size_t>(dialog)];
}

std::optional<FileBrowser> browser_for(Dialog dialog, Path file) {
  std::vector<std::string> models{".obj", ".stl", ".ply", ".off", ".3mf", ".glb", ".gltf"};
  std::ranges::rotate(models, std::ranges::find(models, file.extension().string()));
  switch (dialog) {
    case Dialog::open: return FileBrowser(file, models, false);
    case Dialog::save_as: return FileBrowser(file, models, true);
    case Dialog::export_buffers:
      return FileBrowser(file.replace_extension(".glb"), {".glb", ".gltf", ".bin", ".json"}, true);
    case Dialog::save_script: return FileBrowser(file.replace_extension(".hem"), {".hem"}, true);
    default: return std::nullopt;
  }
}

void draw_help_row(std::string_view what, std::string_view how, float tab) {
  const float left = ImGui::GetCursorPosX();
  text(what);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + em(tab));
  text(how, dim_color);
}

void draw_help() {
  const auto draw_keys = [](std::initializer_list<std::string_view> menus) {
    for (const std::string_view menu : menus) {
      heading(menu);
      for (const Action& action : actions())
        if (action.menu == menu && !action.key.empty())
          draw_help_row(action.title, action.key, 7.2F);
      ImGui::Spacing();
    }
  };
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.3F), em(0.15F)});
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.7F), 0});
  if (ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingFixedFit)) {
    ImGui::TableNextColumn();
    heading("Mouse");
    for (const auto& [what, how] : {std::pair("Select", "Click, or drag a box"),
                                    {"Add to it", "Shift"},
                                    {"Take from it", "Ctrl + box"},
                                    {"Edge loop", "Alt + click"},
                                    {"Edge ring", "Ctrl + Alt + click"},
                                    {"Move", "Drag the selection"},
                                    {"Orbit", "Right, middle or Alt drag"},
                                    {"Pan", "The same with Shift"},
                                    {"Zoom", "Wheel"}})
      draw_help_row(what, how, 5.2F);
    ImGui::Spacing();
    heading("While dragging");
    for (const auto& [what, how] : {std::pair("Lock an axis", "X, Y, Z"),
                                    {"Exact value", "Type it"},
                                    {"Confirm", "Click, or Enter"},
                                    {"Cancel", "Right click, or Esc"}})
      draw_help_row(what, how, 5.2F);
    ImGui::TableNextColumn();
    draw_keys({"Mesh", "Vertex", "Face"});
    ImGui::TableNextColumn();
    draw_keys({"Edge", "Select"});
    ImGui::TableNextColumn();
    draw_keys({"File", "Edit", "View"});
    ImGui::EndTable();
  }
  ImGui::PopStyleVar(2);
}

}  // namespace

void Dialogs::draw(Editor& editor) {
  draw_progress(editor);
  if (std::exchange(shown_, editor.dialog) != editor.dialog)
    browser_ = browser_for(editor.dialog, editor.summary.file);
  const std::string title = fmt::format("{}###dialog", title_of_dialog(shown_));
  if (shown_ != Dialog::closed && !ImGui::IsPopupOpen(title.c_str()))
    ImGui::OpenPopup(title.c_str());
  centre_next_window();
  if (!ImGui::BeginPopupModal(title.c_str(), nullptr, dialog_flags)) return;
  if (shown_ == Dialog::closed) {
    ImGui::CloseCurrentPopup();
  } else {
    draw_contents(editor);
    if (shown_ != Dialog::help) ImGui::SameLine();
    if (ImGui::Button(shown_ == Dialog::help ? "Close" : "Cancel", {em(6), 0})) editor.dismiss();
  }
  ImGui::EndPopup();
}

void Dialogs::draw_contents(Editor& editor) {
  if (browser_) {
    if (const std::optional<Path> file = browser_->draw()) editor.choose_file(*file);
  } else if (shown_ == Dialog::unsaved) {
    text(fmt::format("Save the changes to {} first?",
                     printable(editor.summary.file.filename().string())));
    ImGui::Spacing();
    if (toggle_button("Save", true, em(6))) editor.leave(true);
    ImGui::SameLine();
    if (ImGui::Button("Discard", {em(6), 0})) editor.leave(false);
  } else if (shown_ == Dialog::not_manifold) {
    text(
        "Edits need an oriented manifold, and this model is none yet.\nRepairing its surface makes "
        "it one, and can be undone.");
    ImGui::Spacing();
    if (toggle_button("Repair", true, em(6))) editor.make_manifold();
  } else {
    draw_help();
  }
}

void Dialogs::draw_progress(Editor& editor) {
  if (!editor.session.is_busy())
    busy_since_ = -1;
  else if (busy_since_ < 0)
    busy_since_ = ImGui::GetTime();
  if (busy_since_ < 0 || ImGui::GetTime() - busy_since_ < 0.3 ||
      (editor.tool && editor.tool->is_dragging))
    return;
  centre_next_window();
  ImGui::Begin("progress", nullptr, dialog_flags | ImGuiWindowFlags_NoTitleBar);
  const auto [stage, share] = editor.session.stage();
  text(fmt::format("{}...  {:.0f} s", stage, ImGui::GetTime() - busy_since_));
  ImGui::ProgressBar(static_cast<float>(share), {em(14), 0}, "");
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) editor.session.cancel();
  ImGui::End();
}

}  // namespace hem::view
