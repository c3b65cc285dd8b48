#include "hem/apps/view/ui/theme.h"

#include <filesystem>

namespace hem::view {
namespace {

const ImVec4 accent_color(0.22F, 0.45F, 0.78F, 1);

ImVec4 grey(float level) { return {level, level * 1.04F, level * 1.16F, 1}; }

}  // namespace

void apply_theme(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Latin, Greek, Cyrillic and punctuation, for the names of files.
  static constexpr std::array<ImWchar, 9> glyphs{0x20,   0x24F,  0x370,  0x52F, 0x1E00,
                                                 0x1EFF, 0x2010, 0x2030, 0};
  if (std::filesystem::exists(HEM_FONT))
    io.Fonts->AddFontFromFileTTF(HEM_FONT, std::round(19 * scale), nullptr, glyphs.data());
  else
    io.FontGlobalScale = scale;

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {9, 3};
  style.ItemSpacing = {7, 6};
  style.CellPadding = {3, 1};
  style.IndentSpacing = 14;
  style.ScrollbarSize = 11;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> roles, const ImVec4& color) {
    for (const ImGuiCol role : roles) style.Colors[role] = color;
  };
  paint({ImGuiCol_Text}, {0.9F, 0.91F, 0.93F, 1});
  paint({ImGuiCol_TextDisabled}, dim_color);
  paint({ImGuiCol_WindowBg}, grey(0.11F));
  paint({ImGuiCol_MenuBarBg, ImGuiCol_ChildBg}, grey(0.08F));
  paint({ImGuiCol_PopupBg}, grey(0.13F));
  paint({ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Separator, ImGuiCol_Border,
         ImGuiCol_TitleBgActive, ImGuiCol_TitleBg},
        grey(0.21F));
  paint({ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
         ImGuiCol_HeaderHovered},
        grey(0.29F));
  paint({ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab,
         ImGuiCol_PlotHistogram},
        accent_color);
  paint({ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 0.45F});
  paint({ImGuiCol_ScrollbarBg}, {0, 0, 0, 0});
}

ImVec4 on_screen(const Eigen::Vector3f& linear) {
  const Eigen::Array3f seen = linear.array().pow(1 / 2.2F);
  return {seen.x(), seen.y(), seen.z(), 1};
}

void text(std::string_view words) {
  ImGui::TextUnformatted(words.empty() ? "" : words.data(),
                         words.empty() ? nullptr : words.data() + words.size());
}

void text(std::string_view words, const ImVec4& color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  text(words);
  ImGui::PopStyleColor();
}

void heading(std::string_view words) {
  text(words, dim_color);
  ImGui::Separator();
}

bool toggle_button(const char* label, bool is_on, float width) {
  for (const ImGuiCol role : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(role, is_on ? accent_color : ImGui::GetStyleColorVec4(role));
  const bool is_pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return is_pressed;
}

void tooltip(std::string_view words) {
  if (!ImGui::IsItemHovered() || words.empty()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(24));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool row(int id, std::string_view words, bool is_selected) {
  ImGui::PushID(id);
  const float left = ImGui::GetCursorPosX();
  const bool is_clicked = ImGui::Selectable("##row", is_selected);
  ImGui::SameLine(left, 0);
  text(words);
  ImGui::PopID();
  return is_clicked;
}

}  // namespace hem::view
