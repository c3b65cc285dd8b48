#include "hem/render/export/gltf/materials.h"

#include "hem/core/base/strings.h"
#include "hem/render/buffers/image.h"

namespace hem::gltf {
namespace {

constexpr int repeat = 10497, clamp_to_edge = 33071, linear = 9729, linear_mipmap_linear = 9987;

/// Empty for a kind of image that neither glTF nor its extensions take.
std::string_view media_type(std::string_view bytes) {
  if (bytes.starts_with("RIFF")) return "image/webp";
  if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
  return web_media_type(bytes);
}

/// An image that changes nothing where it stands in for a missing one.
Image blank_for(const Texture& missing, std::span<const Material> materials) {
  for (const Material& material : materials)
    for (const Texture& use : material.textures) {
      if (use.reference != missing.reference) continue;
      if (use.role == TextureRole::normal) return {1, 1, {{128, 128, 255, 255}}};
      if (use.role == TextureRole::emission) return {1, 1, {{0, 0, 0, 255}}};
    }
  return {1, 1, {{255, 255, 255, 255}}};
}

}  // namespace

MaterialWriter::MaterialWriter(Builder& builder, Model& model, const Asset* source,
                               Companions* beside)
    : builder_(builder), model_(model), source_(source), beside_(beside) {
  for (std::size_t i = 0; source != nullptr && i < source->images.size(); ++i) {
    Texture image = source->images[i];
    if (!image.bytes && beside != nullptr) continue;
    Json entry = builder.json["images"][i];
    if (!image.bytes) {  // a GLB that names a file which is not there is invalid
      image.bytes =
          std::make_shared<const std::string>(encode_png(blank_for(image, source->materials)));
      entry["name"] = image.reference;
      model.note_dropped("the link to '" + printable(image.reference) +
                         "' (a blank image has that name)");
    }
    store(image, entry);
    builder.json["images"][i] = std::move(entry);
  }
}

void MaterialWriter::store(Texture image, Json& entry) {
  if (const std::optional<Image> pixels =
          media_type(*image.bytes).empty() ? decode_image(*image.bytes) : std::nullopt)
    image.bytes = std::make_shared<const std::string>(encode_png(*pixels));
  const std::string_view type = media_type(*bytes_.emplace_back(image.bytes));
  if (!type.empty() || !entry.contains("mimeType"))
    entry["mimeType"] = type.empty() ? "application/octet-stream" : type;
  entry.erase("uri");
  entry.erase("bufferView");
  if (beside_ == nullptr || image.reference.empty()) {
    entry["bufferView"] = builder_.add_view({*image.bytes});
    return;
  }
  if (type == "image/png" && !same_word(Path(image.reference).extension().string(), ".png"))
    image.reference += ".png";
  entry["uri"] = uri_of(beside_->place(image));
}

const Json& MaterialWriter::number_of(Index material) {
  if (material >= model_.materials.size()) material = none;
  const auto [entry, is_new] = numbers_.try_emplace(material);
  if (!is_new || (source_ != nullptr && material == none)) return entry->second;
  if (source_ != nullptr && material < source_->materials.size() &&
      source_->materials[material] == model_.materials[material])
    return entry->second = material;
  // In a new file, faces without a material get one too, since glTF's default is bare metal.
  return entry->second = builder_.add(
             "materials",
             convert(material == none ? Material{.name = "default"} : model_.materials[material]));
}

Json MaterialWriter::convert(const Material& material) {
  const Appearance look = appearances_.of(material);
  for (const std::string& what : look.dropped) model_.note_dropped(what);
  Json out{{"name", material.name}};
  Json& surface = out["pbrMetallicRoughness"];
  surface = {{"baseColorFactor", {look.color.x(), look.color.y(), look.color.z(), look.opacity}},
             {"metallicFactor", look.metallic},
             {"roughnessFactor", look.roughness}};
  const auto add_map = [&](Json& owner, const char* key, const std::optional<Texture>& texture) {
    if (texture) owner[key] = add_texture(*texture);
  };
  add_map(surface, "baseColorTexture", look.color_map);
  add_map(surface, "metallicRoughnessTexture", look.metallic_roughness_map);
  add_map(out, "emissiveTexture", look.emission_map);
  add_map(out, "normalTexture", look.normal_map);
  if (!look.emission.isZero(0))
    out["emissiveFactor"] = {look.emission.x(), look.emission.y(), look.emission.z()};
  if (look.alpha_mode != AlphaMode::opaque)
    out["alphaMode"] = look.alpha_mode == AlphaMode::mask ? "MASK" : "BLEND";
  if (material.double_sided) out["doubleSided"] = true;
  return out;
}

Json MaterialWriter::add_texture(const Texture& texture) {
  if (!images_.contains(*texture.bytes)) {
    Json entry = Json::object();
    store(texture, entry);
    images_[*bytes_.emplace_back(texture.bytes)] = builder_.add("images", std::move(entry));
  }
  const auto add_once = [&](const char* list, const Json& item) {
    const auto [entry, is_new] = samplers_and_textures_.try_emplace(item);
    if (is_new) entry->second = builder_.add(list, item);
    return entry->second;
  };
  const int wrap = texture.clamped ? clamp_to_edge : repeat;
  const std::size_t sampler = add_once("samplers", {{"magFilter", linear},
                                                    {"minFilter", linear_mipmap_linear},
                                                    {"wrapS", wrap},
                                                    {"wrapT", wrap}});
  Json info{
      {"index", add_once("textures", {{"source", images_[*texture.bytes]}, {"sampler", sampler}})}};
  if (texture.scale != Vec2::Ones() || !texture.offset.isZero(0)) {
    const Vec2 offset = offset_from_top(texture);
    info["extensions"]["KHR_texture_transform"] = {
        {"offset", {offset.x(), offset.y()}}, {"scale", {texture.scale.x(), texture.scale.y()}}};
    builder_.use_extension("KHR_texture_transform", false);
  }
  return info;
}

}  // namespace hem::gltf
