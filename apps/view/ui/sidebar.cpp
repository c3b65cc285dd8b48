#include <fmt/format.h>

#include "hem/apps/view/ui/panels.h"
#include "hem/apps/view/ui/theme.h"
#include "hem/core/base/strings.h"

namespace hem::view {
namespace {

/// Returns whether the number has changed.
bool draw_parameter(const edit::Parameter& parameter, double& number, double length) {
  using Unit = edit::Parameter::Unit;
  struct Range {
    double step, low, high;
  };
  const Range range = parameter.unit == Unit::length    ? Range{length / 300, 0, 1e300}
                      : parameter.unit == Unit::offset  ? Range{length / 100, -1e300, 1e300}
                      : parameter.unit == Unit::share   ? Range{0.005, 0.01, 0.99}
                      : parameter.unit == Unit::count   ? Range{0.05, 1, 1000}
                      : parameter.unit == Unit::degrees ? Range{0.5, -360, 360}
                                                        : Range{0.005, -1e300, 1e300};
  std::string label(parameter.name);
  std::transform(label.begin() + 1, label.end(), label.begin() + 1, to_lower);
  if (parameter.unit == Unit::axis) label = "Axis " + label;
  double shown = std::isnan(number) ? 0 : number;
  ImGui::AlignTextToFramePadding();
  text(label, dim_color);
  ImGui::SameLine(em(5));
  ImGui::SetNextItemWidth(-1);
  const char* format = std::isnan(number)              ? "automatic"
                       : parameter.unit == Unit::count ? "%.0f"
                                                       : "%.4g";
  const bool has_changed = ImGui::DragScalar(("##" + label).c_str(), ImGuiDataType_Double, &shown,
                                             static_cast<float>(range.step), &range.low,
                                             &range.high, format, ImGuiSliderFlags_AlwaysClamp);
  tooltip("Drag, or double-click to type");
  if (has_changed) number = shown;
  return has_changed;
}

void draw_tool(Editor& editor) {
  if (!editor.tool || editor.tool->numbers.empty()) return;
  Tool& tool = *editor.tool;
  heading(tool.command->title);
  for (std::size_t i = 0; i < tool.numbers.size(); ++i)
    if (draw_parameter(tool.command->parameters[i], tool.numbers[i], tool.length)) editor.preview();
  ImGui::Spacing();
}

void draw_inspector(const Summary& summary, float height) {
  heading(summary.facts.empty() ? "Inspector"
                                : fmt::format("Inspector: {} selected", summary.selected));
  ImGui::BeginChild("facts", {0, height}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  ImGui::PushTextWrapPos();
  if (summary.facts.empty())
    text("Click a vertex, an edge or a face to see its indices, attributes and half-edges.",
         dim_color);
  if (ImGui::BeginTable("table", 2, ImGuiTableFlags_SizingFixedFit)) {
    ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthFixed, em(3.9F));
    ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch);
    for (const Fact& fact : summary.facts) {
      ImGui::TableNextColumn();
      text(fact.label, fact.color ? on_screen(*fact.color) : dim_color);
      ImGui::TableNextColumn();
      text(fact.value);
    }
    ImGui::EndTable();
  }
  ImGui::PopTextWrapPos();
  ImGui::EndChild();
}

void draw_history(Editor& editor) {
  const Summary& summary = editor.summary;
  heading("History");
  ImGui::BeginChild("steps", {0, 0}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  const float pitch = ImGui::GetTextLineHeightWithSpacing();
  ImGuiListClipper clipper;
  for (clipper.Begin(summary.file.empty() ? 0 : static_cast<int>(summary.history.size()) + 1,
                     pitch);
       clipper.Step();)
    for (Index i = clipper.DisplayStart; std::cmp_less(i, clipper.DisplayEnd); ++i) {
      ImGui::PushStyleColor(ImGuiCol_Text, i > summary.steps_done
                                               ? dim_color
                                               : ImGui::GetStyleColorVec4(ImGuiCol_Text));
      if (row(static_cast<int>(i), i == 0 ? "as opened" : summary.history[i - 1],
              i == summary.steps_done))
        editor.go_to_step(i);
      ImGui::PopStyleColor();
    }
  static Index shown = 0;
  if (std::exchange(shown, summary.steps_done) != summary.steps_done)
    ImGui::SetScrollY(pitch * summary.steps_done - ImGui::GetWindowHeight() / 2);
  ImGui::EndChild();
}

}  // namespace

void draw_sidebar(Editor& editor) {
  draw_tool(editor);
  draw_inspector(editor.summary, std::max(em(4), ImGui::GetContentRegionAvail().y -
                                                     0.38F * ImGui::GetWindowHeight()));
  ImGui::Spacing();
  draw_history(editor);
}

}  // namespace hem::view
