#pragma once

#include "hem/core/io/resources.h"

namespace hem {

/// Adds the materials of the libraries that one `mtllib` statement names.
void read_material_libraries(std::string_view statement, Resources& resources, Model& model);

/// Writes the model's materials and textures. Returns the libraries that an OBJ has to name.
std::vector<std::string> write_material_library(const Model& model, Companions& companions);

}  // namespace hem
