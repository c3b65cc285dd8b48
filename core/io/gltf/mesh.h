#pragma once

#include "hem/core/io/gltf/document.h"
#include "hem/core/io/read.h"

namespace hem::gltf {

/// Throws Error if the meshes are too large together. Primitives may share their data, so the size
/// of the file does not limit theirs.
void check_corner_total(const Json& asset);

/// All primitives of a mesh as one soup, with their split vertices joined.
Soup read_mesh(const Document& document, const Json& mesh, const ReadOptions& options);

}  // namespace hem::gltf
