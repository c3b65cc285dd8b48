#include <set>

#include "hem/core/base/parallel.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/gltf/materials.h"
#include "hem/core/io/gltf/mesh.h"
#include "hem/core/io/gltf/scene.h"

namespace hem {
namespace gltf {
namespace {

using Numbers = std::set<std::size_t>;

/// These hold the vertices in another form, or refer to them by their order.
constexpr std::array order_bound_extensions{
    "KHR_draco_mesh_compression", "CESIUM_primitive_outline",
    "EXT_mesh_manifold",          "EXT_mesh_primitive_edge_visibility",
    "EXT_mesh_primitive_restart", "NV_displacement_micromap",
    "NV_opacity_micromap",        "FB_ngon_encoding"};

void insert(Numbers& numbers, const Json& numbers_in) {
  for (const Json& number : numbers_in) numbers.insert(whole(number));
}

/// The accessors that only meshes use.
Numbers spent_accessors(const Json& json) {
  Numbers spent;
  Numbers needed;
  for (const Json& mesh : member(json, "meshes"))
    for (const Json& primitive : mesh["primitives"]) {
      insert(spent, member(primitive, "attributes"));
      insert(spent, member(primitive, "indices"));
      for (const Json& target : member(primitive, "targets")) insert(spent, target);
    }
  for (const Json& skin : member(json, "skins"))
    insert(needed, member(skin, "inverseBindMatrices"));
  for (const Json& node : member(json, "nodes"))
    insert(needed,
           member(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes"));
  for (const Json& animation : member(json, "animations"))
    for (const Json& sampler : member(animation, "samplers"))
      for (const char* key : {"input", "output"}) insert(needed, member(sampler, key));
  std::erase_if(spent, [&](std::size_t accessor) { return needed.contains(accessor); });
  return spent;
}

/// Takes from the document what the writer will make anew, and keeps the rest.
void keep_the_rest(Document& document, Asset& asset, Model& model) {
  Json& json = asset.json = std::move(document.json);
  const Numbers accessors = spent_accessors(json);
  Numbers spent;
  Numbers needed;
  for (std::size_t i = 0; i < member(json, "accessors").size(); ++i) {
    Json& accessor = json["accessors"][i];
    const Json& sparse = member(accessor, "sparse");
    for (const Json* place :
         {&std::as_const(accessor), &member(sparse, "indices"), &member(sparse, "values")})
      insert(accessors.contains(i) ? spent : needed, member(*place, "bufferView"));
    if (accessors.contains(i)) accessor = nullptr;
  }
  for (const Json& image : member(json, "images")) insert(spent, member(image, "bufferView"));

  for (std::size_t mesh = 0; mesh < model.parts.size(); ++mesh)
    for (Json& primitive : json["meshes"][mesh]["primitives"])
      for (const char* name : order_bound_extensions)
        if (member(primitive, "extensions").contains(name)) {
          insert(spent, member(primitive["extensions"][name], "bufferView"));
          primitive["extensions"].erase(name);
        }
  for (const char* name : order_bound_extensions)
    if (json.contains("extensionsUsed") &&
        std::erase(json["extensionsUsed"].get_ref<Json::array_t&>(), name) > 0)
      model.note_dropped(name);

  for (std::size_t i = 0; i < document.views.size(); ++i) {
    Json& view = json["bufferViews"][i];
    asset.was_compressed |= member(view, "extensions").contains(meshopt_extension);
    const bool is_spent = spent.contains(i) && !needed.contains(i);
    asset.views.emplace_back(is_spent ? "" : document.views[i]);
    view.erase("extensions");
    if (is_spent) view = nullptr;
  }
}

std::vector<std::string> features_of(const Json& json) {
  std::vector<std::string> features;
  for (const char* list : {"animations", "skins", "cameras"})
    if (!member(json, list).empty()) features.emplace_back(list);
  const Json& meshes = member(json, "meshes");
  if (std::ranges::any_of(meshes, [](const Json& mesh) {
        return !mesh["primitives"].empty() && mesh["primitives"][0].contains("targets");
      }))
    features.emplace_back("morph targets");
  for (const Json& name : member(json, "extensionsUsed"))
    if (name != meshopt_extension && name != quantization_extension &&
        name != "KHR_texture_transform" && name != "EXT_mesh_gpu_instancing")
      features.push_back(printable(name.get<std::string>()));
  return features;
}

}  // namespace
}  // namespace gltf

Model read_gltf(std::string_view bytes, Resources& resources, const ReadOptions& options) {
  using namespace gltf;
  Document document(bytes, resources);
  const Json& json = document.json;
  const auto asset = std::make_shared<Asset>();
  Model model{.frame = frame_of(Format::glb)};

  asset->images = read_images(document, resources, model);
  for (const Json& material : member(json, "materials"))
    within("material", model.materials.size(),
           [&] { model.materials.push_back(read_material(json, material, asset->images)); });
  within("the meshes", [&] { check_corner_total(json); });
  model.parts.resize(member(json, "meshes").size());
  run_tasks(count(model.parts), [&](Index i) {
    within("mesh", i, [&] {
      const Json& mesh = json["meshes"].at(i);
      model.parts[i] = {mesh.value("name", ""), read_mesh(document, mesh, options)};
    });
  });
  within("the scene", [&] { read_scene(document, model); });

  within("the scene's other data", [&] {
    keep_the_rest(document, *asset, model);
    asset->features = features_of(asset->json);
  });
  asset->materials = model.materials;
  asset->files = document.files;
  attach(asset, model);
  return model;
}

}  // namespace hem
