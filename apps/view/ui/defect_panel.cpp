#include <fmt/format.h>

#include <utility>

#include "hem/apps/view/ui/panels.h"
#include "hem/apps/view/ui/theme.h"
#include "hem/render/buffers/overlays.h"

namespace hem::view {
namespace {

/// Longer lists scroll by themselves, so that every kind stays in reach.
constexpr int most_rows = 6;

void draw_entries(Editor& editor, std::span<const Review::Entry> entries, bool shows_focus) {
  const float pitch = ImGui::GetTextLineHeightWithSpacing();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, ImVec4(0, 0, 0, 0));
  ImGui::BeginChild("entries", {0, pitch * std::min<int>(count(entries), most_rows)});
  ImGui::PopStyleColor();
  ImGui::Indent(em(1.05F));
  if (shows_focus)
    ImGui::SetScrollY(pitch * (std::ranges::lower_bound(entries, *editor.focus) - entries.begin() -
                               most_rows / 2.F));
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(entries.size()), pitch); clipper.Step();)
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Review::Entry& entry = entries[i];
      const std::string part =
          editor.summary.part_names.size() > 1 ? fmt::format("part {}, ", entry.part) : "";
      if (row(i, part + describe(entry.kind, editor.review[entry]), editor.focus == entry))
        editor.focus_on(entry);
    }
  ImGui::EndChild();
}

void draw_kind(Editor& editor, DefectKind kind, bool shows_focus) {
  const std::span<const Review::Entry> entries = editor.review.entries(kind);
  if (entries.empty()) return;
  ImGui::PushID(std::to_underlying(kind));
  if (shows_focus) ImGui::SetNextItemOpen(true);
  ImGui::SetCursorPosX(0);
  const bool is_open = ImGui::TreeNodeEx(
      "##kind", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_AllowItemOverlap |
                    ImGuiTreeNodeFlags_SpanAvailWidth |
                    (is_note(kind) ? 0 : ImGuiTreeNodeFlags_DefaultOpen));
  ImGui::SameLine(em(1.7F));
  text(title_of(kind), is_note(kind) ? dim_color
                                     : on_screen(highlight_of(kind).color * 0.85F +
                                                 Eigen::Vector3f::Constant(0.15F)));
  ImGui::SameLine();
  text(std::to_string(entries.size()), dim_color);
  if (!is_note(kind) || kind == DefectKind::unused_vertex) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize("Mend").x -
                    2 * ImGui::GetStyle().FramePadding.x);
    if (ImGui::SmallButton("Mend")) editor.mend(kind);
    tooltip("Mend all of this kind");
  }
  if (is_open) draw_entries(editor, entries, shows_focus);
  ImGui::PopID();
}

void draw_defect_buttons(Editor& editor, float half) {
  const Review& review = editor.review;
  const bool has_errors = !review.entries().empty() && !is_note(review.entries()[0].kind);
  ImGui::BeginDisabled(!has_errors);
  if (toggle_button("Mend all", has_errors, -1)) editor.mend_all();
  ImGui::EndDisabled();
  ImGui::BeginDisabled(review.entries().empty());
  if (ImGui::Button("Previous", {half, 0})) editor.step_focus(-1);
  ImGui::SameLine();
  if (ImGui::Button("Next", {half, 0})) editor.step_focus(1);
  ImGui::EndDisabled();
  ImGui::BeginDisabled(!editor.focus);
  if (ImGui::Button("Mend this", {half, 0})) editor.mend(*editor.focus);
  ImGui::SameLine();
  if (ImGui::Button("Select this", {half, 0})) editor.select_defect(*editor.focus);
  ImGui::EndDisabled();
  if (!review.is_current())
    text("Checking...", dim_color);
  else if (has_errors)
    text(fmt::format("Not a sound {}", name(editor.goal)), warning_color);
  else if (!editor.summary.file.empty())
    text(fmt::format("A sound {}", name(editor.goal)), good_color);
}

}  // namespace

std::string title_of(DefectKind kind) {
  std::string title(name(kind));
  for (std::size_t i = 0; i < title.size(); ++i)
    if (title[i] == '_')
      title[i] = i == 1 || title.substr(0, i) == "non" || title.substr(0, i) == "self" ? '-' : ' ';
  title[0] = static_cast<char>(title[0] - 'a' + 'A');
  return title;
}

void draw_defects(Editor& editor) {
  heading("Defects");
  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  if (toggle_button("As a surface", editor.goal == Goal::surface, half))
    editor.set_goal(Goal::surface);
  tooltip("For rendering and editing: holes and overlaps are allowed");
  ImGui::SameLine();
  if (toggle_button("As a solid", editor.goal == Goal::solid, half)) editor.set_goal(Goal::solid);
  tooltip("For printing and simulation: closed, and free of self-intersections");
  draw_defect_buttons(editor, half);

  static std::optional<Review::Entry> shown;
  const bool is_new_focus = std::exchange(shown, editor.focus) != editor.focus && editor.focus;
  ImGui::BeginChild("kinds", {0, 0}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  for (const DefectKind kind : defect_kinds)
    draw_kind(editor, kind, is_new_focus && editor.focus->kind == kind);
  ImGui::EndChild();
}

}  // namespace hem::view
