#pragma once

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"
#include "hem/render/buffers/flatten.h"

namespace hem {

struct GlbOptions {
  FlattenOptions flatten{};
  bool double_sided = false;
};

/// Writes a model as binary glTF 2.0: a mesh for each part, a node for each instance, and the
/// materials with their images. What it has to leave out is added to `Model::dropped`.
void write_glb(Model& model, OutputFile& file, const GlbOptions& options);

}  // namespace hem
