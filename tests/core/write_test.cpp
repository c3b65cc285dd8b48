#include "hem/core/io/write.h"

#include "hem/core/io/companions.h"
#include "hem/core/io/read.h"
#include "hem/tests/support/support.h"

namespace hem::test {

TEST_CASE("numbers and polygons survive each format exactly") {
  std::mt19937 random(1);
  const Scratch scratch;
  for (const double scale : {1e-30, 1.0, 1e30})
    for (const char* name : {"a.obj", "a.ply", "a.off"})
      for (const bool as_text : {false, true}) {
        CAPTURE(name);
        Model model = make_model(moved(torus(7, 5), random_turn(random).scale(scale)));
        model.is_text = as_text;
        const Soup again = scratch.round_trip(model, name).parts.at(0).soup;
        CHECK(again.positions == model.parts[0].soup.positions);
        CHECK(again.faces == model.parts[0].soup.faces);
      }
}

TEST_CASE("a file that is large enough to be read in parallel comes back the same") {
  const Model model = make_model(with_uvs(sphere(150)));
  const Soup again = Scratch().round_trip(model, "a.obj").parts.at(0).soup;
  CHECK(again.positions == model.parts[0].soup.positions);
  CHECK(again.faces == model.parts[0].soup.faces);
  CHECK(uvs_match_positions(again));
}

TEST_CASE("UVs and colours survive the formats that hold them") {
  Soup soup = with_uvs(grid(2, 1));
  soup.attributes.set(make_channel(channel::color, Domain::vertex, 3, std::vector(18, 0.2)));
  for (const char* name : {"a.obj", "a.ply", "a.off"}) {
    CAPTURE(name);
    const Soup again = Scratch().round_trip(make_model(soup), name).parts.at(0).soup;
    CHECK(uvs_match_positions(again));
    REQUIRE(again.attributes.find(channel::color) != nullptr);
    CHECK(again.attributes.find(channel::color)->at(5)[2] == 0.2);
  }
}

TEST_CASE("an OBJ keeps its groups, smoothing, materials and textures") {
  const Scratch scratch;
  scratch.write("in/wood.png", "wood");
  scratch.write("in/a.mtl", "newmtl oak\nKd 1 0.5 0\nmap_Kd -s 2 2 1 wood.png\nillum 2\n");
  scratch.write("out/wood.png", "someone else's");
  const Model model = scratch.parse(
      "in/a.obj",
      "mtllib a.mtl\no table\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvn 0 0 1\nvt 0.5 0.25\n"
      "g top\ns 3\nusemtl oak\nf 1/1/1 2/1/1 3/1/1\ng leg\ns off\nf 2 4 3\nl 1 4\n");
  const Model again = scratch.round_trip(model, "out/b.obj");
  CHECK(again.parts.at(0).name == "table");
  CHECK(again.parts[0].soup == model.parts[0].soup);
  CHECK(again.materials.at(0).color == model.materials[0].color);
  CHECK(again.materials[0].textures.at(0).scale == Vec2(2, 2));
  CHECK(*again.materials[0].textures[0].bytes == "wood");
  CHECK(scratch.read("out/wood.png") == "someone else's");
}

TEST_CASE("a companion's name that is taken during a save is not written over") {
  const Scratch scratch;
  write_with_companions(scratch / "a.obj", [&](OutputFile& file, Companions& beside) {
    file.write(beside.place("wood.png", "ours"));
    scratch.write("wood.png", "theirs");
  });
  CHECK(scratch.read("wood.png") == "theirs");
  CHECK(scratch.read(scratch.read("a.obj")) == "ours");
  CHECK(scratch.file_count() == 3);
}

TEST_CASE("an OBJ finds its materials again, whatever it is called") {
  const Scratch scratch;
  Model model = make_model(box());
  model.materials = {{.name = "red", .color = Vec3(1, 0, 0)}};
  for (const char* name : {"#1.obj", " a.obj", "12\" pipe.obj", "a\\b.obj", "a.mtl b.obj",
                           "a #2.obj", "\xe6\xa8\xa1 \xd0\xb4.obj", "a\nb.obj"})
    CHECK_MESSAGE(scratch.round_trip(model, name).materials == model.materials, name);
}

TEST_CASE("what a format cannot hold is named") {
  const Scratch scratch;
  CHECK(write_model(make_model(with_uvs(box())), scratch / "a.stl") ==
        std::vector<std::string>{"UVs", "polygons (cut into triangles)"});
  CHECK(write_model(make_model(with_uvs(box())), scratch / "a.obj").empty());
}

TEST_CASE("a name cannot add statements to a file") {
  Model model;
  model.add(box(), "a\nv 9 9 9");
  CHECK(Scratch().round_trip(model, "a.obj").parts.at(0).soup.vertex_count() == 8);
}

}  // namespace hem::test
