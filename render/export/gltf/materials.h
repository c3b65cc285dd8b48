#pragma once

#include <list>

#include "hem/render/buffers/appearance.h"
#include "hem/render/export/gltf/builder.h"

namespace hem::gltf {

/// Writes materials and their images. Those of the source stay as they are there, unless the model
/// has changed them.
class MaterialWriter {
 public:
  /// With `beside`, images that were files stay files.
  MaterialWriter(Builder& builder, Model& model, const Asset* source, Companions* beside);

  /// The number in the file of one of the model's materials, or of `none`; null for glTF's default.
  const Json& number_of(Index material);

 private:
  Json convert(const Material& material);
  Json add_texture(const Texture& texture);
  void store(Texture image, Json& entry);

  Builder& builder_;
  Model& model_;
  const Asset* source_;
  Companions* beside_;
  Appearances appearances_;
  std::map<Index, Json> numbers_;
  std::map<std::string_view, std::size_t> images_;
  std::map<Json, std::size_t> samplers_and_textures_;
  std::list<std::shared_ptr<const std::string>> bytes_;  // that views and `images_` show
};

}  // namespace hem::gltf
