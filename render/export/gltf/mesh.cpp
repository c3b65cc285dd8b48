#include "hem/render/export/gltf/mesh.h"

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/base/sets.h"
#include "hem/core/io/fit.h"
#include "hem/render/export/parts.h"

namespace hem::gltf {
namespace {

bool is_gltf_name(std::string_view name) {
  return name.starts_with('_') || name.starts_with("TEXCOORD_") || name.starts_with("COLOR_");
}

/// Empty for those of morph targets.
std::string semantic_of(const std::string& name) {
  if (name.starts_with(source_prefix)) return {};
  for (const char* semantic : {"NORMAL", "TANGENT", "TEXCOORD_0", "COLOR_0"})
    if (channel_name(semantic) == name) return semantic;
  if (name == "position") return "POSITION";
  for (const auto& [own, semantic] :
       {std::pair<std::string, std::string>("joints", "JOINTS_"), {"weights", "WEIGHTS_"}})
    if (name.starts_with(own) && name.size() > own.size() &&
        name.find_first_not_of("0123456789", own.size()) == std::string::npos)
      return semantic + name.substr(own.size());
  return is_gltf_name(name) ? name : '_' + name;
}

Json accessor_at(Builder::Place place, Scalar type, Index width, Index size) {
  Json json;
  json["bufferView"] = place.view;
  if (place.offset > 0) json["byteOffset"] = place.offset;
  json["componentType"] = gl_type(type);
  json["count"] = size;
  json["type"] = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
  return json;
}

Box stored_bounds(const PackedBuffers& buffers, const PackedBuffers::Attribute& attribute,
                  Index first, Index size) {
  const auto extend = [&](Index i, Box& box) {
    box.extend(Vec3::NullaryExpr([&](Eigen::Index k) {
                 return buffers.stored(attribute, first + i, k);
               }).eval());
  };
  return fold(size, Box(), extend, [](Box& box, const Box& part) { box.extend(part); });
}

}  // namespace

MeshWriter::MeshWriter(const Model& model, const Soup& soup, const Json& mesh,
                       ExportOptions options)
    : sources_(&member(mesh, "primitives")) {
  for (const Json& source : *sources_)
    for (const auto& attribute : member(source, "attributes").items())
      source_semantics_.insert(attribute.key());
  choose_attributes(model, soup, options.flatten);
  options.flatten.attributes = attributes_;
  options.flatten.group_by = primitive_channel;
  options.flatten.origin = saved_origin(soup, Format::glb, model);
  // Neither joints nor morph targets would follow positions on to a grid.
  options.layout.keeps_positions |= std::ranges::any_of(attributes_, [](const std::string& name) {
    return name == channel::skin || name.starts_with(source_prefix);
  });
  buffers_ = pack(flatten(soup, options.flatten), options.layout);
}

void MeshWriter::choose_attributes(const Model& model, const Soup& soup,
                                   const FlattenOptions& options) {
  attributes_ = attributes_for(model, soup, options);
  const auto demand = [&](std::string_view name) { demanded_.emplace_back(name); };
  if (options.attributes) demanded_ = *options.attributes;
  if (std::ranges::contains(demanded_, channel::tangent)) demand(channel::normal);
  if (!options.attributes && !options.normals.prefer_file) demand(channel::normal);
  if (!options.attributes && options.color) demand(channel::color);
  // Without normals, glTF is shaded flat, and an asset that is kept stays so.
  if (model.source && soup.attributes.find(channel::normal) == nullptr)
    std::erase(attributes_, channel::normal);
  attributes_.append_range(demanded_);

  // What the asset needs stays, whatever was picked.
  for (const Material* material : materials_of(model, soup))
    if (!material->textures.empty()) attributes_.emplace_back(channel::uv);
  for (const Channel& channel : soup.attributes) {
    const bool is_morph =
        channel.name.starts_with(source_prefix) && channel.name != primitive_channel;
    if (!is_morph && channel.name != channel::skin &&
        !(is_gltf_name(channel.name) && (model.source || !options.attributes)))
      continue;
    attributes_.push_back(channel.name);
    if (is_morph)
      attributes_.push_back(channel_name(channel.name.substr(channel.name.rfind(':') + 1)));
    if (channel.name.starts_with("TEXCOORD_")) attributes_.emplace_back(channel::uv);
    if (channel.name.starts_with("COLOR_")) attributes_.emplace_back(channel::color);
  }
  attributes_ = as_set(std::move(attributes_));
}

/// New faces go with the first primitive that has faces.
const Json& MeshWriter::source_of(const DrawRange& range) const {
  if (range.group < sources_->size()) return (*sources_)[range.group];
  const auto found = std::find_if(sources_->begin(), sources_->end(),
                                  [](const Json& source) { return whole(source, "mode", 4) >= 4; });
  return found != sources_->end() ? *found
         : sources_->empty()      ? member(*sources_, "")
                                  : sources_->front();
}

bool MeshWriter::has(const DrawRange& range, const std::string& semantic,
                     const std::string& name) const {
  if (member(source_of(range), "attributes").contains(semantic) ||
      std::ranges::contains(demanded_, name))
    return true;
  const bool is_for_light = name == channel::normal || name == channel::tangent;
  return (has_area(range.primitive) || !is_for_light) && !source_semantics_.contains(semantic);
}

std::size_t MeshWriter::accessor(Builder& builder, const PackedBuffers::Attribute& attribute,
                                 const DrawRange& range) {
  const bool is_indexed = !buffers_.indices.empty();
  const Index first = is_indexed ? 0 : range.first;
  const Index size = is_indexed ? buffers_.vertex_count : range.size;
  const auto [entry, is_new] = accessors_.try_emplace({attribute.location, first});
  if (!is_new) return entry->second;

  Builder::Place place = places_[attribute.array];
  place.offset += std::size_t{buffers_.arrays[attribute.array].stride} * first + attribute.offset;
  Json json = accessor_at(place, attribute.type, attribute.width, size);
  if (attribute.is_normalized) json["normalized"] = true;
  if ((attribute.location == 0 || attribute.name.ends_with(":POSITION")) && attribute.width == 3) {
    const Box box = stored_bounds(buffers_, attribute, first, size);
    json["min"] = std::vector(box.min().begin(), box.min().end());
    json["max"] = std::vector(box.max().begin(), box.max().end());
  }
  if (attribute.type == Scalar::int8 ? attribute.is_normalized
                                     : attribute.location == 0 && is_integer(attribute.type))
    builder.use_extension(quantization_extension, true);
  return entry->second = builder.add("accessors", std::move(json));
}

Json MeshWriter::write(Builder& builder, MaterialWriter& materials) {
  for (const PackedBuffers::Attribute& attribute : buffers_.attributes)
    if (attribute.offset == 0)  // the first of its array
      places_.push_back(
          builder.add_array(stream_of(buffers_.arrays[attribute.array]), attribute.location));
  Json primitives;
  for (const DrawRange& range : buffers_.ranges) {
    if (range.size == 0) continue;
    Json primitive = source_of(range);
    Json attributes;
    for (const PackedBuffers::Attribute& attribute : buffers_.attributes)
      if (const std::string semantic = semantic_of(attribute.name);
          !semantic.empty() && has(range, semantic, attribute.name))
        attributes[semantic] = accessor(builder, attribute, range);
    primitive["attributes"] = std::move(attributes);
    for (std::size_t target = 0; target < member(primitive, "targets").size(); ++target)
      for (const auto& delta : primitive["targets"][target].items()) {
        const auto found = std::ranges::find(buffers_.attributes, channel_name(delta.key(), target),
                                             &PackedBuffers::Attribute::name);
        if (found == buffers_.attributes.end())
          throw Error("the attribute of a morph target has been taken away");
        delta.value() = accessor(builder, *found, range);
      }

    primitive["mode"] = gl_mode(range.primitive);
    primitive.erase("indices");
    if (!buffers_.indices.empty())
      primitive["indices"] =
          builder.add("accessors", accessor_at(builder.add_array(stream_of(buffers_, range)),
                                               buffers_.index_type, 1, range.size));
    // Lines and points keep the source's material.
    if (has_area(range.primitive)) primitive.erase("material");
    if (const Json& material = materials.number_of(range.material); !material.is_null())
      primitive["material"] = material;
    primitives.push_back(std::move(primitive));
  }
  return primitives;
}

}  // namespace hem::gltf
