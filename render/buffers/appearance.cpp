#include "hem/render/buffers/appearance.h"

#include <fmt/core.h>

#include <algorithm>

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

class Converter {
 public:
  explicit Converter(const Material& material) : material_(material) {}

  Appearance run() && {
    out_.color = material_.color.value_or(Vec3::Ones()).unaryExpr(&fraction);
    out_.emission = material_.emission.value_or(Vec3::Zero()).unaryExpr(&fraction);
    out_.opacity = fraction(material_.opacity.value_or(1));
    out_.metallic = fraction(material_.metallic.value_or(0));
    // The Beckmann width that matches a Phong exponent (Walter et al. 2007), as glTF's roughness.
    if (material_.shininess)
      out_.roughness = std::pow(2 / (std::max(0.0, *material_.shininess) + 2), 0.25);
    if (material_.roughness) out_.roughness = fraction(*material_.roughness);
    convert_color_and_opacity();
    convert_metallic_roughness();
    out_.emission_map = for_the_web(TextureRole::emission);
    if (out_.emission_map && out_.emission.isZero() && !material_.factors_scale_maps)
      out_.emission = Vec3::Ones();
    out_.normal_map = for_the_web(TextureRole::normal);
    if (const std::optional<Image> bumps = decode(TextureRole::bump); bumps && !out_.normal_map) {
      if (looks_like_normals(*bumps))
        out_.normal_map = for_the_web(TextureRole::bump);
      else
        out_.dropped.emplace_back("height maps");
    }
    if (material_.texture(TextureRole::other) != nullptr)
      out_.dropped.emplace_back("ambient, specular and other maps");
    if (out_.opacity < 1) out_.alpha_mode = AlphaMode::blend;
    out_.alpha_mode = material_.alpha_mode.value_or(out_.alpha_mode);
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
    // Modellers show the map in place of Kd, which they leave grey or black.
    if (out_.color_map && !material_.factors_scale_maps) out_.color = Vec3::Ones();
    const std::optional<Image> mask = decode(TextureRole::opacity);
    if (!mask) return;
    out_.alpha_mode = AlphaMode::mask;
    if (out_.opacity == 0) out_.opacity = 1;  // likewise for d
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
    const auto pack = [&](TextureRole role, std::size_t target, double& factor) {
      if (const std::optional<Image> map = decode(role)) {
        copy_channel(*map, target, image, target);
        if (!material_.factors_scale_maps) factor = 1;
        source = material_.texture(role);
      }
    };
    pack(TextureRole::roughness, 1, out_.roughness);
    pack(TextureRole::metallic, 2, out_.metallic);
    if (source != nullptr) out_.metallic_roughness_map = with_image(*source, image);
  }

  static Image white() { return {1, 1, {{255, 255, 255, 255}}}; }

  const Material& material_;
  Appearance out_;
};

}  // namespace

Appearance appearance_of(const Material& material) { return Converter(material).run(); }

}  // namespace hem
