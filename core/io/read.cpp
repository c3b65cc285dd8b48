#include "hem/core/io/read.h"

#include <fmt/core.h>

#include "hem/core/base/error.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/source.h"

namespace hem {
namespace {

Model decode(const Path& path, Format format, const ReadOptions& options) {
  const InputFile file(path);
  if (file.bytes().empty()) throw Error("the file is empty");
  if (file.bytes().starts_with("version https://git-lfs"))
    throw Error("line 1: this is a Git LFS pointer, not the model; run 'git lfs pull'");
  Resources resources(path, options.resource_root);
  switch (format) {
    case Format::obj: return read_obj(file.bytes(), resources);
    case Format::stl: return read_stl(file.bytes());
    case Format::ply: return read_ply(file.bytes(), resources);
    case Format::off: return read_off(file.bytes());
    case Format::glb:
    case Format::gltf: return read_gltf(file.bytes(), resources, options);
    case Format::three_mf: return read_3mf(file.bytes());
    default: throw Error(fmt::format("{} can be written but not read", name(format)));
  }
}

}  // namespace

Model read_model(const Path& path, const ReadOptions& options) {
  const Format format = format_of(path);
  try {
    Model model = decode(path, format, options);
    if (std::ranges::all_of(model.parts, [](const Part& part) {
          return part.soup.faces.empty() && part.soup.lines.empty() && part.soup.points.empty();
        }))
      throw Error("the file holds no faces");
    if (!model.source) model.frame = frame_of(format);
    return model;
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string carried_name(const std::string& name) {
  constexpr std::array reserved{channel::normal,  channel::uv,       channel::color,
                                channel::tangent, channel::skin,     channel::material,
                                channel::group,   channel::smoothing};
  if (name.starts_with(source_prefix)) return '_' + name;
  return std::ranges::contains(reserved, name) ? name + "_value" : name;
}

void scale_byte_colors(Channel& colors) {
  // A little over 1 is a bright fraction, unless all are whole. An alpha may be missing, as NaN.
  const auto is_byte = [](double value) { return std::isnan(value) || value == std::floor(value); };
  if (std::ranges::none_of(colors.values, [](double value) { return value > 1; }) ||
      !std::ranges::all_of(colors.values, is_byte))
    return;
  for (double& value : colors.values) value /= 255;
  colors.type = Scalar::uint8;
}

}  // namespace hem
