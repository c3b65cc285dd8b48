#pragma once

#include <optional>
#include <string>

#include "hem/core/detect/defect.h"
#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

enum class Format : std::uint8_t {
  obj,
  stl,
  ply,
  off,
  glb,
  gltf,
  three_mf,
  raw,       ///< GPU buffers in a .bin, with a .json layout; only written
  three_js,  ///< three.js's BufferGeometry, a .json; only written
};

constexpr bool is_gltf(Format format) { return format == Format::glb || format == Format::gltf; }

/// Whether a format holds GPU buffers, which takes hem::render to write.
constexpr bool holds_buffers(Format format) {
  return is_gltf(format) || format == Format::raw || format == Format::three_js;
}

/// The format that a file's extension names. Throws Error if there is none.
Format format_of(const Path& path);

/// Whether a file's extension is that of a format that can be read.
bool names_a_model(const Path& path);

/// Such as "STL".
std::string_view name(Format format);

/// Solid for the formats that exist to describe solids, otherwise surface.
constexpr Goal default_goal(Format format) {
  return format == Format::stl || format == Format::three_mf ? Goal::solid : Goal::surface;
}

constexpr bool holds_parts(Format format) {
  return format == Format::obj || format == Format::three_mf || is_gltf(format);
}

/// The unit and up axis that a format implies.
Frame frame_of(Format format);

/// The same for saving a model: a 3MF project keeps its own unit.
Frame frame_of(Format format, const Model& model);

/// Such as "mm"; empty for a length that is none of `units`.
std::string_view unit_name(double metres);

struct Unit {
  std::string_view symbol;
  std::string_view word;  ///< as 3MF spells it
  double metres;
};
inline constexpr std::array<Unit, 6> units{{{"um", "micron", 1e-6},
                                            {"mm", "millimeter", 1e-3},
                                            {"cm", "centimeter", 1e-2},
                                            {"m", "meter", 1},
                                            {"in", "inch", 0.0254},
                                            {"ft", "foot", 0.3048}}};

/// Turns and scales a model's instances into another frame, as far as both frames are known, and
/// then by `scale`. Returns a sentence that says what was done; empty if nothing was.
std::string convert_frame(Model& model, const Frame& to, double scale = 1);

}  // namespace hem
