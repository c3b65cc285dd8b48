#include "hem/render/buffers/appearance.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hem/core/base/strings.h"
#include "hem/render/buffers/image.h"

namespace hem {
namespace {

double fraction(double value) { return value > 0 ? std::min(value, 1.0) : 0; }

bool has_transparency(const Image& image) {
  return std::ranges::any_of(image.pixels, [](const Image::Pixel& p) { return p[3] < 255; });
}

/// Tangent-space normal maps are mostly (128, 128, 255); height maps are grey.
bool looks_like_normals(const Image& image) {
  return std::ranges::count_if(image.pixels, [](const Image::Pixel& p) {
           return p[2] > p[0] && p[2] > p[1];
         }) > std::ssize(image.pixels) / 2;
}

Texture with_image(Texture texture, const Image& image) {
  texture.bytes = std::make_shared<const std::string>(encode_png(image));
  return texture;
}

/// Copies one channel of `from` into one of `to`, at the larger of their sizes.
void copy_channel(Image from, std::size_t source, Image& to, std::size_t target) {
  to = resized(to, std::max(to.width, from.width), std::max(to.height, from.height));
  from = resized(from, to.width, to.height);
  for (std::size_t i = 0; i < to.pixels.size(); ++i) to.pixels[i][target] = from.pixels[i][source];
}

class MapConverter {
 public:
  explicit MapConverter(const Material& material) : material_(material) {}

  Maps run() && {
    convert_color_and_opacity();
    convert_metallic_roughness();
    out_.emission_map = for_the_web(TextureRole::emission);
    out_.normal_map = for_the_web(TextureRole::normal);
    if (const std::optional<Image> bumps = decode(TextureRole::bump); bumps && !out_.normal_map) {
      if (looks_like_normals(*bumps))
        out_.normal_map = for_the_web(TextureRole::bump);
      else
        out_.dropped.emplace_back("height maps");
    }
    if (material_.texture(TextureRole::other) != nullptr)
      out_.dropped.emplace_back("ambient, specular and other maps");
    return std::move(out_);
  }

 private:
  std::optional<Image> decode(TextureRole role) {
    const Texture* texture = material_.texture(role);
    if (texture == nullptr) return std::nullopt;
    std::optional<Image> image = decode_image(*texture->bytes);
    if (!image)
      out_.dropped.push_back(fmt::format("the image '{}' (in no format that hem reads)",
                                         printable(texture->reference)));
    return image;
  }

  /// The texture, with its own bytes if they are fit for glTF.
  std::optional<Texture> for_the_web(TextureRole role) {
    const Texture* texture = material_.texture(role);
    if (texture != nullptr && !web_media_type(*texture->bytes).empty()) return *texture;
    const std::optional<Image> image = decode(role);
    return image ? std::optional(with_image(*texture, *image)) : std::nullopt;
  }

  void convert_color_and_opacity() {
    out_.color_map = for_the_web(TextureRole::color);
    if (out_.color_map) out_.packed.push_back(TextureRole::color);
    const std::optional<Image> mask = decode(TextureRole::opacity);
    if (!mask) return;
    out_.packed.push_back(TextureRole::opacity);
    const Texture& source = *material_.texture(TextureRole::opacity);
    if (out_.color_map && out_.color_map->bytes == source.bytes) return;  // it has its own alpha
    const bool in_alpha = has_transparency(*mask);
    Image image = (out_.color_map ? decode(TextureRole::color) : std::nullopt).value_or(white());
    copy_channel(*mask, in_alpha ? 3 : 1, image, 3);
    out_.color_map = with_image(out_.color_map.value_or(source), image);
  }

  void convert_metallic_roughness() {
    Image image = white();
    const Texture* source = nullptr;
    const auto pack = [&](TextureRole role, std::size_t target) {
      if (const std::optional<Image> map = decode(role)) {
        copy_channel(*map, target, image, target);
        out_.packed.push_back(role);
        source = material_.texture(role);
      }
    };
    pack(TextureRole::roughness, 1);
    pack(TextureRole::metallic, 2);
    if (source != nullptr) out_.metallic_roughness_map = with_image(*source, image);
  }

  static Image white() { return {1, 1, {{255, 255, 255, 255}}}; }

  const Material& material_;
  Maps out_;
};

Appearance with_factors(const Material& material, Maps maps) {
  Appearance look{std::move(maps)};
  look.color = material.color.value_or(Vec3::Ones()).unaryExpr(&fraction);
  look.emission = material.emission.value_or(Vec3::Zero()).unaryExpr(&fraction);
  look.opacity = fraction(material.opacity.value_or(1));
  look.metallic = fraction(material.metallic.value_or(0));
  // The Beckmann width that matches a Phong exponent (Walter et al. 2007), as glTF's roughness.
  if (material.shininess)
    look.roughness = std::pow(2 / (std::max(0.0, *material.shininess) + 2), 0.25);
  if (material.roughness) look.roughness = fraction(*material.roughness);

  // Modellers show a map in place of its factor, which they leave grey or black.
  const auto has_map = [&](TextureRole role) { return std::ranges::contains(look.packed, role); };
  if (!material.factors_scale_maps) {
    if (has_map(TextureRole::color)) look.color = Vec3::Ones();
    if (has_map(TextureRole::roughness)) look.roughness = 1;
    if (has_map(TextureRole::metallic)) look.metallic = 1;
    if (look.emission_map && look.emission.isZero()) look.emission = Vec3::Ones();
  }
  if (has_map(TextureRole::opacity) && look.opacity == 0) look.opacity = 1;
  look.alpha_mode =
      material.alpha_mode.value_or(look.opacity < 1                ? AlphaMode::blend
                                   : has_map(TextureRole::opacity) ? AlphaMode::mask
                                                                   : AlphaMode::opaque);
  return look;
}

}  // namespace

Appearance Appearances::of(const Material& material) {
  std::string key;
  for (const Texture& t : material.textures)
    key += fmt::format("{} {} {} {} {} {} {};", std::to_underlying(t.role), fmt::ptr(t.bytes.get()),
                       t.scale.x(), t.scale.y(), t.offset.x(), t.offset.y(), t.clamped);
  const auto [entry, is_new] = known_.try_emplace(key);
  if (is_new) entry->second = {material.textures, MapConverter(material).run()};
  return with_factors(material, entry->second.maps);
}

}  // namespace hem
