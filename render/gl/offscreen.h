#pragma once

#include <functional>

#include "hem/render/buffers/image.h"

namespace hem::gl {

/// Calls `draw` with an OpenGL 3.3 core context and a framebuffer of this size, and returns the
/// picture. It needs no display. Throws Error if EGL offers no such context.
Image draw_offscreen(int width, int height, const std::function<void()>& draw);

}  // namespace hem::gl
