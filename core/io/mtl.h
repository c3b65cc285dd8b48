#pragma once

#include "hem/core/io/companions.h"
#include "hem/core/io/resources.h"

namespace hem {

/// Adds the materials of the libraries that `mtllib` statements name. The first of a name counts.
void read_material_libraries(std::span<const std::string_view> statements, Resources& resources,
                             Model& model);

/// Writes the model's materials and textures. Returns the libraries that an OBJ has to name.
std::vector<std::string> write_material_library(const Model& model, Companions& companions);

}  // namespace hem
