#pragma once

#include "hem/core/io/gltf/document.h"

namespace hem::gltf {

/// Adds an instance for each appearance of a mesh in the default scene, and names the parts that
/// have no name after their nodes. A file that shows nothing gets each mesh once.
void read_scene(const Document& document, Model& model);

}  // namespace hem::gltf
