#include "hem/tests/support/gltf.h"

#include <fmt/format.h>
#include "hem/core/check/check.h"
#include "hem/core/io/read.h"
#include "hem/core/repair/repair.h"
#include "hem/core/soup/measure.h"
#include "hem/render/buffers/image.h"
#include "hem/render/export/save.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using Floats = std::vector<float>;
using Shorts = std::vector<std::uint16_t>;

Model read(const Gltf& file) {
  const Scratch scratch;
  return read_model(file.write(scratch));
}

Gltf showing(const Soup& soup) {
  Gltf file;
  file.show(file.primitive(triangulated(soup)));
  return file;
}

Json& first_primitive(Json& json) { return json["meshes"][0]["primitives"][0]; }

/// `value(position)` for each corner, as an attribute.
std::size_t per_corner(Gltf& file, const Soup& soup, const auto& value) {
  decltype(value(Vec3())) numbers;
  for (const Index vertex : soup.faces.vertices())
    for (const auto number : value(soup.positions[vertex])) numbers.push_back(number);
  return file.accessor(numbers, numbers.size() / soup.faces.corner_count());
}

/// A sheet with a T-junction and a flipped face, in an asset that has one of nearly everything. Its
/// attributes are linear in x, so they can be told after any repair.
Gltf rich_asset() {
  Soup soup = triangulated(together(
      {grid(1, 1), moved(grid(2, 2), Eigen::Translation3d(0, 1, 0) * Eigen::Scaling(0.5))}));
  soup = with_flipped(soup, {9});
  Gltf file;
  Json primitive = file.primitive(soup);
  const auto x = [](const Vec3& p) { return static_cast<float>(p.x()); };
  Json& attributes = primitive["attributes"];
  attributes["NORMAL"] = per_corner(file, soup, [](const Vec3&) { return Floats{0, 0, 1}; });
  attributes["TANGENT"] = per_corner(file, soup, [](const Vec3&) { return Floats{0, 1, 0, -1}; });
  attributes["TEXCOORD_0"] =
      per_corner(file, soup, [&](const Vec3& p) { return Floats{x(p), 0.25}; });
  attributes["TEXCOORD_1"] =
      per_corner(file, soup, [&](const Vec3& p) { return Floats{0.5, x(p)}; });
  attributes["JOINTS_0"] = per_corner(file, soup, [](const Vec3&) { return Shorts{0, 1, 0, 0}; });
  attributes["WEIGHTS_0"] =
      per_corner(file, soup, [&](const Vec3& p) { return Floats{1 - x(p), x(p), 0, 0}; });
  attributes["_HEAT"] = per_corner(file, soup, [&](const Vec3& p) { return Floats{3 * x(p)}; });
  primitive["targets"][0]["POSITION"] =
      per_corner(file, soup, [&](const Vec3& p) { return Floats{0, 0, x(p)}; });
  primitive["material"] = 0;
  primitive["extras"] = {{"lod", 2}};
  file.show(primitive);

  const std::size_t times = file.accessor(Floats{0, 1}, 1);
  file.json["accessors"][times].update({{"min", {0}}, {"max", {1}}});
  file.json.update(Json::parse(R"({
    "extensionsUsed": ["KHR_materials_ior", "EXT_unheard_of"],
    "extensions": {"EXT_unheard_of": {"accessor": 9}},
    "extras": {"author": "a test"},
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
    "nodes": [{"name": "leaf", "mesh": 0, "skin": 0}, {"name": "root", "children": [2], "camera": 0}, {"name": "tip"}],
    "scenes": [{"name": "stage", "nodes": [0, 1]}],
    "skins": [{"joints": [1, 2]}],
    "textures": [{"source": 0}],
    "materials": [{"name": "foliage", "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true,
      "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0},
      "occlusionTexture": {"index": 0, "texCoord": 1}, "extensions": {"KHR_materials_ior": {"ior": 1.4}}}],
    "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]})"));
  file.json["animations"][0]["samplers"] = {
      {{"input", times}, {"output", file.accessor(Floats{0, 1}, 1)}}};
  file.json["images"] = {
      {{"bufferView", file.view(encode_png({2, 1, {{9, 200, 9, 255}, {9, 200, 9, 0}}}))},
       {"mimeType", "image/png"}}};
  return file;
}

}  // namespace

TEST_CASE("a glTF cube with split vertices is a closed cube, with its differences on corners") {
  const Soup cube = triangulated(box());
  Gltf file = showing(cube);
  Floats uvs;
  for (int corner = 0; corner < 36; ++corner)
    uvs.insert(uvs.end(), {static_cast<float>(corner), 0.25F});
  first_primitive(file.json)["attributes"]["TEXCOORD_0"] = file.accessor(uvs, 2);
  const Model model = read(file);
  const Soup& soup = model.parts[0].soup;
  CHECK(soup.vertex_count() == 8);
  CHECK(check(model, {.goal = Goal::solid}).ok());
  for (Index corner = 0; corner < 36; ++corner) {
    CHECK(soup.corner_position(corner) == cube.corner_position(corner));
    CHECK(Vec2(soup.attributes.find(channel::uv, Domain::corner)->at(corner).data()) ==
          Vec2(corner, 0.75));
  }
}

TEST_CASE("joining split vertices fuses neither two-sided sheets nor boxes that touch") {
  for (const Soup& soup : {together({grid(2, 2), inside_out(grid(2, 2))}),
                           together({box(), box({1, 1, 0}, {2, 2, 1})})}) {
    const CheckReport report = check(read(showing(soup)));
    CHECK(report.ok());
    CHECK(report.census.shells == 2);
  }
}

TEST_CASE("vertices that a morph target or a skin moves apart are never joined") {
  const Soup square = triangulated(grid(1, 1));
  for (const bool is_skin : {false, true}) {
    Gltf file = showing(square);
    Json& primitive = first_primitive(file.json);
    Shorts joints(24);
    Floats deltas(18);
    joints[0] = joints[4] = joints[8] = 1;
    deltas[2] = deltas[5] = deltas[8] = 1;
    if (is_skin) {
      primitive["attributes"]["JOINTS_0"] = file.accessor(joints, 4);
      primitive["attributes"]["WEIGHTS_0"] =
          per_corner(file, square, [](const Vec3&) { return Floats{1, 0, 0, 0}; });
    } else {
      primitive["targets"][0]["POSITION"] = file.accessor(deltas, 3);
    }
    Model model = read(file);
    CHECK(repair(model, Format::glb).mended.empty());
    CHECK(model.parts[0].soup.vertex_count() == 6);
    CHECK(repair(model, Format::obj).mended[DefectKind::crack].size() ==
          1);  // at rest it is one square
  }
}

TEST_CASE("strips, fans, lines and points of glTF are read") {
  const auto soup_of = [](int mode, const Shorts& indices) {
    Gltf file;
    file.show({{"mode", mode},
               {"indices", file.accessor(indices, 1)},
               {"attributes",
                {{"POSITION", file.accessor(Floats{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3)}}}});
    return read(file).parts[0].soup;
  };
  for (const Soup& soup :
       {soup_of(5, {0, 1, 2, 3}), soup_of(6, {0, 1, 3, 2}), soup_of(5, {0, 1, 2, 2, 1, 1, 1, 3, 2}),
        soup_of(6, {0, 1, 2, 65535, 1, 3, 2})}) {
    REQUIRE(soup.faces.size() == 2);
    CHECK(soup.area_vector(0) + soup.area_vector(1) == Vec3::UnitZ());
  }
  CHECK(soup_of(0, {0, 3}).points.size() == 2);
  CHECK(soup_of(1, {0, 1, 2, 3}).lines.size() == 2);
  CHECK(soup_of(2, {0, 1, 3}).lines.items == std::vector<Index>{0, 1, 2, 0});
}

TEST_CASE("sparse, interleaved and quantised accessors are read") {
  Gltf file;
  const std::size_t positions =
      file.accessor(std::vector<std::int16_t>{0, 0, 0, 7, 32767, 0, 0, 7, 0, 0, 0, 7}, 3);
  file.json["bufferViews"][0]["byteStride"] = 8;
  const Json sparse{{"count", 1},
                    {"indices", {{"bufferView", file.view("\x02")}, {"componentType", 5121}}},
                    {"values", {{"bufferView", file.view({"\0\0\0\x80\0\0", 6})}}}};
  file.json["accessors"][positions].update(
      {{"count", 3}, {"normalized", true}, {"sparse", sparse}});
  file.show({{"attributes", {{"POSITION", positions}}}});
  CHECK(read(file).parts[0].soup.positions == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, -1, 0}});
}

TEST_CASE("nodes place their meshes, mirrored and instanced, and STL bakes them") {
  Gltf file = showing(box());
  file.json["nodes"] = Json::parse(
      R"([{"scale": [2, 2, 2], "children": [1, 2]}, {"mesh": 0, "scale": [-1, 1, 1]}, {"mesh": 0}])");
  file.json["nodes"][2]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      file.accessor(Floats{2, 0, 0, 4, 0, 0}, 3);
  const Model model = read(file);
  CHECK(model.parts.size() == 1);
  CHECK(check(model).census.volume == about(24));
  CHECK(check(model).census.area == about(72));
  const Scratch scratch;
  save_model(model, scratch / "a.stl");
  const Soup baked = read_model(scratch / "a.stl").parts[0].soup;
  CHECK(volume(baked) == about(24e9));
  CHECK(bounds(baked).isApprox(Box(Vec3(-2000, -2000, 0), Vec3(10000, 0, 2000))));
}

TEST_CASE("repair from glTF to glTF keeps the asset") {
  const Scratch scratch;
  const Gltf file = rich_asset();
  file.write(scratch);
  const std::string image = *read_model(scratch / "in.gltf").materials[0].textures[0].bytes;
  for (const std::string name : {"out.glb", "out.gltf"}) {
    const Outcome outcome =
        scratch.run(fmt::format("hem repair in.gltf -o {0} && hem check {0}", name));
    CHECK(outcome.status == 0);
    CHECK(outcome.err == "");
    CHECK(outcome.out.contains("t_junction"));
    Json json = validated(scratch, name);
    for (const char* key : {"nodes", "scenes", "skins", "cameras", "animations", "materials",
                            "extras", "extensions", "extensionsUsed"})
      CHECK(json[key] == file.json[key]);
    CHECK(json["accessors"][9]["max"] == Json::array({1}));  // what the unknown extension refers to
    CHECK(first_primitive(json)["extras"]["lod"] == 2);

    const Model model = read_model(scratch / name);
    CHECK(*model.materials[0].textures[0].bytes == image);
    const Soup& soup = model.parts[0].soup;
    CHECK(soup.faces.size() == 11);
    for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
      const auto at = [&](std::string_view channel) {
        const Channel& values = *soup.attributes.find(channel);
        return values.row(soup.row_at_corner(values, corner));
      };
      const double x = soup.corner_position(corner).x();
      CHECK(at(channel::uv)[0] == x);
      CHECK(at("TEXCOORD_1")[1] == x);
      CHECK(at("_HEAT")[0] == 3 * x);
      CHECK(at("source:morph0:POSITION")[2] == x);
      CHECK(at(channel::skin)[0] * at(channel::skin)[4] +
                at(channel::skin)[1] * at(channel::skin)[5] ==
            x);
      CHECK(Vec3(&at(channel::tangent)[3]) == Vec3::UnitX());
    }
  }
}

TEST_CASE(
    "a kept asset can be scaled, quantised and compressed, and other formats say what they lose") {
  const Scratch scratch;
  Gltf file = rich_asset();
  file.show(file.primitive(triangulated(box({2, 2, 2}, {3, 3, 3}))));
  const Model model = read_model(file.write(scratch));
  REQUIRE(scratch
              .run("hem export in.gltf -o a.glb --compress --interleaved && hem convert a.glb -o "
                   "b.glb --scale 2")
              .status == 0);
  CHECK(validated(scratch, "a.glb")["extensionsRequired"].size() == 2);
  CHECK(bounds(read_model(scratch / "a.glb")).isApprox(bounds(model), 1e-6));
  CHECK(bounds(read_model(scratch / "b.glb")).max().isApprox(2 * bounds(model).max(), 1e-6));
  const std::string losses = scratch.run("hem convert in.gltf -o a.obj").err;
  for (const char* what : {"animations", "skins", "morph targets", "cameras", "TEXCOORD_1"})
    CHECK(losses.contains(what));
  CHECK(read_model(scratch / "a.obj").materials[0].texture(TextureRole::opacity) != nullptr);
}

TEST_CASE("an export has one vertex for each that differs, however the input was split") {
  const Scratch scratch;
  showing(box()).write(scratch);
  REQUIRE(scratch
              .run("hem export in.gltf -o joined.glb && hem export in.gltf -o flat.glb --normals "
                   "flat && hem export flat.glb -o again.glb && hem export flat.glb -o smooth.glb "
                   "--normals smooth && hem check again.glb --solid")
              .status == 0);
  for (const auto& [file, vertices] :
       {std::pair("joined.glb", 8), {"again.glb", 24}, {"smooth.glb", 8}})
    CHECK(validated(scratch, file)["accessors"][0]["count"] == vertices);
  CHECK(read_model(scratch / "flat.glb", {.may_stay_split = true}).parts[0].soup.vertex_count() ==
        24);
}

TEST_CASE("a glTF attribute may have a name to which hem gives another meaning") {
  Gltf file = showing(box());
  first_primitive(file.json)["attributes"]["material"] = 0;
  const Soup soup = read(file).parts.at(0).soup;
  CHECK_NOTHROW(validate(soup));
  CHECK(soup.attributes.find("material_value") != nullptr);
}

TEST_CASE("a bad glTF is refused with its cause") {
  const auto error_with = [](const char* pointer, const Json& value) {
    Gltf file = showing(box());
    file.json[Json::json_pointer(pointer)] = value;
    return error_of([&] { read(file); });
  };
  CHECK(error_with("/extensionsRequired/0", "KHR_draco_mesh_compression")
            .contains("KHR_draco_mesh_compression"));
  CHECK(error_with("/asset/version", "1.0").contains("only 2"));
  CHECK(error_with("/accessors/0/count", 37).contains("accessor 0: it reaches past"));
  CHECK(error_with("/accessors/0/count", -1).contains("no whole number"));
  CHECK(error_with("/accessors/0/count", 2e9).contains("too many"));
  CHECK(error_with("/accessors/0", {{"type", "VEC3"}, {"componentType", 5126}, {"count", 1e7}})
            .contains("having no data"));
  CHECK(error_with("/accessors/0/type", "VEC2").contains("does not suit"));
  CHECK(error_with("/bufferViews/0/byteLength", 4000).contains("cut short"));
  CHECK(error_with("/nodes/0/children/0", 0).contains("own ancestor"));
  CHECK(error_with("/nodes/0/mesh", 1).contains("'meshes' has no entry 1"));
  CHECK(error_with("/nodes/0/scale", "big").contains("node 0"));
  CHECK(error_with("/meshes/0/primitives/0/material", 0).contains("'materials' has no entry 0"));
  CHECK((error_with("/extras", Json::parse(std::string(300, '[') + std::string(300, ']'))))
            .contains("nested"));
}

TEST_CASE("a glTF reads no file outside its folder, and a missing image is only a warning") {
  const Scratch scratch;
  Gltf file = showing(box());
  scratch.write("secret.bin", file.buffer);
  scratch.write("secret.png", encode_png({1, 1, {{1, 2, 3, 4}}}));
  file.json["images"][0]["uri"] = "%2e%2e/secret.png";
  std::filesystem::create_directory(scratch / "inner");
  file.json["buffers"][0]["uri"] = "in.bin";
  CHECK(read_model(file.write(scratch, "inner/in")).missing.size() == 1);
  CHECK(scratch.run("hem convert inner/in.gltf -o a.glb").err.contains("a blank image"));
  CHECK(validated(scratch, "a.glb")["images"][0]["name"] == "../secret.png");
  CHECK(
      scratch.run("hem export inner/in.gltf -o inner/in.bin").err.contains("buffer of the input"));
  file.json["buffers"][0]["uri"] = "../secret.bin";
  CHECK(error_of([&] { read_model(file.write(scratch, "inner/in")); }).contains("--resource-root"));
}

}  // namespace hem::test
