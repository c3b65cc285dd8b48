#pragma once

#include "hem/core/io/companions.h"
#include "hem/render/export/options.h"

namespace hem {

/// Writes a fitted model as glTF 2.0: back into the asset that it came from, or else as a mesh for
/// each part and a node for each instance. With `beside` it is a .gltf, whose buffer and images go
/// there, and otherwise a GLB. What it has to leave out is added to `Model::dropped`.
void write_gltf(Model& model, OutputFile& file, Companions* beside, const ExportOptions& options);

}  // namespace hem
