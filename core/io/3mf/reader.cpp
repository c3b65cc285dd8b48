#include <fmt/format.h>

#include <deque>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/base/sets.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/3mf/mesh_reader.h"
#include "hem/core/io/3mf/paint.h"
#include "hem/core/io/3mf/project.h"
#include "hem/core/io/3mf/slicers.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/text.h"
#include "hem/core/soup/color.h"
#include "hem/core/soup/excerpt.h"

namespace hem {
namespace three_mf {
namespace {

constexpr int deepest_components = 100;

void refuse_unknown_extensions(Node root) {
  for (Scanner in(text_of(root, "requiredextensions")); in.seek_word();) {
    const std::string prefix(in.word());
    const std::string_view uri = root.attribute(("xmlns:" + prefix).c_str()).value();
    if (std::ranges::none_of(
            std::array{"/core/", "/production/", "/material/", "/slice/", "/trianglesets/"},
            [&](const char* known) { return uri.contains(known); }))
      throw Error(fmt::format("it needs the extension {}, which hem cannot read",
                              printable(uri.empty() ? prefix : uri)));
  }
}

double metres_per_unit(Node root) {
  const std::string_view word = root.attribute("unit").as_string("millimeter");
  for (const Unit& unit : units)
    if (same_word(unit.word, word)) return unit.metres;
  throw Error(fmt::format("'{}' is no unit", printable(word)));
}

std::string root_name(const Archive& archive) {
  std::string text = archive.read("_rels/.rels").value_or("<none/>");
  pugi::xml_document links;
  parse_xml(text, links);
  for (const Node link : links.document_element())
    if (text_of(link, "Type").ends_with("/3dmodel")) return std::string(text_of(link, "Target"));
  return "/3D/3dmodel.model";
}

class ProjectReader {
 public:
  explicit ProjectReader(std::string_view bytes) : archive_(bytes), slicer_(archive_) {
    project_->format = Format::three_mf;
    project_->archive = bytes;
  }

  Model run() && {
    const File& root = files_[open(root_name(archive_))];
    model_.frame = {root.metres, UpAxis::z};
    const std::vector<Node> items = children(child(root.xml.document_element(), "build"), "item");
    double total = 0;
    for (const Node item : items) total += unfolded_size(0, item, 0);
    if (total > most_instances) throw Error("its components unfold into too many instances");
    for (const Node item : items) place(0, item, Transform::Identity(), Node(), 0);
    if (model_.instances.empty() && !model_.parts.empty()) throw Error("its build has no items");
    if (std::ranges::any_of(archive_.names(),
                            [](const std::string& name) { return name.ends_with(".config"); }))
      note("slicer settings");
    attach(project_, model_);
    return std::move(model_);
  }

 private:
  /// A model file that has been read, and holds no vertices or triangles any more.
  struct File {
    std::string text;
    pugi::xml_document xml;
    double metres = 0;
    std::map<Index, Node> objects;
  };

  /// The object that a build item or component refers to.
  struct Target {
    Index file, id;
    Node object;
  };

  void note(const std::string& feature) {
    if (!std::ranges::contains(project_->features, feature)) project_->features.push_back(feature);
  }

  Index open(const std::string& name) {
    if (const Project::Document* known = project_->find(name))
      return static_cast<Index>(known - project_->documents.data());
    std::optional<std::string> text = archive_.read(name);
    if (!text) throw Error(fmt::format("the package has no {}", printable(name)));
    Project::Document& document = project_->documents.emplace_back(Project::Document{name});
    File& file = files_.emplace_back();
    try {
      file.text = document.xml = read_meshes(ModelText(*text), document);
      parse_xml(file.text, file.xml);
      file.metres = metres_per_unit(file.xml.document_element());
      for (const Node object : children(child(file.xml.document_element(), "resources"), "object"))
        file.objects.emplace(index_of(object, "id"), object);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", printable(name), error.what()));
    }
    return count(files_) - 1;
  }

  /// Returns the XML without the meshes' lists.
  std::string read_meshes(const ModelText& file, Project::Document& document) {
    const Node root = file.document().document_element();
    refuse_unknown_extensions(root);
    const Node resources = child(root, "resources");
    if (!child(resources, "slicestack").empty()) note("slices");
    const Properties properties(resources);
    std::map<Property, Index> materials;
    const MaterialOf material_of = [&](Property property) {
      const auto [entry, is_new] = materials.try_emplace(property, count(model_.materials));
      if (is_new) model_.materials.push_back(read_material(properties, property));
      return entry->second;
    };
    // Some CAD programs colour the object that holds a mesh as its component.
    std::map<Index, Property> inherited;
    for (const Node object : children(resources, "object"))
      for (const Node component : components_of(object))
        if (text_of(component, "path").empty())
          inherited.emplace(index_of(component, "objectid"), default_property(object));

    for (const Node object : children(resources, "object")) {
      const Node mesh = child(object, "mesh");
      const Index id = index_of(object, "id");
      if (mesh.empty()) continue;
      try {
        if (document.objects.contains(id)) throw Error("another object has the same id");
        if (!child(mesh, "beamlattice").empty())
          throw Error("it needs the extension beamlattice, which hem cannot read");
        const Property own = default_property(object);
        document.objects[id] =
            add_parts(object, read_mesh(file, mesh, own.group == none ? inherited[id] : own,
                                        properties, material_of));
      } catch (const Error& error) {
        throw Error(fmt::format("object {}: {}", id, error.what()));
      }
      for (const char* list : {"vertices", "triangles"}) child(mesh, list).remove_children();
    }
    return to_text(file.document());
  }

  Material read_material(const Properties& properties, Property property) {
    const Node entry = properties.node(property);
    if (properties.kind(property.group) == Properties::Kind::material) {
      const Node older = properties.resource(index_of(entry, "colorid"));
      const std::vector<double> rgba =
          color_numbers(older.empty() ? text_of(entry, "displaycolor") : text_of(older, "value"));
      return {.name = std::string(text_of(entry, "name")),
              .color = Vec3(rgba.data()).unaryExpr(&srgb_to_linear),
              .opacity = rgba[3]};
    }
    const Node image = properties.resource(index_of(properties.node(property.group), "texid"));
    const Path path = text_of(image, "path");
    Texture texture{.reference = path.filename(),
                    .clamped = text_of(image, "tilestyleu") == "clamp"};
    if (texture.clamped) texture.statement += " -clamp on";
    auto& bytes = images_[path];
    if (std::optional<std::string> read = bytes ? std::nullopt : archive_.read(path.string()))
      bytes = std::make_shared<std::string>(std::move(*read));
    texture.bytes = bytes;
    if (!bytes) model_.missing.push_back({path});
    return {.name = path.stem(), .textures = {texture}};
  }

  Project::Object add_parts(Node node, Soup soup) {
    const Index id = files_.size() == 1 ? index_of(node, "id") : none;  // slicers speak of the root
    const std::string_view type = text_of(node, "type");
    std::string name(text_of(node, "name"));
    if (name.empty()) name = name_of(slicer_.object(id));
    if (soup.attributes.find(place_channel) != nullptr) note("paint");

    Project::Object object{count(model_.parts), {}};
    const auto add = [&](Index volume, Node entry, Soup piece) {
      object.volumes.push_back(volume);
      roles_.push_back(role_of(entry));
      model_.parts.push_back({name_of(entry).empty() ? name : name_of(entry), std::move(piece),
                              type == "support" || type == "surface" || type == "other"});
    };
    const std::vector<Node> volumes = slicer_.volumes(id);
    const Index size = soup.faces.size();
    std::vector<std::uint8_t> is_taken(size);
    for (Index i = 0; i < count(volumes); ++i) {
      const Index first = index_of(volumes[i], "firstid");
      const Index last = index_of(volumes[i], "lastid");
      if (first > last || last >= size ||
          std::ranges::contains(std::span(is_taken).subspan(first, last + 1 - first), 1))
        throw Error(fmt::format("the slicer's volume {} does not fit its {} triangles", i, size));
      std::fill(&is_taken[first], &is_taken[last] + 1, 1);
      add(i, volumes[i],
          last + 1 - first == size
              ? std::exchange(soup, {})
              : excerpt(soup, tabulate<Index>(last + 1 - first, [&](Index k) { return first + k; }))
                    .soup);
    }
    const std::vector<Index> rest =
        indices_where(size, [&](Index face) { return is_taken[face] == 0; });
    if (volumes.empty()) {
      add(none, Node(), std::move(soup));
    } else if (!rest.empty()) {
      add(none, Node(), excerpt(soup, rest).soup);
    }
    return object;
  }

  /// `reference` stands in the file `from`.
  Target target_of(Index from, Node reference) {
    const std::string path(text_of(reference, "path"));
    const Index to = path.empty() ? from : open(path);
    const Index id = index_of(reference, "objectid");
    const auto object = files_[to].objects.find(id);
    if (object == files_[to].objects.end())
      throw Error(fmt::format("{} has no object '{}'", printable(project_->documents[to].name),
                              printable(text_of(reference, "objectid"))));
    return {to, id, object->second};
  }

  /// How many instances a reference comes to, with each holder of components counted as one too.
  /// This takes neither the time nor the memory that placing them would.
  double unfolded_size(Index from, Node reference, int depth) {
    if (depth > deepest_components) throw Error("a component holds itself, or they nest too deep");
    const auto [to, id, object] = target_of(from, reference);
    if (const auto known = sizes_.find({object, depth}); known != sizes_.end())
      return known->second;
    const auto& meshes = project_->documents[to].objects;
    double size = meshes.contains(id) ? count(meshes.at(id).volumes) : 1;
    for (const Node component : components_of(object))
      size += unfolded_size(to, component, depth + 1);
    return sizes_[{object, depth}] = size;
  }

  /// Adds the instances of a build item or component. `entry` is what a slicer says of it.
  void place(Index from, Node reference, const Transform& outer, Node entry, int depth) {
    const auto [to, id, object] = target_of(from, reference);
    const Transform placed =
        outer * transform_of(reference) * Eigen::Scaling(files_[to].metres / files_[from].metres);

    const auto& meshes = project_->documents[to].objects;
    if (const auto mesh = meshes.find(id); mesh != meshes.end())
      for (Index i = 0; i < count(mesh->second.volumes); ++i) {
        const Index part = mesh->second.first_part + i;
        if (model_.parts[part].name.empty()) model_.parts[part].name = name_of(entry);
        model_.instances.push_back({part, placed, std::max(roles_[part], role_of(entry))});
      }
    std::size_t number = 0;
    for (const Node component : components_of(object))
      place(to, component, placed,
            depth == 0 && to == 0 ? slicer_.part(id, number++, component) : entry, depth + 1);
  }

  Archive archive_;
  SlicerObjects slicer_;
  std::shared_ptr<Project> project_ = std::make_shared<Project>();
  std::deque<File> files_;  // one for each of the project's documents
  std::map<Path, std::shared_ptr<const std::string>> images_;
  std::vector<Role> roles_;                       // of each part, as a volume
  std::map<std::pair<Node, int>, double> sizes_;  // unfolded, by object and depth
  Model model_;
};

}  // namespace

const Project::Document* Project::find(std::string_view path) const {
  const auto bare = [](std::string_view name) {
    return name.substr(name.starts_with('/') ? 1 : 0);
  };
  const auto found = std::ranges::find_if(
      documents, [&](const Document& d) { return same_word(bare(d.name), bare(path)); });
  return found == documents.end() ? nullptr : &*found;
}

}  // namespace three_mf

Model read_3mf(std::string_view bytes) { return three_mf::ProjectReader(bytes).run(); }

}  // namespace hem
