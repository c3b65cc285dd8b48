#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hem/core/soup/material.h"

namespace hem {

/// A material's images as glTF wants them. Each texture's bytes are a PNG or a JPEG.
struct Maps {
  std::optional<Texture> color_map{};  ///< with the opacity map as its alpha
  std::optional<Texture> emission_map{};
  std::optional<Texture> normal_map{};
  std::optional<Texture> metallic_roughness_map{};
  std::vector<TextureRole> packed{};   ///< the maps that have become a channel of these
  std::vector<std::string> dropped{};  ///< what of the material this leaves out
};

/// A material in glTF's metallic-roughness terms, which the viewer shares.
struct Appearance : Maps {
  Vec3 color = Vec3::Ones();
  double opacity = 1;
  Vec3 emission = Vec3::Zero();
  double metallic = 0;
  double roughness = 0.7;
  AlphaMode alpha_mode = AlphaMode::opaque;
};

/// The appearances of materials. Those that have their textures in common share the work on them.
class Appearances {
 public:
  Appearance of(const Material& material);

 private:
  struct Known {
    std::vector<Texture> textures;  // which keeps the addresses in the key from being used again
    Maps maps;
  };
  std::map<std::string, Known> known_;
};

/// A texture's offset for the UVs of RenderBuffers, whose v runs down from the top.
inline Vec2 offset_from_top(const Texture& texture) {
  return {texture.offset.x(), 1 - texture.scale.y() - texture.offset.y()};
}

}  // namespace hem
