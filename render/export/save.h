#pragma once

#include <string>
#include <vector>

#include "hem/render/export/glb.h"

namespace hem {

/// Writes a model in the format that the extension names: GLB, or any that `write_model` knows.
/// The model's unit and up axis are converted where both it and the format have them.
///
/// Returns what the model's source had and the file does not. Throws Error if it cannot write, and
/// then leaves every file as it was.
std::vector<std::string> save_model(Model model, const Path& path, const GlbOptions& options = {});

}  // namespace hem
