#pragma once

// How the widgets look, and the pieces that all panels use.

#include <imgui.h>

#include <string_view>

#include "hem/core/geometry/vec.h"

namespace hem::view {

/// Loads the font and sets the style, for a screen that has this many pixels to the usual one.
void apply_theme(float scale);

/// A length in heights of the font.
inline float em(float heights) { return heights * ImGui::GetFontSize(); }

inline const ImVec4 dim_color(0.62F, 0.65F, 0.7F, 1);
inline const ImVec4 good_color(0.45F, 0.85F, 0.55F, 1);
inline const ImVec4 warning_color(1, 0.8F, 0.35F, 1);
inline const ImVec4 refusal_color(1, 0.5F, 0.45F, 1);

/// A linear colour as the screen has it.
ImVec4 on_screen(const Eigen::Vector3f& linear);

/// Text that is never taken for a format or a label.
void text(std::string_view words);
void text(std::string_view words, const ImVec4& color);
void heading(std::string_view words);
/// A button that is lit while `is_on`.
bool toggle_button(const char* label, bool is_on, float width = 0);
/// Explains the last widget while the mouse is over it.
void tooltip(std::string_view words);
/// A row that can be clicked, whose text may come from a file.
bool row(int id, std::string_view words, bool is_selected);

}  // namespace hem::view
