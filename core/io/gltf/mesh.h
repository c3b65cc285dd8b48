#pragma once

#include "hem/core/io/gltf/document.h"

namespace hem::gltf {

/// All primitives of a mesh as one soup, with their split vertices joined.
Soup read_mesh(const Document& document, const Json& mesh);

}  // namespace hem::gltf
