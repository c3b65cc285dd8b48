#pragma once

#include <string>
#include <vector>

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

/// Writes an OBJ, STL, PLY, OFF or 3MF file, with any materials and textures; for glTF and other
/// GPU buffers see render/export/save.h. `Model::is_text` picks the encoding of STL and PLY.
///
/// Returns what the model's source had and the file does not. Throws Error if it cannot write, and
/// then leaves every file as it was.
std::vector<std::string> write_model(Model model, const Path& path);

}  // namespace hem
