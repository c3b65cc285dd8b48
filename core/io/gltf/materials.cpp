#include "hem/core/io/gltf/materials.h"

#include <fmt/format.h>

namespace hem::gltf {
namespace {

constexpr int clamp_to_edge = 33071;

bool is_jpeg(const Texture& image) { return image.bytes && image.bytes->starts_with("\xFF\xD8"); }

std::optional<Texture> read_texture(const Json& asset, const Json& info,
                                    std::span<const Texture> images) {
  if (info.is_null()) return std::nullopt;
  const Json& json = entry(asset, "textures", member(info, "index"));
  const Json* source = &member(json, "source");
  for (const Json& extension : member(json, "extensions"))  // such as WebP
    if (source->is_null()) source = &member(extension, "source");
  if (source->is_null()) return std::nullopt;
  const Json& image = entry(asset, "images", *source);

  Texture texture = images[whole(*source)];
  if (texture.reference.empty()) {
    const std::string type = image.value("mimeType", "image/png");
    texture.reference = fmt::format("texture{}.{}", whole(*source),
                                    is_jpeg(texture)       ? "jpg"
                                    : type == "image/webp" ? "webp"
                                    : type == "image/ktx2" ? "ktx2"
                                                           : "png");
  }
  if (json.contains("sampler"))
    texture.clamped = member(entry(asset, "samplers", json["sampler"]), "wrapS") == clamp_to_edge;
  if (const Json& laid = member(member(info, "extensions"), "KHR_texture_transform");
      !laid.is_null()) {
    const auto [u, v] = laid.value("offset", std::array{0.0, 0.0});
    texture.scale = Vec2(laid.value("scale", std::array{1.0, 1.0}).data());
    texture.offset = {u, 1 - texture.scale.y() - v};
  }
  return texture;
}

std::string mtl_statement(std::string keyword, const Texture& texture) {
  if (texture.scale != Vec2::Ones())
    keyword += fmt::format(" -s {} {} 1", texture.scale.x(), texture.scale.y());
  if (!texture.offset.isZero(0))
    keyword += fmt::format(" -o {} {} 0", texture.offset.x(), texture.offset.y());
  return texture.clamped ? keyword + " -clamp on" : keyword;
}

}  // namespace

std::vector<Texture> read_images(const Document& document, Resources& resources, Model& model) {
  std::vector<Texture> images;
  for (const Json& json : member(document.json, "images"))
    within("image", images.size(), [&] {
      Texture& image = images.emplace_back();
      const std::string uri = json.value("uri", "");
      if (uri.empty()) {
        entry(document.json, "bufferViews", member(json, "bufferView"));
        image.bytes = std::make_shared<std::string>(document.views[whole(json["bufferView"])]);
      } else if (uri.starts_with("data:")) {
        image.bytes = std::make_shared<std::string>(decode_data_uri(uri));
      } else {
        image.reference = file_of(uri);
        resources.load(image, resources.folder(), model);
      }
    });
  return images;
}

Material read_material(const Json& asset, const Json& material, std::span<const Texture> images) {
  const Json surface = material.value("pbrMetallicRoughness", Json::object());
  const Json& older = member(member(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
  const auto color = older.is_null()
                         ? surface.value("baseColorFactor", std::array{1.0, 1.0, 1.0, 1.0})
                         : older.value("diffuseFactor", std::array{1.0, 1.0, 1.0, 1.0});
  const std::string mode = material.value("alphaMode", "OPAQUE");
  Material read{
      .name = material.value("name", ""),
      .color = Vec3(color.data()),
      .emission = Vec3(material.value("emissiveFactor", std::array{0.0, 0.0, 0.0}).data()),
      .opacity = mode == "BLEND" ? color[3] : 1,
      .roughness = older.is_null() ? surface.value("roughnessFactor", 1.0)
                                   : 1 - older.value("glossinessFactor", 1.0),
      .metallic = older.is_null() ? surface.value("metallicFactor", 1.0) : 0,
      .alpha_mode = mode == "BLEND"  ? AlphaMode::blend
                    : mode == "MASK" ? AlphaMode::mask
                                     : AlphaMode::opaque,
      .double_sided = material.value("doubleSided", false),
      .factors_scale_maps = true};

  const auto add = [&](TextureRole role, const char* keyword, const Json& info) {
    std::optional<Texture> texture = read_texture(asset, info, images);
    if (!texture || (role == TextureRole::opacity && is_jpeg(*texture))) return;
    texture->role = role;
    texture->statement = mtl_statement(keyword, *texture);
    read.textures.push_back(*texture);
  };
  const Json& color_map =
      older.is_null() ? member(surface, "baseColorTexture") : member(older, "diffuseTexture");
  add(TextureRole::color, "map_Kd", color_map);
  if (read.alpha_mode != AlphaMode::opaque) add(TextureRole::opacity, "map_d", color_map);
  add(TextureRole::emission, "map_Ke", member(material, "emissiveTexture"));
  add(TextureRole::normal, "norm", member(material, "normalTexture"));
  add(TextureRole::roughness, "map_Pr -imfchan g", member(surface, "metallicRoughnessTexture"));
  add(TextureRole::metallic, "map_Pm -imfchan b", member(surface, "metallicRoughnessTexture"));
  add(TextureRole::other, "map_Ka", member(material, "occlusionTexture"));
  return read;
}

}  // namespace hem::gltf
