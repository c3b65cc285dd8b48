#pragma once

#include "hem/core/io/gltf/document.h"

namespace hem::gltf {

/// Loads the images, and returns them. Those that cannot be found are listed in `model.missing`.
std::vector<Texture> read_images(const Document& document, Resources& resources, Model& model);

/// As much of a material as the viewer and other formats can use.
Material read_material(const Json& asset, const Json& material, std::span<const Texture> images);

}  // namespace hem::gltf
