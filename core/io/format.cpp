#include "hem/core/io/format.h"

#include <fmt/format.h>

#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/source.h"

namespace hem {
namespace {

constexpr std::array<std::string_view, 9> names{"OBJ",  "STL", "PLY", "OFF", "GLB",
                                                "glTF", "3MF", "BIN", "JSON"};

}  // namespace

Format format_of(const Path& path) {
  for (std::size_t i = 0; i < names.size(); ++i)
    if (same_word(path.extension().string(), fmt::format(".{}", names[i])))
      return static_cast<Format>(i);
  throw Error(
      fmt::format("{}: unknown format; the extension must be .obj, .stl, .ply, .off, .glb, .gltf "
                  "or .3mf, or for an export .bin or .json",
                  path.string()));
}

bool names_a_model(const Path& path) {
  return std::any_of(names.begin(), names.begin() + static_cast<int>(Format::raw),
                     [&](std::string_view name) {
                       return same_word(path.extension().string(), fmt::format(".{}", name));
                     });
}

std::string_view name(Format format) { return names[std::to_underlying(format)]; }

Frame frame_of(Format format) {
  if (format == Format::stl || format == Format::three_mf) return {0.001, UpAxis::z};
  if (is_gltf(format)) return {1, UpAxis::y};
  if (format == Format::three_js) return {.up = UpAxis::y};
  return {};
}

Frame frame_of(Format format, const Model& model) {
  return keeps_source(model, format) ? model.source->frame : frame_of(format);
}

std::string_view unit_name(double metres) {
  const auto unit = std::ranges::find(units, metres, &Unit::metres);
  return unit == units.end() ? "" : unit->symbol;
}

std::string convert_frame(Model& model, const Frame& to, double scale) {
  Frame& from = model.frame;
  std::vector<std::string> done;
  Transform change = Transform::Identity();
  if (from.metres_per_unit && to.metres_per_unit)
    scale *= *from.metres_per_unit / *to.metres_per_unit;
  if (scale != 1) {
    change.scale(scale);
    done.push_back(fmt::format("scaled by {:g}", scale));
    if (to.metres_per_unit && from.metres_per_unit && *from.metres_per_unit != *to.metres_per_unit)
      done.back() += *to.metres_per_unit == 1       ? " into metres"
                     : *to.metres_per_unit == 0.001 ? " into millimetres"
                                                    : " into the file's own unit";
  }
  if (from.up && to.up && *from.up != *to.up) {
    const double sign = *to.up == UpAxis::y ? 1 : -1;
    change.linear() *= Eigen::Matrix3d{{1, 0, 0}, {0, 0, sign}, {0, -sign, 0}};
    done.emplace_back(*to.up == UpAxis::y ? "turned from Z up to Y up"
                                          : "turned from Y up to Z up");
  }
  model.move(change);
  if (to.metres_per_unit) from.metres_per_unit = to.metres_per_unit;
  if (to.up) from.up = to.up;
  return fmt::format("{}", fmt::join(done, " and "));
}

}  // namespace hem
