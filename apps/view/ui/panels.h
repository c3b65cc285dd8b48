#pragma once

// The contents of the editor's panels. Each draws into the current ImGui window.

#include "hem/apps/view/editor/editor.h"

namespace hem::view {

/// Such as "T-junction".
std::string title_of(DefectKind kind);

void draw_menus(Editor& editor);
void draw_toolbar(Editor& editor);
void draw_status(Editor& editor);
void draw_defects(Editor& editor);
/// The tool's numbers, the inspector and the history.
void draw_sidebar(Editor& editor);

}  // namespace hem::view
