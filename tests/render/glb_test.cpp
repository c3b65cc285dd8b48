#include <cstring>
#include <nlohmann/json.hpp>

#include "hem/core/io/read.h"
#include "hem/render/buffers/appearance.h"
#include "hem/render/buffers/image.h"
#include "hem/render/export/save.h"
#include "hem/tests/support/gltf.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// Saves a GLB, has the Khronos validator look at it, and returns its JSON.
Json exported(const Model& model, const ExportOptions& options = {}) {
  const Scratch scratch;
  save_model(model, scratch / "a.glb", options);
  return validated(scratch, "a.glb");
}

}  // namespace

TEST_CASE("a broken, textured OBJ becomes a valid GLB with its texture") {
  const auto gltf = exported(read_model(HEM_SOURCE_DIR "/examples/lighthouse.obj"));
  CHECK(gltf.at("images").at(0).at("mimeType") == "image/png");
  CHECK(gltf.at("materials").at(0).at("pbrMetallicRoughness").at("metallicFactor") == 0);
  CHECK_FALSE(gltf["materials"][0].value("doubleSided", false));
}

TEST_CASE("colours, lines, points and vertices that are not finite give a valid GLB") {
  Soup soup = with_face(with_face(box(), {0, 1, 8}), {2, 2, 2});
  soup.positions.emplace_back(std::nan(""), 0, 0);
  soup.attributes.set(make_channel(channel::color, Domain::vertex, 3, std::vector(27, 1.5)));
  soup.lines.push_back(std::array{0U, 7U});
  soup.points = {3};
  CHECK(exported(make_model(soup)).at("meshes").at(0).at("primitives").size() == 3);
}

TEST_CASE("an opacity map cuts out") {
  const Scratch scratch;
  scratch.write("leaf.png", encode_png({2, 1, {{0, 0, 0, 255}, {255, 255, 255, 255}}}));
  scratch.write("a.mtl", "newmtl leaf\nmap_d leaf.png\n");
  const Model model = scratch.parse(
      "a.obj", "mtllib a.mtl\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  const auto material = exported(model, {.double_sided = true}).at("materials").at(0);
  CHECK(material.at("alphaMode") == "MASK");
  CHECK(material.at("doubleSided") == true);
}

TEST_CASE("an STL's millimetres and Z up become metres and Y up") {
  const auto gltf = exported(Scratch().round_trip(make_model(box()), "a.stl"));
  const std::vector<double> matrix = gltf.at("nodes").at(0).at("matrix");
  CHECK(Vec3(&matrix.at(8)).isApprox(Vec3(0, 0.001, 0)));
}

TEST_CASE("a sheared instance is placed exactly, by two nodes") {
  Model model = make_model(box());
  model.instances[0].transform.linear() << -1, 0.5, 0, 0, 2, 0, 0, 0.25, 1;
  const Scratch scratch;
  save_model(model, scratch / "a.glb");
  CHECK(validated(scratch, "a.glb")["nodes"].size() == 2);
  CHECK(
      read_model(scratch / "a.glb").instances[0].transform.isApprox(model.instances[0].transform));
}

TEST_CASE("small parts share buffer views, and come back as they were in each form") {
  Model model;
  for (int i = 1; i <= 20; ++i) model.add(box(Vec3::Zero(), Vec3(i, 1, 1)));
  for (const ExportOptions& options : {ExportOptions{},
                                       {.flatten = {.is_indexed = false}},
                                       {.layout = {.is_interleaved = true}},
                                       {.is_compressed = true}}) {
    const Scratch scratch;
    save_model(model, scratch / "a.glb", options);
    const Model again = read_model(scratch / "a.glb");
    for (Index i = 0; i < 20; ++i) CHECK(volume(again.parts.at(i).soup) == about(i + 1));
    CHECK(validated(scratch, "a.glb")["bufferViews"].size() <= 3);
  }
}

TEST_CASE("materials with the same textures share converted images, but not their factors") {
  const auto mask = std::make_shared<std::string>(encode_png({1, 1, {{9, 9, 9, 255}}}));
  Material material{.color = Vec3(1, 0, 0),
                    .textures = {{.role = TextureRole::opacity, .bytes = mask}}};
  Appearances appearances;
  const Appearance red = appearances.of(material);
  material.color = Vec3(0, 0, 1);
  const Appearance blue = appearances.of(material);
  CHECK(blue.color == Vec3(0, 0, 1));
  CHECK(blue.color_map->bytes == red.color_map->bytes);
  material.textures[0].scale = {2, 2};
  CHECK(appearances.of(material).color_map->scale == Vec2(2, 2));
}

}  // namespace hem::test
