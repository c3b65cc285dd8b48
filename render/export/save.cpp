#include "hem/render/export/save.h"

#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/fit.h"
#include "hem/core/io/source.h"
#include "hem/core/io/write.h"
#include "hem/render/export/gltf/writer.h"
#include "hem/render/export/plain.h"

namespace hem {
namespace {

/// The options in the form that a target can hold. Throws Error where there is none.
ExportOptions suited(ExportOptions options, Format format, const Path& path) {
  FlattenOptions& flatten = options.flatten;
  const auto refuse_if = [&](bool is_asked, const char* what) {
    if (is_asked)
      throw Error(fmt::format("{}: {} cannot hold {}", path.string(),
                              format == Format::three_js ? "three.js JSON" : name(format), what));
  };
  refuse_if(options.is_compressed && !is_gltf(format), "compressed buffers; .glb and .gltf can");
  if (flatten.topology == Topology::strips && is_gltf(format))
    flatten.topology = Topology::joined_strips;
  if (format == Format::raw) return options;

  refuse_if(flatten.topology == Topology::fans, "fans, having no primitive restart; .bin can");
  refuse_if(flatten.is_clockwise, "clockwise faces; .bin can");
  refuse_if(flatten.is_srgb, "sRGB colours, since its own are linear; .bin can");
  refuse_if(flatten.maps, "maps back to the mesh; .bin can");
  if (is_gltf(format)) {
    refuse_if(options.up == UpAxis::z, "Z up; .bin and .json can");
    refuse_if(flatten.is_v_up, "UVs that run upward; .bin can");
    return options;
  }
  refuse_if(flatten.topology == Topology::strips || flatten.topology == Topology::joined_strips,
            "strips; .bin and .glb can");
  flatten.is_v_up = true;                 // three.js turns images over as it loads them
  options.layout.keeps_positions = true;  // a geometry has no transform to undo a grid
  options.layout.is_interleaved = false;  // text has no layout
  return options;
}

void check_attributes(const Model& model, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto has_it = [&](const Part& part) {
      return part.soup.attributes.find(name) != nullptr;
    };
    if (name != channel::normal && name != channel::uv && name != channel::color &&
        name != channel::tangent && std::ranges::none_of(model.parts, has_it))
      throw Error(fmt::format("the model has no attribute '{}' of numbers", printable(name)));
  }
}

}  // namespace

Frame saved_frame(const Model& model, Format format, const ExportOptions& options) {
  Frame frame = frame_of(format, model);
  if (options.up && (format == Format::raw || format == Format::three_js)) frame.up = options.up;
  return frame;
}

std::string convert_to_saved_frame(Model& model, Format format, const ExportOptions& options,
                                   double scale) {
  if (options.up && !model.frame.up) model.frame.up = UpAxis::y;
  return convert_frame(model, saved_frame(model, format, options), scale);
}

std::vector<std::string> save_model(Model model, const Path& path, const ExportOptions& options) {
  const Format format = format_of(path);
  convert_to_saved_frame(model, format, options);
  if (!holds_buffers(format)) return write_model(std::move(model), path);

  const ExportOptions own = suited(options, format, path);
  for (const Path& needed : model.source ? model.source->files : std::vector<Path>())
    if (std::error_code absent; std::filesystem::equivalent(needed, path, absent))
      throw Error(path.string() + ": this is the buffer of the input, and stays");
  fit_to_format(model, format);
  if (own.flatten.attributes) check_attributes(model, *own.flatten.attributes);

  write_with_companions(path, [&](OutputFile& file, Companions& beside) {
    if (is_gltf(format)) write_gltf(model, file, format == Format::gltf ? &beside : nullptr, own);
    if (format == Format::raw) write_raw(model, file, beside, own);
    if (format == Format::three_js) write_three_js(model, file, beside, own);
  });
  return std::move(model.dropped);
}

}  // namespace hem
