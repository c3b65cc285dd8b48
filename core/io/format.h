#pragma once

#include <optional>
#include <string>

#include "hem/core/detect/defect.h"
#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

enum class Format : std::uint8_t { obj, stl, ply, off, glb };

/// The format that a file's extension names. Throws Error if there is none.
Format format_of(const Path& path);

/// Such as "STL".
std::string_view name(Format format);

/// Solid for the formats that exist to describe solids, otherwise surface.
constexpr Goal default_goal(Format format) {
  return format == Format::stl ? Goal::solid : Goal::surface;
}

constexpr bool holds_parts(Format format) { return format == Format::obj || format == Format::glb; }

/// The unit and up axis that a format implies.
Frame frame_of(Format format);

/// Turns and scales a model's instances into another frame, as far as both frames are known, and
/// then by `scale`. Returns a sentence that says what was done; empty if nothing was.
std::string convert_frame(Model& model, const Frame& to, double scale = 1);

}  // namespace hem
