#include "hem/render/export/gltf/writer.h"

#include <Eigen/SVD>

#include "hem/core/base/parallel.h"
#include "hem/render/export/gltf/mesh.h"
#include "hem/render/export/parts.h"

namespace hem {
namespace gltf {
namespace {

Json numbers(const auto& values) { return std::vector<double>(std::from_range, values); }

/// Adds a node with a transform. A node cannot shear, so that takes a parent, whose number is
/// returned instead.
std::size_t add_node(Builder& builder, Json node, const Transform& placed) {
  const Eigen::Matrix3d axes = placed.linear().colwise().normalized();
  if (placed.linear().isIdentity(0)) {
    if (!placed.translation().isZero(0)) node["translation"] = numbers(placed.translation());
  } else if ((axes.transpose() * axes).isIdentity(1e-6) || !placed.matrix().allFinite()) {
    node["matrix"] = numbers(placed.matrix().reshaped());
  } else {
    const Eigen::JacobiSVD<Eigen::Matrix3d> parts(placed.linear(),
                                                  Eigen::ComputeFullU | Eigen::ComputeFullV);
    const double outer = parts.matrixU().determinant();
    const double inner = parts.matrixV().determinant();
    const auto rotation = [](const Eigen::Matrix3d& turn) {
      return numbers(Eigen::Quaterniond(turn).coeffs());
    };
    node["rotation"] = rotation(inner * parts.matrixV().transpose());
    node = {{"children", {builder.add("nodes", node)}},
            {"translation", numbers(placed.translation())},
            {"rotation", rotation(outer * parts.matrixU())},
            {"scale", numbers((outer * inner * parts.singularValues()).eval())}};
  }
  return builder.add("nodes", std::move(node));
}

class ModelWriter {
 public:
  ModelWriter(Model& model, Companions* beside, const ExportOptions& options)
      : model_(model),
        beside_(beside),
        options_(options),
        source_(static_cast<const Asset*>(model.source.get())),
        builder_(source_),
        materials_(builder_, model, source_, beside) {}

  void run(OutputFile& file) && {
    flatten_parts();
    source_ == nullptr ? add_scene() : update_scene();
    if (options_.double_sided)
      for (Json& material : builder_.json["materials"]) material["doubleSided"] = true;
    std::move(builder_).write(
        file, beside_, options_.is_compressed || (source_ != nullptr && source_->was_compressed));
  }

 private:
  void flatten_parts() {
    // A grid needs a node of its own, to which the extensions of a mesh's node would not reach.
    std::vector<bool> is_bound(model_.parts.size());
    for (const Json& node : member(builder_.json, "nodes"))
      if (node.contains("extensions") && whole(node, "mesh", none) < is_bound.size())
        is_bound[whole(node["mesh"])] = true;
    meshes_.resize(model_.parts.size());
    const Json nothing;
    run_tasks(count(meshes_), [&](Index part) {
      ExportOptions own = options_;
      own.layout.keeps_positions |= is_bound[part];
      meshes_[part].emplace(model_, model_.parts[part].soup,
                            source_ == nullptr ? nothing : source_->json["meshes"][part], own);
    });
    for (Index part = 0; part < count(meshes_); ++part)
      note_losses(model_, model_.parts[part].soup, meshes_[part]->attributes(), options_.flatten);
  }

  void add_scene() {
    std::vector<Json> numbers;
    for (Index part = 0; part < count(meshes_); ++part) {
      Json mesh{{"primitives", meshes_[part]->write(builder_, materials_)}};
      if (!model_.parts[part].name.empty()) mesh["name"] = model_.parts[part].name;
      numbers.push_back(mesh["primitives"].empty() ? Json()
                                                   : Json(builder_.add("meshes", std::move(mesh))));
    }
    Json scene = Json::object();
    for (const auto& [part, placed, role] : model_.instances) {
      const std::string& name = model_.parts[part].name;
      Json node{{"name", name.empty() ? "part" + std::to_string(part) : name}};
      if (!numbers[part].is_null()) node["mesh"] = numbers[part];
      // The origin of the buffers goes into the node, where JSON keeps all its digits.
      scene["nodes"].push_back(
          add_node(builder_, std::move(node), placed * meshes_[part]->placement()));
    }
    builder_.json["scene"] = builder_.add("scenes", std::move(scene));
  }

  void update_scene() {
    Json& json = builder_.json;
    std::vector<bool> is_empty;
    for (Index part = 0; part < count(meshes_); ++part) {
      Json primitives = meshes_[part]->write(builder_, materials_);
      is_empty.push_back(primitives.empty());
      if (is_empty.back()) {  // it keeps its number, but no node shows it
        const Json origin{{"componentType", gl_type(Scalar::float32)},
                          {"count", 1},
                          {"type", "VEC3"},
                          {"min", {0, 0, 0}},
                          {"max", {0, 0, 0}}};
        primitives = {
            {{"attributes", {{"POSITION", builder_.add("accessors", origin)}}}, {"mode", 0}}};
        json["meshes"][part].erase("weights");
      }
      json["meshes"][part]["primitives"] = std::move(primitives);
    }

    for (std::size_t i = 0, nodes = member(json, "nodes").size(); i < nodes; ++i) {
      const std::size_t part = whole(json["nodes"][i], "mesh", none);
      if (part >= meshes_.size()) continue;
      if (is_empty[part]) {
        for (const char* key : {"mesh", "skin", "weights"}) json["nodes"][i].erase(key);
      } else if (const Transform grid = meshes_[part]->placement(); !grid.matrix().isIdentity(0)) {
        const std::size_t holder = add_node(builder_, {{"mesh", part}}, grid);
        json["nodes"][i].erase("mesh");
        json["nodes"][i]["children"].push_back(holder);
      }
    }

    if (model_.moved.matrix().isIdentity(0)) return;
    std::map<Json, std::size_t> parents;  // scenes may share a root
    for (Json& scene : json["scenes"])
      for (std::size_t i = 0; i < member(scene, "nodes").size(); ++i) {
        Json& root = scene["nodes"][i];
        if (!parents.contains(root))
          parents[root] = add_node(builder_, {{"children", Json::array({root})}}, model_.moved);
        root = parents[root];
      }
  }

  Model& model_;
  Companions* beside_;
  const ExportOptions& options_;
  const Asset* source_;
  Builder builder_;
  MaterialWriter materials_;
  std::vector<std::optional<MeshWriter>> meshes_;
};

}  // namespace
}  // namespace gltf

void write_gltf(Model& model, OutputFile& file, Companions* beside, const ExportOptions& options) {
  gltf::ModelWriter(model, beside, options).run(file);
}

}  // namespace hem
