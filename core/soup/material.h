#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hem/core/geometry/vec.h"

namespace hem {

enum class TextureRole : std::uint8_t {
  color,
  opacity,
  emission,
  normal,
  bump,  ///< heights or, as many exporters have it, normals
  roughness,
  metallic,
  other,
};

/// One image of a material, and how it is laid on.
struct Texture {
  TextureRole role = TextureRole::color;
  std::string reference{};                     ///< the file, as the model names it
  std::shared_ptr<const std::string> bytes{};  ///< its contents; null if it was not found
  Vec2 scale = Vec2::Ones();
  Vec2 offset = Vec2::Zero();
  bool clamped = false;
  std::string statement = "map_Kd";  ///< its MTL keyword and options, written back as they were

  bool operator==(const Texture&) const = default;
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// How a surface looks. What a file did not state is left empty.
struct Material {
  std::string name{};
  bool defined = true;          ///< false if only the name is known
  std::optional<Vec3> color{};  ///< linear RGB
  std::optional<Vec3> emission{};
  std::optional<double> opacity{};
  std::optional<double> shininess{};  ///< the Phong exponent
  std::optional<double> roughness{};
  std::optional<double> metallic{};
  std::optional<AlphaMode> alpha_mode{};
  bool double_sided = false;
  bool factors_scale_maps = false;  ///< as in glTF; otherwise a map stands in for its factor
  std::vector<Texture> textures{};
  std::vector<std::string> other_statements{};  ///< MTL lines that are only carried

  /// The texture with that role, if its image was found.
  const Texture* texture(TextureRole role) const {
    for (const Texture& candidate : textures)
      if (candidate.role == role && candidate.bytes) return &candidate;
    return nullptr;
  }

  bool operator==(const Material&) const = default;
};

}  // namespace hem
