#include "hem/core/io/gltf/scene.h"

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/io/gltf/accessor.h"

namespace hem::gltf {
namespace {

Transform compose(const double* translation, const double* rotation, const double* scale) {
  return Eigen::Translation3d(Vec3(translation)) * Eigen::Quaterniond(rotation).normalized() *
         Eigen::Scaling(Vec3(scale));
}

Transform from_columns(const double* numbers) {
  Transform transform{Eigen::Matrix4d(numbers)};
  transform.makeAffine();
  return transform;
}

Transform own_transform(const Json& node) {
  if (node.contains("matrix"))
    return from_columns(node["matrix"].get<std::array<double, 16>>().data());
  return compose(node.value("translation", std::array{0.0, 0.0, 0.0}).data(),
                 node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0}).data(),
                 node.value("scale", std::array{1.0, 1.0, 1.0}).data());
}

class SceneReader {
 public:
  SceneReader(const Document& document, Model& model)
      : document_(document), json_(document.json), nodes_(member(json_, "nodes")), model_(model) {}

  void run() && {
    std::vector<Index> roots = find_roots();
    world_.resize(nodes_.size());
    if (walk(roots, [&](Index node) { place(node); }) < nodes_.size())
      throw Error("a node is its own ancestor");
    if (!member(json_, "scenes").empty()) {
      roots.clear();
      for (const Json& root : member(entry(json_, "scenes", whole(json_, "scene", 0)), "nodes"))
        roots.push_back(node_at(root));
    }
    walk(roots, [&](Index node) { add_instances(nodes_[node], world_[node]); });
    if (model_.instances.empty())
      for (Index part = 0; part < count(model_.parts); ++part) model_.instances.push_back({part});
  }

 private:
  Index node_at(const Json& index) const {
    entry(json_, "nodes", index);
    return static_cast<Index>(whole(index));
  }

  std::vector<Index> find_roots() {
    parents_.resize(nodes_.size(), none);
    for (Index node = 0; node < count(nodes_); ++node)
      within("node", node, [&] {
        for (const Json& child : member(nodes_.at(node), "children"))
          if (std::exchange(parents_[node_at(child)], node) != none)
            throw Error("its child has another parent too");
      });
    return indices_where(count(parents_), [&](Index node) { return parents_[node] == none; });
  }

  /// Visits each node once, parents first, and returns how many there were.
  Index walk(std::span<const Index> roots, const std::function<void(Index)>& visit) const {
    std::vector<bool> is_seen(nodes_.size());
    for (std::vector<Index> open(roots.rbegin(), roots.rend()); !open.empty();) {
      const Index node = open.back();
      open.pop_back();
      if (is_seen[node]) continue;
      is_seen[node] = true;
      within("node", node, [&] { visit(node); });
      const std::ptrdiff_t first = std::ssize(open);
      for (const Json& child : member(nodes_[node], "children")) open.push_back(node_at(child));
      std::reverse(open.begin() + first, open.end());
    }
    return static_cast<Index>(std::count(is_seen.begin(), is_seen.end(), true));
  }

  void place(Index node) {
    world_[node] = own_transform(nodes_[node]);
    if (parents_[node] != none) world_[node] = world_[parents_[node]] * world_[node];
  }

  /// A skinned mesh ignores its node. It is left in its bind pose, where its first joint puts it.
  Transform bind_transform(const Json& skin) const {
    const Transform& joint = world_[node_at(skin.at("joints").at(0))];
    if (!skin.contains("inverseBindMatrices")) return joint;
    const Accessor matrices(document_, skin["inverseBindMatrices"], 16, 16);
    return joint * from_columns(matrices.numbers(std::array{Index{0}}).data());
  }

  void add_instances(const Json& node, const Transform& world) {
    if (!node.contains("mesh")) return;
    entry(json_, "meshes", node["mesh"]);
    const auto part = static_cast<Index>(whole(node["mesh"]));
    if (model_.parts[part].name.empty()) model_.parts[part].name = node.value("name", "");
    const Transform placed =
        node.contains("skin") ? bind_transform(entry(json_, "skins", node["skin"])) : world;

    const Json& copies =
        member(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"), "attributes");
    const Index size = copies.empty() ? 1 : Accessor(document_, copies.front(), 1, 16).size();
    if (model_.instances.size() + size > most_instances)
      throw Error("there are too many instances");
    const auto numbers = [&](const char* key, std::vector<double> usual) {
      const Index width = count(usual);
      return copies.contains(key)
                 ? Accessor(document_, copies[key], width, width)
                       .numbers(tabulate<Index>(size, std::identity{}))
                 : tabulate<double>(width * size, [&](Index i) { return usual[i % width]; });
    };
    const std::vector<double> translations = numbers("TRANSLATION", {0, 0, 0});
    const std::vector<double> rotations = numbers("ROTATION", {0, 0, 0, 1});
    const std::vector<double> scales = numbers("SCALE", {1, 1, 1});
    for (std::size_t i = 0; i < size; ++i)
      model_.instances.push_back(
          {part, placed * compose(&translations[3 * i], &rotations[4 * i], &scales[3 * i])});
  }

  const Document& document_;
  const Json& json_;
  const Json& nodes_;
  Model& model_;
  std::vector<Index> parents_;
  std::vector<Transform> world_;
};

}  // namespace

void read_scene(const Document& document, Model& model) { SceneReader(document, model).run(); }

}  // namespace hem::gltf
