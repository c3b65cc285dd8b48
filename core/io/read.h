#pragma once

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

struct ReadOptions {
  /// A further folder in or below which the model may find its materials and textures.
  Path resource_root{};

  /// For a glTF that will only be flattened with all its attributes, which would split its vertices
  /// again: joins them only in a mesh where some are exact repeats.
  bool may_stay_split = false;
};

/// Reads an OBJ, STL, PLY, OFF, glTF or 3MF file, defects and all. Throws Error with the file's
/// name, the place and the cause. Companion files that cannot be found are listed in
/// `Model::missing`.
Model read_model(const Path& path, const ReadOptions& options = {});

}  // namespace hem
