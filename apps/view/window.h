#pragma once

#include "hem/apps/view/scene.h"

namespace hem::view {

inline constexpr const char* controls =
    "Drag: orbit    Right, middle or Shift drag: pan    Wheel: zoom    Drop a file: open it\n"
    "F: fit    W: wireframe    B: back faces (red, culled, plain)    D: defects    M: materials    "
    "Q: quit";

/// Shows a file in a window until that is closed. Throws Error if there is no display.
void show(const Path& file, const Settings& settings);

}  // namespace hem::view
