// Every form of the buffers, read back as a program would read it.

#include <cstring>

#include <set>
#include "hem/core/io/read.h"
#include "hem/core/io/write.h"
#include "hem/core/soup/measure.h"
#include "hem/render/buffers/image.h"
#include "hem/render/export/save.h"
#include "hem/render/export/stats.h"
#include "hem/tests/support/gltf.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using GridPoint = std::array<long, 3>;
using PlacedTriangle = std::array<GridPoint, 3>;

/// Two materials on an open, bumpy surface with a crowded edge, all on a grid of eighths.
Model sample() {
  std::mt19937 random(5);
  Soup soup =
      with_uvs(together({grid(5, 4), box({6, 0, 0}, {7, 1, 1}), with_face(grid(2, 2), {3, 4, 0})}));
  for (Vec3& p : soup.positions) p.z() += static_cast<double>(random() % 8) / 8;
  soup = triangulated(soup);
  std::vector<double> materials;
  for (Index face = 0; face < soup.faces.size(); ++face)
    materials.push_back(face / 7 % 2 == 0 ? 0 : 1);
  soup.attributes.set(make_channel(channel::material, Domain::face, 1, materials));
  Model model = make_model(soup);
  model.materials = {{.name = "a"}, {.name = "b"}};
  return model;
}

GridPoint on_grid(const Vec3& p) {
  return {std::lround(8 * p.x()), std::lround(8 * p.y()), std::lround(8 * p.z())};
}

void insert(std::multiset<PlacedTriangle>& triangles, const GridPoint& a, const GridPoint& b,
            const GridPoint& c) {
  if (a != b && b != c && c != a)
    triangles.insert(
        std::min({PlacedTriangle{a, b, c}, PlacedTriangle{b, c, a}, PlacedTriangle{c, a, b}}));
}

std::multiset<PlacedTriangle> triangles_of(Model model) {
  merge_parts(model);
  std::multiset<PlacedTriangle> triangles;
  const Soup& soup = model.parts[0].soup;
  for (const auto [a, b, c] : soup.faces.triangles())
    insert(triangles, on_grid(soup.positions[a]), on_grid(soup.positions[b]),
           on_grid(soup.positions[c]));
  return triangles;
}

/// Draws a .bin by its layout, as the OpenGL specification says, and keeps the front faces.
std::multiset<PlacedTriangle> triangles_of(const Json& layout, const std::string& bytes) {
  const auto number = [&](std::size_t offset, std::size_t k, unsigned type) {
    return with_type(static_cast<Scalar>(type - 5120), [&]<class T>(T value) {
      std::memcpy(&value, &bytes.at(offset + k * sizeof(T)), sizeof(T));
      return static_cast<double>(value);
    });
  };
  const Json& position = layout["attributes"][0];
  std::multiset<PlacedTriangle> triangles;
  for (const Json& draw : layout["draws"]) {
    std::vector<GridPoint> run;
    for (std::size_t i = 0; i < draw["count"]; ++i) {
      const auto vertex =
          draw.contains("first")
              ? draw["first"].get<std::size_t>() + i
              : static_cast<std::size_t>(number(layout["indices"]["byteOffset"].get<std::size_t>() +
                                                    draw["offset"].get<std::size_t>(),
                                                i, draw["type"]));
      if (vertex == layout["restartIndex"]) {
        run.clear();
        continue;
      }
      REQUIRE(vertex < layout["vertices"]["count"]);
      Vec3 p;
      for (int k = 0; k < 3; ++k)
        p[k] = layout["origin"][k].get<double>() +
               layout["scale"].get<double>() *
                   number(position["offset"].get<std::size_t>() +
                              vertex * position["stride"].get<std::size_t>(),
                          k, position["type"]);
      run.push_back(on_grid(p));
      const std::size_t n = run.size();
      if (n < 3 || (draw["mode"] == 4 && n % 3 != 0)) continue;
      GridPoint a = run[draw["mode"] == 6 ? 0 : n - 3];
      GridPoint b = run[n - 2];
      if ((draw["mode"] == 5 && n % 2 == 0) != (layout["frontFace"] == 0x900)) std::swap(a, b);
      insert(triangles, a, b, run[n - 1]);
    }
  }
  return triangles;
}

constexpr std::array surfaces{Topology::triangles, Topology::strips, Topology::joined_strips,
                              Topology::fans};

}  // namespace

TEST_CASE("every topology and layout of raw buffers holds the same oriented triangles") {
  const Scratch scratch;
  const Model model = sample();
  const auto expected = triangles_of(model);
  for (const Topology topology : surfaces)
    for (const int bits : {0, 8, 16, 32})
      for (unsigned flags = 0; flags < 8 && (bits > 0 || topology != Topology::fans); ++flags) {
        save_model(model, scratch / "a.bin",
                   {.flatten = {.topology = topology,
                                .is_indexed = bits > 0,
                                .order = static_cast<Order>((flags + bits) % 3),
                                .is_clockwise = (flags & 1U) != 0},
                    .layout = {.is_interleaved = (flags & 2U) != 0,
                               .index_bits = bits,
                               .is_quantized = (flags & 4U) != 0}});
        CHECK(triangles_of(Json::parse(scratch.read("a.json")), scratch.read("a.bin")) == expected);
      }
  CHECK(scratch.file_count() == 2);
}

TEST_CASE("every form of glTF is valid, and holds the same oriented triangles") {
  const Scratch scratch;
  const Model model = sample();
  std::string files;
  for (unsigned flags = 0; flags < 64; ++flags) {
    const auto is = [&](unsigned bit) { return (flags >> bit & 1U) != 0; };
    const std::string name = std::to_string(flags) + (is(5) ? ".gltf" : ".glb");
    save_model(
        model, scratch / name,
        {.flatten = {.topology = is(0) ? Topology::strips : Topology::triangles,
                     .is_indexed = is(1),
                     .attributes = {{"normal", "uv", "color", "tangent"}}},
         .layout = {.is_interleaved = is(2), .index_bits = 8 << flags % 3, .is_quantized = is(3)},
         .is_compressed = is(4)});
    CHECK(triangles_of(read_model(scratch / name)) == triangles_of(model));
    files += ' ' + name;
  }
  CHECK(scratch.run("node \"$SOURCE/tests/validate_glb.js\"" + files).out == "");
}

TEST_CASE("a target refuses the forms that it cannot hold, and writes nothing") {
  const Scratch scratch;
  write_model(make_model(grid(15, 15)), scratch / "a.obj");
  scratch.write("taken.json", "{}");
  for (const auto& [options, cause] : {std::pair("b.glb --topology fans", "primitive restart"),
                                       {"b.glb --clockwise", "clockwise"},
                                       {"b.glb --to-up z", "Z up"},
                                       {"b.json --topology strips", "strips"},
                                       {"b.bin --compress", "compressed"},
                                       {"b.bin --index-bits 8", "reach 255 vertices"},
                                       {"b.bin --topology fans --unindexed", "need indices"},
                                       {"b.bin --attributes heat", "no attribute 'heat'"},
                                       {"taken.bin", "another file"}}) {
    const Outcome outcome = scratch.run(std::string("hem export a.obj -o ") + options);
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(outcome.err.contains(cause), outcome.err);
  }
  CHECK(scratch.file_count() == 2);
}

TEST_CASE("lines are the edges of polygons, and points their vertices") {
  CHECK(flatten(box(), {.topology = Topology::lines}).index_count() == 2 * 12);
  CHECK(flatten(with_uvs(box()),
                {.topology = Topology::points, .attributes = {{"normal", "tangent"}}})
            .vertex_count() == 8);
}

TEST_CASE("maps lead from each vertex and triangle back to the soup") {
  const Soup soup = with_face(together({box(), sphere(5)}), {0, 1, 3, 2});
  for (const Topology topology : surfaces) {
    const RenderBuffers buffers =
        flatten(soup, {.topology = topology, .is_clockwise = true, .maps = true});
    for (Index v = 0; v < buffers.vertex_count(); ++v) {
      CHECK(soup.faces.vertex(buffers.source_corners[v]) == buffers.source_vertices[v]);
      CHECK(soup.positions[buffers.source_vertices[v]].cast<float>() ==
            Eigen::Vector3f(&buffers.positions[3 * v]));
    }
    const std::vector<Triangle> triangles = drawn_triangles(buffers);
    REQUIRE(buffers.source_faces.size() == triangles.size());
    for (Index t = 0; t < count(triangles); ++t) {
      REQUIRE((buffers.source_faces[t] != none) == is_simple_ring(triangles[t]));
      for (const Index v : triangles[t])
        if (buffers.source_faces[t] != none)
          CHECK(std::ranges::count(soup.faces[buffers.source_faces[t]],
                                   buffers.source_vertices[v]) == 1);
    }
    for (Index face = 0; face < soup.faces.size(); ++face)
      CHECK(std::ranges::count(buffers.source_faces, face) == soup.faces.degree(face) - 2);
  }
}

TEST_CASE("colours of the mesh, a face, a vertex or a corner come out in the space asked for") {
  CHECK(flatten(box(), {.color = Eigen::Vector4d(0.5, 0, 1, 0.5)}).colors[0] ==
        about(0.21404, 1e-4));
  for (const Domain domain : {Domain::face, Domain::vertex, Domain::corner}) {
    Soup soup = grid(2, 1);
    std::vector<double> colors;
    for (Index i = 0; i < soup.element_count(domain); ++i)
      colors.insert(colors.end(), {i / 8.0, 0, 0});
    soup.attributes.set(make_channel(channel::color, domain, 3, colors));
    const RenderBuffers buffers = flatten(soup, {.is_srgb = true, .maps = true});
    CHECK(buffers.vertex_count() == (domain == Domain::vertex ? 6 : 8));
    for (Index v = 0; v < buffers.vertex_count(); ++v)
      CHECK(buffers.colors[4 * v] ==
            soup.element_at_corner(domain, buffers.source_corners[v]) / 8.0);
  }
}

TEST_CASE("normals are weighted by angle, by area or alike") {
  // At vertex 0, a face up with an angle of 90 degrees and area 3, and one sideways with 45 and 1.
  const Soup soup{.positions = {{0, 0, 0}, {3, 0, 0}, {0, 2, 0}, {0, 1, 1}},
                  .faces = {{0, 1, 2}, {0, 2, 3}}};
  const auto slope = [&](Weighting weighting) {
    const std::vector<float> normals =
        flatten(soup, {.normals = {false, 180, weighting}, .order = Order::given}).normals;
    return normals[2] / normals[0];
  };
  CHECK(slope(Weighting::angle) == about(2, 1e-3));
  CHECK(slope(Weighting::area) == about(3, 1e-6));
  CHECK(slope(Weighting::uniform) == about(1, 1e-6));
}

TEST_CASE("tangents agree with MikkTSpace, and are split where UVs are mirrored") {
  Soup soup = torus(24, 12);
  std::vector<double> uvs;
  for (const Vec3& p : soup.positions)
    uvs.insert(uvs.end(), {std::abs(p.x()) + 0.1 * p.z(), p.y() + 0.3 * p.z() * p.z()});
  soup.attributes.set(make_channel(channel::uv, Domain::vertex, 2, uvs));
  const Scratch scratch;
  save_model(make_model(soup), scratch / "a.json",
             {.flatten = {.is_indexed = false, .attributes = {{"normal", "uv", "tangent"}}}});
  const Outcome outcome = scratch.run("node \"$SOURCE/tests/compare_tangents.js\" a.json");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(std::stod(outcome.out) < 1e-3);

  Soup sheet = grid(2, 1);
  sheet.attributes.set(
      make_channel(channel::uv, Domain::vertex, 2, {0, 0, 1, 0, 0, 0, 0, 1, 1, 1, 0, 1}));
  CHECK(flatten(sheet, {.attributes = {{"uv", "tangent"}}}).vertex_count() == 8);
}

TEST_CASE("tangents have unit length and lie in the surface, whatever the UVs") {
  std::mt19937 random(1);
  Soup soup = with_face(sphere(6), {0, 1, 1});
  std::vector<double> uvs(std::size_t{2} * soup.faces.corner_count());
  for (double& number : uvs)
    number = std::array{0.0, 0.0, 1.0, 1e38, 1e-40, std::nan("")}[random() % 6];
  soup.attributes.set(make_channel(channel::uv, Domain::corner, 2, uvs));
  const RenderBuffers buffers = flatten(soup, {.attributes = {{"normal", "tangent"}}});
  for (std::size_t v = 0; v < buffers.vertex_count(); ++v) {
    const Eigen::Vector3f tangent(&buffers.tangents[4 * v]);
    CHECK(tangent.norm() == about(1, 1e-5));
    CHECK(std::abs(tangent.dot(Eigen::Vector3f(&buffers.normals[3 * v]))) < 1e-5);
    CHECK(std::abs(buffers.tangents[4 * v + 3]) == 1);
  }
}

TEST_CASE("stats say what each form costs, and why vertices were split") {
  const ExportStats stats = compare_forms(make_model(with_uvs(box())));
  CHECK(stats.mesh_vertices == 8);
  CHECK(stats.splits == std::map<std::string, std::size_t>{{"normal", 16}, {"uv", 0}});
  CHECK(stats.forms[0].bytes == 24 * 32 + 36 * 2);
  CHECK(stats.forms[0].cache_misses == 24);
}

TEST_CASE("three.js in Chromium draws the GLB, the compressed GLB and the JSON alike") {
  const Scratch scratch;
  const Outcome outcome = scratch.run(R"(
    for out in a.glb 'b.glb --compress' c.json 'd.gltf --topology strips'; do hem export "$SOURCE/examples/lighthouse.obj" -o $out; done
    node "$SOURCE/tests/draw_in_browser.js" a.glb b.glb c.json d.gltf)");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const Image plain = decode_image(scratch.read("a.glb.png")).value();
  CHECK(std::ranges::count_if(plain.pixels, [](const Image::Pixel& p) {
          return p[0] > p[2] + 40;
        }) > 500);  // the texture's red
  for (const char* name : {"b.glb.png", "c.json.png", "d.gltf.png"}) {
    const Image other = decode_image(scratch.read(name)).value();
    int different = 0;
    for (std::size_t i = 0; i < plain.pixels.size(); ++i)
      different += std::abs(plain.pixels[i][1] - other.pixels[i][1]) > 8 ? 1 : 0;
    CHECK_MESSAGE(different < 50, name);
  }
}

}  // namespace hem::test
