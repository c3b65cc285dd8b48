#pragma once

#include "hem/core/io/format.h"
#include "hem/render/export/options.h"

namespace hem {

/// Writes a model in the format that the extension names: .glb, .gltf, .bin (raw buffers), .json
/// (three.js), or any that `write_model` knows. The model's unit and up axis are converted where
/// both it and the format have them.
///
/// Returns what the model's source had and the file does not. Throws Error if it cannot write, and
/// then leaves every file as it was.
std::vector<std::string> save_model(Model model, const Path& path,
                                    const ExportOptions& options = {});

/// The frame that `save_model` converts a model into.
Frame saved_frame(const Model& model, Format format, const ExportOptions& options);

/// Does that conversion now, and returns what `convert_frame` says of it. If the options ask for an
/// up axis, a model without one counts as Y up.
std::string convert_to_saved_frame(Model& model, Format format, const ExportOptions& options,
                                   double scale = 1);

}  // namespace hem
