#include <fmt/format.h>

#include "hem/apps/view/editor/actions.h"
#include "hem/apps/view/ui/panels.h"
#include "hem/apps/view/ui/theme.h"

namespace hem::view {
namespace {

/// The entries of the Select menu that depend on the model.
void draw_selectors(Editor& editor) {
  const std::vector<std::string>& materials = editor.summary.material_names;
  if (ImGui::BeginMenu("Material", !materials.empty())) {
    for (int i = 0; i < std::ssize(materials); ++i)
      if (row(i, materials[i], false)) editor.select_material(i);
    ImGui::EndMenu();
  }
  if (ImGui::BeginMenu("Defect", !editor.review.entries().empty())) {
    for (const DefectKind kind : defect_kinds)
      if (!editor.review.entries(kind).empty() && ImGui::MenuItem(title_of(kind).c_str()))
        editor.run({fmt::format("select defect {}", name(kind))});
    ImGui::EndMenu();
  }
}

void draw_part_picker(Editor& editor) {
  const Summary& summary = editor.summary;
  const auto label = [&](Index part) {
    return fmt::format("Part {}  {}", part, summary.part_names[part]);
  };
  ImGui::SetNextItemWidth(em(9));
  if (!ImGui::BeginCombo("##part", summary.part ? label(*summary.part).c_str() : "All parts"))
    return;
  if (row(-1, "All parts", !summary.part)) editor.run({"select part all", "select none"});
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(summary.part_names.size())); clipper.Step();)
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      if (row(i, label(i), summary.part == i)) editor.run({fmt::format("select part {}", i)});
  ImGui::EndCombo();
}

}  // namespace

void draw_menus(Editor& editor) {
  std::span<const Action> all = actions();
  for_each_run(all, &Action::menu, [&](std::span<const Action> menu) {
    if (!ImGui::BeginMenu(std::string(menu[0].menu).c_str())) return;
    for (const Action& action : menu) {
      if (action.starts_group) ImGui::Separator();
      if (ImGui::MenuItem(std::string(action.title).c_str(), std::string(action.key).c_str(),
                          action.is_on && action.is_on(editor)))
        action.run(editor);
      if (action.command != nullptr) tooltip(action.command->help);
    }
    if (menu[0].menu == "Select") draw_selectors(editor);
    ImGui::EndMenu();
  });
}

void draw_toolbar(Editor& editor) {
  const auto button = [&](const char* label, std::string_view title, float gap) {
    // The menus have those that do not fit.
    if (ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x >
        ImGui::GetContentRegionAvail().x)
      return;
    const Action& action = *std::ranges::find(actions(), title, &Action::title);
    if (toggle_button(label, action.is_on(editor))) action.run(editor);
    tooltip(action.key.empty() ? std::string(title) : fmt::format("{} ({})", title, action.key));
    ImGui::SameLine(0, em(gap));
  };
  // It comes first, since no menu has it.
  if (editor.summary.part_names.size() > 1) {
    draw_part_picker(editor);
    ImGui::SameLine(0, em(0.8F));
  }
  button("Vertex", "Vertices", 0.1F);
  button("Edge", "Edges", 0.1F);
  button("Face", "Faces", 0.8F);
  button("X-ray", "X-ray boxes", 0.8F);
  button("Wire", "Wireframe", 0.1F);
  button("Borders", "Borders", 0.1F);
  button("Normals", "Normals", 0.1F);
  button("Seams", "UV seams", 0.1F);
  button("Quality", "Triangle quality", 0.1F);
  button("Splits", "Vertices split for the GPU", 0.8F);
}

void draw_status(Editor& editor) {
  Index vertices = 0;
  Index faces = 0;
  for (const Review::Part& part : editor.review.parts()) {
    vertices += part.vertices;
    faces += part.faces;
  }
  const std::string counts =
      editor.summary.file.empty() ? "" : fmt::format("{} vertices, {} faces", vertices, faces);
  const float right = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(counts.c_str()).x;
  ImGui::PushClipRect({0, 0}, {right - em(1), ImGui::GetIO().DisplaySize.y}, true);
  const Status& status = editor.status;
  if (editor.tool && editor.tool->is_dragging && status.tone != Status::Tone::refusal) {
    text(editor.tool->hint());
  } else if (status.text.empty()) {
    text(
        "Click or drag: select  |  Right drag: orbit  |  Shift + right drag: pan  |  Wheel: zoom  "
        "|  F1: help",
        dim_color);
  } else {
    text(status.text, status.tone == Status::Tone::plain ? ImGui::GetStyleColorVec4(ImGuiCol_Text)
                      : status.tone == Status::Tone::warning ? warning_color
                                                             : refusal_color);
    tooltip(status.text);
  }
  ImGui::PopClipRect();
  ImGui::SameLine(right);
  text(counts, dim_color);
}

}  // namespace hem::view
