#pragma once

#include <functional>

#include "hem/core/io/3mf/model_text.h"
#include "hem/core/io/3mf/properties.h"
#include "hem/core/soup/soup.h"

namespace hem::three_mf {

/// The number in `Model::materials` of a base material, or of a texture group's entry 0.
using MaterialOf = std::function<Index(Property)>;

/// Reads a `mesh` element, with the channels of project.h where it needs them. Triangles without a
/// property of their own have `usual`.
Soup read_mesh(const ModelText& file, Node mesh, Property usual, const Properties& properties,
               const MaterialOf& material_of);

}  // namespace hem::three_mf
