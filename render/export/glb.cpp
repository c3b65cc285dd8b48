#include "hem/render/export/glb.h"

#include <deque>
#include <map>
#include <nlohmann/json.hpp>

#include "hem/core/base/error.h"
#include "hem/render/buffers/appearance.h"
#include "hem/render/buffers/image.h"

namespace hem {
namespace {

using Json = nlohmann::json;

// OpenGL's numbers, which glTF uses.
constexpr int unsigned_short = 5123, unsigned_int = 5125, float32 = 5126;
constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr int repeat = 10497, clamp_to_edge = 33071, linear = 9729, linear_mipmap_linear = 9987;

std::size_t padding(std::size_t size) { return (4 - size % 4) % 4; }

Json to_json(const auto& vector) { return std::vector<double>(vector.begin(), vector.end()); }

class GlbWriter {
 public:
  GlbWriter(Model& model, const GlbOptions& options) : model_(model), options_(options) {}

  void write(OutputFile& file) {
    json_["asset"] = {{"version", "2.0"}, {"generator", "hem"}};
    buffers_.resize(model_.parts.size());
    run_tasks(count(buffers_),
              [&](Index i) { buffers_[i] = flatten(model_.parts[i].soup, options_.flatten); });
    std::vector<Json> meshes;
    for (Index part = 0; part < count(buffers_); ++part) meshes.push_back(add_mesh(part));
    json_["scene"] = 0;
    json_["scenes"] = {Json::object()};
    for (const Instance& instance : model_.instances)
      json_["scenes"][0]["nodes"].push_back(add_node(instance, meshes[instance.part]));
    if (size_ > 0) json_["buffers"] = {{{"byteLength", size_}}};

    std::string text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.append(padding(text.size()), ' ');
    const std::size_t total = 20 + text.size() + (size_ > 0 ? 8 + size_ : 0);
    if (total > std::numeric_limits<std::uint32_t>::max())
      throw Error("the model is too large for a GLB, which holds 4 GiB");
    const auto word = [](std::size_t value) {
      const auto narrow = static_cast<std::uint32_t>(value);
      return std::string(bytes_of(&narrow));
    };
    file.write("glTF" + word(2) + word(total) + word(text.size()) + "JSON" + text);
    if (size_ > 0) file.write(word(size_) + "BIN" + '\0');
    for (const std::string_view bytes : views_) {
      file.write(bytes);
      file.write(std::string(padding(bytes.size()), '\0'));
    }
  }

 private:
  std::size_t add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
  }

  std::size_t add_view(std::string_view bytes, int target = 0) {
    Json view{{"buffer", 0}, {"byteOffset", size_}, {"byteLength", bytes.size()}};
    if (target != 0) view["target"] = target;
    views_.push_back(bytes);
    size_ += bytes.size() + padding(bytes.size());
    return add("bufferViews", std::move(view));
  }

  std::size_t add_attribute(const std::vector<float>& values, std::size_t width) {
    const std::size_t view = add_view(bytes_of(values.data(), values.size()), array_buffer);
    return add("accessors", {{"bufferView", view},
                             {"componentType", float32},
                             {"count", values.size() / width},
                             {"type", "VEC" + std::to_string(width)}});
  }

  std::size_t add_positions(const std::vector<float>& positions) {
    const std::size_t accessor = add_attribute(positions, 3);
    const auto box = fold(
        count(positions) / 3, Eigen::AlignedBox3f(),
        [&](Index i, auto& around) {
          around.extend(Eigen::Vector3f(&positions[std::size_t{3} * i]));
        },
        [](auto& around, const auto& part) { around.extend(part); });
    json_["accessors"][accessor]["min"] = to_json(box.min());
    json_["accessors"][accessor]["max"] = to_json(box.max());
    return accessor;
  }

  /// The mesh's number; null if the part has nothing to draw.
  Json add_mesh(Index part) {
    RenderBuffers& buffers = buffers_[part];
    const Soup& soup = model_.parts[part].soup;
    if (any_index(soup.vertex_count(), [&](Index v) { return !is_finite(soup.positions[v]); }))
      model_.note_dropped("vertices that are not finite, with their triangles");
    if (buffers.ranges.empty()) return {};
    const auto is_textured = [&](const DrawRange& range) {
      return material(range.material).is_textured;
    };
    if (std::ranges::count_if(buffers.ranges, is_textured) > 0)
      buffers.uvs.resize(std::size_t{2} * buffers.vertex_count());

    Json attributes{{"POSITION", add_positions(buffers.positions)}};
    if (!buffers.uvs.empty()) attributes["TEXCOORD_0"] = add_attribute(buffers.uvs, 2);
    if (!buffers.colors.empty()) attributes["COLOR_0"] = add_attribute(buffers.colors, 4);
    Json lit = attributes;
    if (buffers.ranges[0].primitive == Primitive::triangles)
      lit["NORMAL"] = add_attribute(buffers.normals, 3);
    const std::size_t indices = add_view({static_cast<const char*>(buffers.index_data()),
                                          buffers.index_size() * buffers.index_count()},
                                         element_array_buffer);

    Json mesh;
    if (!model_.parts[part].name.empty()) mesh["name"] = model_.parts[part].name;
    for (const DrawRange& range : buffers.ranges)
      mesh["primitives"].push_back(
          {{"attributes", range.primitive == Primitive::triangles ? lit : attributes},
           {"indices",
            add("accessors",
                {{"bufferView", indices},
                 {"byteOffset", buffers.index_size() * range.first},
                 {"componentType", buffers.index_size() == 2 ? unsigned_short : unsigned_int},
                 {"count", range.size},
                 {"type", "SCALAR"}})},
           {"material", material(range.material).number},
           {"mode", std::array{4, 1, 0}[static_cast<std::size_t>(range.primitive)]}});
    return add("meshes", std::move(mesh));
  }

  /// The origin of the part's buffers goes into the node, where JSON keeps all its digits.
  std::size_t add_node(const Instance& instance, const Json& mesh) {
    const std::string& name = model_.parts[instance.part].name;
    Json node{{"name", name.empty() ? "part" + std::to_string(instance.part) : name}};
    if (!mesh.is_null()) node["mesh"] = mesh;
    const Transform placed =
        instance.transform * Eigen::Translation3d(buffers_[instance.part].origin);
    if (!placed.linear().isIdentity(0)) {
      node["matrix"] = to_json(placed.matrix().reshaped());
    } else if (!placed.translation().isZero(0)) {
      node["translation"] = to_json(placed.translation());
    }
    return add("nodes", std::move(node));
  }

  struct Written {
    std::size_t number;
    bool is_textured;
  };

  /// Faces without a material get one too, since glTF's default is bare metal.
  const Written& material(Index index) {
    if (index >= model_.materials.size()) index = none;
    if (const auto found = materials_.find(index); found != materials_.end()) return found->second;
    const Material source = index == none ? Material{.name = "default"} : model_.materials[index];
    const Appearance& look = appearances_.emplace_back(appearance_of(source));
    for (const std::string& what : look.dropped) model_.note_dropped(what);

    Json out{{"name", source.name}};
    Json& surface = out["pbrMetallicRoughness"];
    surface = {{"baseColorFactor", {look.color.x(), look.color.y(), look.color.z(), look.opacity}},
               {"metallicFactor", look.metallic},
               {"roughnessFactor", look.roughness}};
    bool is_textured = false;
    const auto add_map = [&](Json& owner, const char* key, const std::optional<Texture>& texture) {
      if (texture) owner[key] = add_texture(*texture);
      is_textured = is_textured || texture;
    };
    add_map(surface, "baseColorTexture", look.color_map);
    add_map(surface, "metallicRoughnessTexture", look.metallic_roughness_map);
    add_map(out, "emissiveTexture", look.emission_map);
    add_map(out, "normalTexture", look.normal_map);
    if (!look.emission.isZero(0)) out["emissiveFactor"] = to_json(look.emission);
    if (look.alpha_mode != AlphaMode::opaque)
      out["alphaMode"] = look.alpha_mode == AlphaMode::mask ? "MASK" : "BLEND";
    if (options_.double_sided) out["doubleSided"] = true;
    return materials_[index] = {add("materials", std::move(out)), is_textured};
  }

  Json add_texture(const Texture& texture) {
    const auto [image, is_new] = images_.try_emplace(*texture.bytes, images_.size());
    if (is_new)
      add("images",
          {{"bufferView", add_view(*texture.bytes)}, {"mimeType", web_media_type(*texture.bytes)}});
    const int wrap = texture.clamped ? clamp_to_edge : repeat;
    const Json sampler{{"magFilter", linear},
                       {"minFilter", linear_mipmap_linear},
                       {"wrapS", wrap},
                       {"wrapT", wrap}};
    const auto add_once = [&](const char* list, const Json& item) {
      for (std::size_t at = 0; at < json_[list].size(); ++at)
        if (json_[list][at] == item) return at;
      return add(list, item);
    };
    Json info{{"index", add_once("textures", {{"source", image->second},
                                              {"sampler", add_once("samplers", sampler)}})}};
    if (texture.scale != Vec2::Ones() || !texture.offset.isZero(0)) {
      info["extensions"]["KHR_texture_transform"] = {{"offset", to_json(offset_from_top(texture))},
                                                     {"scale", to_json(texture.scale)}};
      json_["extensionsUsed"] = {"KHR_texture_transform"};
    }
    return info;
  }

  Model& model_;
  const GlbOptions& options_;
  Json json_;
  std::vector<std::string_view> views_;  // into the two below
  std::vector<RenderBuffers> buffers_;
  std::deque<Appearance> appearances_;
  std::size_t size_ = 0;
  std::map<Index, Written> materials_;
  std::map<std::string_view, std::size_t> images_;
};

}  // namespace

void write_glb(Model& model, OutputFile& file, const GlbOptions& options) {
  GlbWriter(model, options).write(file);
}

}  // namespace hem
