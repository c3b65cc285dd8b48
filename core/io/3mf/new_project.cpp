#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/io/3mf/archive.h"
#include "hem/core/io/3mf/project.h"
#include "hem/core/io/3mf/properties.h"
#include "hem/core/soup/color.h"

namespace hem::three_mf {
namespace {

constexpr const char* model_name = "/3D/3dmodel.model";

constexpr const char* empty_model =
    R"(<model unit="millimeter" xml:lang="en-US" )"
    R"(xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" )"
    R"(xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02">)"
    R"(<metadata name="Application">hem</metadata><resources/><build/></model>)";

constexpr const char* content_types =
    R"(<?xml version="1.0" encoding="UTF-8"?>)"
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
    R"(<Default Extension="rels" )"
    R"(ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
    R"(<Default Extension="model" )"
    R"(ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>)"
    R"(<Default Extension="png" ContentType="image/png"/>)"
    R"(<Default Extension="jpeg" ContentType="image/jpeg"/></Types>)";

std::string relationships(const char* type, std::span<const std::string> targets) {
  pugi::xml_document xml;
  Node links = xml.append_child("Relationships");
  attribute(links, "xmlns") = "http://schemas.openxmlformats.org/package/2006/relationships";
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Node link = links.append_child("Relationship");
    attribute(link, "Id") = fmt::format("rel{}", i).c_str();
    attribute(link, "Target") = targets[i].c_str();
    attribute(link, "Type") =
        fmt::format("http://schemas.microsoft.com/3dmanufacturing/2013/01/{}", type).c_str();
  }
  return to_text(xml);
}

class ProjectStarter {
 public:
  explicit ProjectStarter(Model& model) : model_(model) {
    xml_.load_string(empty_model);
    resources_ = xml_.document_element().child("resources");
  }

  Project run() && {
    Project::Document document{model_name};
    for (Part& part : model_.parts) assign_properties(part.soup);
    for (Index i = 0; i < count(model_.parts); ++i)
      if (!model_.parts[i].soup.faces.empty()) document.objects[add_object(model_.parts[i])] = {i};
    if (document.objects.empty()) throw Error("the model has no faces, and 3MF holds nothing else");
    document.xml = to_text(xml_);

    archive_.write("[Content_Types].xml", content_types);
    archive_.write("_rels/.rels", relationships("3dmodel", {&document.name, 1}));
    if (!image_names_.empty())
      archive_.write("3D/_rels/3dmodel.model.rels", relationships("3dtexture", image_names_));
    Project project;
    project.archive = std::move(archive_).pack();
    project.documents = {std::move(document)};
    return project;
  }

 private:
  Node add_resource(const char* name) {
    const Node node = resources_.append_child(name);
    attribute(node, "id") = ++last_id_;
    return node;
  }

  Index add_object(const Part& part) {
    Node object = add_resource("object");
    attribute(object, "type") = part.is_support ? "support" : "model";
    if (!part.name.empty()) attribute(object, "name") = legal_text(part.name).c_str();
    object.append_child("mesh");
    attribute(xml_.document_element().child("build").append_child("item"), "objectid") = last_id_;
    return last_id_;
  }

  /// For faces that have neither a texture nor colours.
  Property base_material(const Material* material) {
    if (bases_.empty()) bases_ = add_resource("basematerials");
    const auto [entry, is_new] = base_indices_.try_emplace(material, count(base_indices_));
    if (is_new) {
      const Material own = material == nullptr ? Material{.name = "default"} : *material;
      const Vec3 rgb = own.color.value_or(Vec3::Constant(0.6)).unaryExpr(&linear_to_srgb);
      const Node base = bases_.append_child("base");
      attribute(base, "name") = legal_text(own.name).c_str();
      attribute(base, "displaycolor") =
          format_color(std::array{rgb.x(), rgb.y(), rgb.z(), own.opacity.value_or(1)}).c_str();
    }
    return {index_of(bases_, "id"), entry->second};
  }

  /// `none` if the image is of a kind that 3MF does not hold.
  Index texture_group(const Texture& texture) {
    const auto [entry, is_new] =
        texture_groups_.try_emplace({texture.bytes.get(), texture.clamped}, none);
    const char* type = texture.bytes->starts_with("\x89PNG")    ? "png"
                       : texture.bytes->starts_with("\xFF\xD8") ? "jpeg"
                                                                : nullptr;
    if (!is_new || type == nullptr) return entry->second;
    archive_.write(
        image_names_.emplace_back(fmt::format("/3D/Textures/{}.{}", image_names_.size(), type)),
        *texture.bytes);
    const Node image = add_resource("m:texture2d");
    attribute(image, "path") = image_names_.back().c_str();
    attribute(image, "contenttype") = fmt::format("image/{}", type).c_str();
    for (const char* axis : {"tilestyleu", "tilestylev"})
      attribute(image, axis) = texture.clamped ? "clamp" : "wrap";
    attribute(add_resource("m:texture2dgroup"), "texid") = index_of(image, "id");
    return entry->second = last_id_;
  }

  /// A face has one kind of property: its texture, or else its colours, or else its material.
  void assign_properties(Soup& soup) {
    const Channel* materials = soup.attributes.find(channel::material, Domain::face);
    const Channel* colors = soup.attributes.find(channel::color);
    const Channel* uvs = soup.attributes.find(channel::uv);
    if (uvs != nullptr && materials == nullptr) model_.note_dropped("UVs without a texture");
    if (materials == nullptr && colors == nullptr) return;

    std::vector<double> groups;
    std::vector<double> numbers(std::size_t{4} * soup.faces.corner_count(), 1);
    for (Index face = 0; face < soup.faces.size(); ++face) {
      const auto has = [&](const Channel* channel) {
        return channel != nullptr && std::ranges::none_of(soup.faces.corners(face), [&](Index c) {
                 return soup.row_at_corner(*channel, c) == none;
               });
      };
      const double number = has(materials) ? materials->at(face)[0] : -1;
      const Material* material = number >= 0 && number < count(model_.materials)
                                     ? &model_.materials[static_cast<Index>(number)]
                                     : nullptr;
      const Texture* map =
          material != nullptr && has(uvs) ? material->texture(TextureRole::color) : nullptr;
      Property property{map == nullptr ? none : texture_group(*map)};
      const bool is_mapped = property.group != none;
      if (!is_mapped && has(colors) && color_group_ == none)
        color_group_ = index_of(add_resource("m:colorgroup"), "id");
      if (!is_mapped) property = has(colors) ? Property{color_group_} : base_material(material);
      if (!is_mapped && has(uvs)) model_.note_dropped("UVs without a texture");
      if (is_mapped && has(colors)) model_.note_dropped("colours under a texture");
      if (material != nullptr && (has(colors) || material->textures.size() > (is_mapped ? 1 : 0)))
        model_.note_dropped("materials (but for one colour or texture)");

      groups.push_back(property.group);
      for (const Index corner : soup.faces.corners(face)) {
        double* const out = &numbers[std::size_t{4} * corner];
        if (is_mapped) {
          Eigen::Map<Vec2>{out} =
              Vec2(uvs->row(soup.row_at_corner(*uvs, corner)).data()).cwiseProduct(map->scale) +
              map->offset;
        } else if (property.group == color_group_) {
          std::ranges::copy(colors->row(soup.row_at_corner(*colors, corner)), out);
        } else {
          *out = property.index;
        }
      }
    }
    soup.attributes.set(make_channel(group_channel, Domain::face, 1, std::move(groups)));
    soup.attributes.set(make_channel(property_channel, Domain::corner, 4, std::move(numbers)));
  }

  Model& model_;
  Archive archive_{""};
  pugi::xml_document xml_;
  Node resources_;
  Node bases_;
  Index last_id_ = 0;
  Index color_group_ = none;
  std::map<const Material*, Index> base_indices_;
  std::map<std::pair<const std::string*, bool>, Index> texture_groups_;
  std::vector<std::string> image_names_;
};

}  // namespace

Project start_project(Model& model) { return ProjectStarter(model).run(); }

}  // namespace hem::three_mf
