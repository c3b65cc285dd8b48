#include "hem/render/export/plain.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/io/fit.h"
#include "hem/core/io/text.h"
#include "hem/core/soup/color.h"
#include "hem/render/buffers/appearance.h"
#include "hem/render/export/parts.h"

namespace hem {
namespace {

using Json = nlohmann::ordered_json;

constexpr int raw_layout_version = 1;
constexpr int gl_clockwise = 0x900, gl_counter_clockwise = 0x901;

std::string text_of(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json triple(const Vec3& v) { return {v.x(), v.y(), v.z()}; }

RenderBuffers flatten_model(Model& model, Format format, FlattenOptions options) {
  const Soup& soup = model.parts[0].soup;
  std::vector<std::string> attributes = attributes_for(model, soup, options);
  note_losses(model, soup, attributes, options);
  options.attributes = std::move(attributes);
  options.origin = saved_origin(soup, format, model);
  return flatten(soup, options);
}

/// Enough to draw a range with; null if it has no material.
Json describe_material(Model& model, Index number, bool is_srgb, Appearances& appearances,
                       Companions& beside) {
  if (number >= model.materials.size()) return nullptr;
  const Material& material = model.materials[number];
  const Appearance look = appearances.of(material);
  if (look.emission_map || look.normal_map || look.metallic_roughness_map || !look.dropped.empty())
    model.note_dropped("maps other than the colour's");
  Json json{{"name", material.name},
            {"color", triple(is_srgb ? Vec3(look.color.unaryExpr(&linear_to_srgb)) : look.color)},
            {"opacity", look.opacity},
            {"metallic", look.metallic},
            {"roughness", look.roughness}};
  if (const Texture* map = material.texture(TextureRole::color))
    json["map"] = {{"file", beside.place(*map)},
                   {"scale", {map->scale.x(), map->scale.y()}},
                   {"offset", {map->offset.x(), map->offset.y()}}};
  return json;
}

const char* typed_array(Scalar type) {
  return std::array{"Int8Array",  "Uint8Array",  "Int16Array",  "Uint16Array",
                    "Int32Array", "Uint32Array", "Float32Array"}[std::to_underlying(type)];
}

/// Writes an object with one more member, "array", of the numbers `number_at(i)`.
void write_with_array(OutputFile& file, const Json& object, Index size, const auto& number_at) {
  std::string head = text_of(object);
  head.back() = ',';
  file.write(head + "\"array\":");
  file.write_each(size, [&](Index i, std::string& out) {
    append_number(out, i == 0 ? '[' : ',', number_at(i));
  });
  file.write("]}");
}

}  // namespace

void write_raw(Model& model, OutputFile& file, Companions& beside, const ExportOptions& options) {
  const RenderBuffers buffers = flatten_model(model, Format::raw, options.flatten);
  const PackedBuffers packed = pack(buffers, options.layout);
  const Path name = beside.output().filename();
  Json json{{"format", "hem buffers"}, {"buffer", name.string()}};
  // A layout that starts like this may be replaced by a later one for the same buffer.
  const std::string mark = text_of(json, 2).substr(0, text_of(json, 2).size() - 2);
  json["version"] = raw_layout_version;

  std::size_t size = 0;
  const auto add_section = [&](const auto& values) -> Json {
    const std::string_view bytes = bytes_of(values.data(), values.size());
    file.write(bytes);
    Json section{{"byteOffset", size}, {"byteLength", bytes.size()}};
    for (size += bytes.size(); size % 4 != 0; ++size) file.write(std::string(1, '\0'));
    return section;
  };
  std::vector<std::size_t> starts;
  for (const PackedBuffers::Array& array : packed.arrays)
    starts.push_back(add_section(array.bytes)["byteOffset"]);
  json["vertices"] = {{"byteOffset", 0}, {"byteLength", size}, {"count", packed.vertex_count}};
  json["indices"] = packed.indices.empty() ? Json() : add_section(packed.indices);
  for (const PackedBuffers::Attribute& a : packed.attributes)
    json["attributes"].push_back({{"name", a.name},
                                  {"index", a.location},
                                  {"size", a.width},
                                  {"type", gl_type(a.type)},
                                  {"normalized", a.is_normalized},
                                  {"stride", packed.arrays[a.array].stride},
                                  {"offset", starts[a.array] + a.offset}});
  Appearances appearances;
  for (const DrawRange& range : packed.ranges) {
    Json draw{{"mode", gl_mode(range.primitive)}, {"count", range.size}};
    draw.update(packed.indices.empty()
                    ? Json{{"first", range.first}}
                    : Json{{"type", gl_type(packed.index_type)},
                           {"offset", size_of(packed.index_type) * range.first}});
    draw["material"] =
        describe_material(model, range.material, buffers.is_srgb, appearances, beside);
    json["draws"].push_back(std::move(draw));
  }
  json["restartIndex"] = packed.restart ? Json(*packed.restart) : Json();
  json["frontFace"] = packed.is_clockwise ? gl_clockwise : gl_counter_clockwise;
  json["origin"] = triple(packed.origin);
  json["scale"] = packed.scale;
  json["up"] = model.frame.up ? Json(model.frame.up == UpAxis::y ? "y" : "z") : Json();
  json["colorSpace"] = buffers.is_srgb ? "srgb" : "linear";
  json["vZero"] = options.flatten.is_v_up ? "bottom" : "top";
  for (const auto& [key, map] : {std::pair("vertices", &buffers.source_vertices),
                                 {"corners", &buffers.source_corners},
                                 {"faces", &buffers.source_faces}})
    if (options.flatten.maps) json["maps"][key] = add_section(*map);

  const Path wanted = Path(name).replace_extension(".json");
  if (beside.place(wanted, text_of(json, 2) + '\n', mark) != wanted)
    throw Error(fmt::format("{}: its layout would replace {}, which is another file",
                            beside.output().string(), wanted.string()));
}

void write_three_js(Model& model, OutputFile& file, Companions& beside,
                    const ExportOptions& options) {
  Soup& soup = model.parts[0].soup;  // a geometry has one kind of primitive
  if (!soup.faces.empty() && !std::exchange(soup.lines, {}).empty()) model.note_dropped("lines");
  if ((!soup.faces.empty() || !soup.lines.empty()) && !std::exchange(soup.points, {}).empty())
    model.note_dropped("points");
  const RenderBuffers buffers = flatten_model(model, Format::three_js, options.flatten);
  const PackedBuffers packed = pack(buffers, options.layout);
  if (packed.ranges.empty()) throw Error("the model has nothing that can be drawn");

  Json details{{"mode", std::array{"triangles", "lines",
                                   "points"}[static_cast<std::size_t>(packed.ranges[0].primitive)]},
               {"origin", triple(packed.origin)}};
  Json groups;
  Appearances appearances;
  for (const DrawRange& range : packed.ranges) {
    groups.push_back(
        {{"start", range.first}, {"count", range.size}, {"materialIndex", groups.size()}});
    details["materials"].push_back(
        describe_material(model, range.material, false, appearances, beside));
  }
  file.write(
      fmt::format(R"({{"metadata":{{"version":4.6,"type":"BufferGeometry","generator":"hem"}},)"
                  R"("type":"BufferGeometry","userData":{},"data":{{"groups":{},"attributes":)",
                  text_of(details), text_of(groups)));
  for (const PackedBuffers::Attribute& a : packed.attributes) {
    file.write((a.location == 0 ? '{' : ',') + text_of(a.name) + ':');
    write_with_array(
        file,
        {{"itemSize", a.width}, {"type", typed_array(a.type)}, {"normalized", a.is_normalized}},
        a.width * packed.vertex_count,
        [&](Index i) { return static_cast<float>(packed.stored(a, i / a.width, i % a.width)); });
  }
  file.write("}");
  if (!packed.indices.empty()) {
    file.write(",\"index\":");
    write_with_array(file, {{"type", typed_array(packed.index_type)}}, buffers.index_count(),
                     [&](Index i) { return buffers.indices[i]; });
  }
  file.write("}}\n");
}

}  // namespace hem
