#include "hem/core/io/read.h"

#include <fmt/core.h>

#include "hem/core/io/write.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

const std::string tetra_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
const std::string tetra_faces = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const std::string off_body = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";

Soup soup_in(const Path& name, std::string_view bytes) {
  return Scratch().parse(name, bytes).parts.at(0).soup;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string saved(Soup soup, const Path& name, bool as_text) {
  const Scratch scratch;
  Model model = make_model(std::move(soup));
  model.is_text = as_text;
  write_model(model, scratch / name);
  return scratch.read(name);
}

template <class T>
void append_big_endian(std::string& bytes, T value) {
  const std::string_view little = bytes_of(&value);
  bytes.append(little.rbegin(), little.rend());
}

}  // namespace

TEST_CASE("an OBJ reads the same however it was saved") {
  const std::string plain = tetra_vertices + tetra_faces;
  const Soup expected = soup_in("a.obj", plain);
  REQUIRE(volume(expected) == about(1.0 / 6));
  std::string utf16 = "\xFF\xFE";
  for (const char c : plain) utf16 += {c, '\0'};
  for (const std::string& text :
       {"\xEF\xBB\xBF" + replaced(plain, "\n", "\r\n"), replaced(plain, "\n", "\r"), utf16,
        replaced(plain, " ", " \t "), replaced(plain, "\n", " # note\n\n"),
        replaced(plain, "f 1 ", "f 1 \\\n "), tetra_faces + tetra_vertices,
        plain.substr(0, plain.size() - 1), replaced(plain, "v 1 ", "v +1.0E+000 "),
        tetra_vertices + "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"}) {
    CAPTURE(text);
    CHECK(soup_in("a.OBJ", text) == expected);
  }
}

TEST_CASE("an OBJ's objects are parts, and negative indices count back from where they stand") {
  const Model model = Scratch().parse("a.obj",
                                      "o first\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n"
                                      "o second one\nv 0 0 5\nv 2 0 5\nv 0 2 5\nf -3 -2 -1\n");
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[1].name == "second one");
  CHECK(area(model.parts[0].soup) == 0.5);
  CHECK(area(model.parts[1].soup) == 2);
}

TEST_CASE("a missing material library leaves the materials their names") {
  const Model model =
      Scratch().parse("a.obj", "mtllib gone.mtl\nusemtl red\n" + tetra_vertices + tetra_faces);
  CHECK(model.missing.at(0).reference == "gone.mtl");
  CHECK(model.materials.at(0).name == "red");
  CHECK(model.parts[0].soup.faces.size() == 4);
}

TEST_CASE("d wins over Tr, and a lone Tr 1 is opaque") {
  const Scratch scratch;
  scratch.write("a.mtl", "newmtl a\nd 0.25\nTr 0.1\nnewmtl b\nTr 1\nnewmtl c\nTr 0.25\n");
  const Model model = scratch.parse("a.obj", "mtllib a.mtl\n" + tetra_vertices + tetra_faces);
  CHECK(model.materials.at(0).opacity == 0.25);
  CHECK(model.materials.at(1).opacity.value_or(1) == 1);
  CHECK(model.materials.at(2).opacity == 0.75);
}

TEST_CASE("textures are found despite backslashes and letter case, but only near the model") {
  const Scratch scratch;
  scratch.write("deep/model/Maps/Old Wood.png", "wood");
  scratch.write("private.png", "private");
  scratch.write("deep/model/a.mtl",
                "newmtl a\nmap_Kd .\\maps\\old wood.PNG\nnewmtl b\nmap_Kd ../../private.png\n");
  const Path file =
      scratch.write("deep/model/a.obj", "mtllib a.mtl\n" + tetra_vertices + tetra_faces);
  const Model model = read_model(file);
  REQUIRE(model.materials.at(0).texture(TextureRole::color) != nullptr);
  CHECK(*model.materials[0].textures[0].bytes == "wood");
  CHECK(model.materials.at(1).texture(TextureRole::color) == nullptr);
  CHECK(model.missing.size() == 1);
  CHECK(read_model(file, {.resource_root = scratch / ""}).missing.empty());
}

TEST_CASE("STL dialects") {
  const Soup cube = box(Vec3::Zero(), Vec3::Constant(1.5));
  const std::string text = saved(cube, "a.stl", true);
  CHECK(volume(soup_in("a.stl", saved(cube, "a.stl", false).replace(0, 6, "solid "))) ==
        about(3.375));
  CHECK(volume(soup_in("a.stl", replaced(text, "1.5", "1,5"))) == about(3.375));
  CHECK(soup_in("a.stl", replaced(text, "vertex", "VERTEX")).vertex_count() == 8);
  const Soup two = soup_in("a.stl", text + saved(box({2, 0, 0}, {3, 1, 1}), "a.stl", true));
  CHECK(volume(two) == about(4.375));
  CHECK(component_count(two) == 2);
}

TEST_CASE("an OFF file may have its counts on the keyword") {
  for (const char* head : {"OFF\n4 4 0\n", "OFF4 4 0\n# note\n\n", "OFF 4 4 6\n"})
    CHECK(volume(soup_in("a.off", head + off_body)) == about(1.0 / 6));
}

TEST_CASE("a big-endian PLY with doubles, ushort lists and a property of its own") {
  std::string bytes =
      "ply\nformat binary_big_endian 1.0\nelement vertex 8\nproperty double x\nproperty double y\n"
      "property double z\nproperty short heat\nelement face 6\n"
      "property list ushort ushort vertex_index\nend_header\n";
  const Soup cube = box(Vec3::Constant(0.1), Vec3::Constant(1.1));
  for (const Vec3& p : cube.positions) {
    for (const double x : p) append_big_endian(bytes, x);
    append_big_endian(bytes, std::int16_t{-7});
  }
  for (Index face = 0; face < 6; ++face) {
    append_big_endian(bytes, std::uint16_t{4});
    for (const Index v : cube.faces[face]) append_big_endian(bytes, static_cast<std::uint16_t>(v));
  }
  const Soup soup = soup_in("a.ply", bytes);
  CHECK(soup.positions == cube.positions);
  CHECK(soup.faces == cube.faces);
  REQUIRE(soup.attributes.find("heat") != nullptr);
  CHECK(soup.attributes.find("heat")->at(7)[0] == -7);
}

TEST_CASE("a PLY property may have a name to which hem gives another meaning") {
  for (const std::string name : {"skin", "tangent", "material"}) {
    const std::string text = fmt::format(
        "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
        "property float z\nproperty float {0}\nelement face 1\n"
        "property list uchar int vertex_indices\nproperty list uchar float {0}\nend_header\n"
        "0 0 0 7\n3 0 0 0 3 4 5 6\n",
        name);
    const Soup soup = Scratch().parse("a.ply", text).parts.at(0).soup;
    REQUIRE_NOTHROW(validate(soup));
    CHECK(soup.attributes.find(name + "_value", Domain::vertex)->at(0)[0] == 7);
    CHECK(soup.attributes.find(name + "_value", Domain::corner)->at(2)[0] == 6);
  }
}

TEST_CASE("a PLY triangle strip keeps one winding") {
  const Soup soup =
      soup_in("a.ply",
              "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
              "property float z\nelement tristrips 1\nproperty list int int vertex_indices\n"
              "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1\n");
  REQUIRE(soup.faces.size() == 2);
  CHECK(soup.area_vector(0) + soup.area_vector(1) == Vec3::UnitZ());
}

TEST_CASE("a bad file is refused with its name, the place and the cause") {
  const std::string stl = saved(box(), "a.stl", false);
  const std::string ply = saved(box(), "a.ply", false);
  const std::vector<std::array<std::string, 3>> files{
      {"empty.obj", "", "empty"},
      {"index.obj", tetra_vertices + "f 1 2 9\n", "line 5"},
      {"number.obj", "v 0 0 0\nv 1 x 0\n", "line 2"},
      {"short.stl", stl.substr(0, stl.size() - 70), "offset"},
      {"count.ply", replaced(ply, "vertex 8", "vertex 2000000000"), "too short"},
      {"pasted.ply", replaced(ply, "property list", "property\xC2\xA0list"), "no-break space"},
      {"short.off", "OFF\n4 5 0\n" + off_body, "line"}};
  for (const auto& file : files) {
    const std::string message = error_of([&] { soup_in(file[0], file[1]); });
    CAPTURE(message);
    CHECK(message.contains(file[0]));
    CHECK(message.contains(file[2]));
  }
}

TEST_CASE("every truncation of a file is refused or gives a valid soup") {
  const Scratch scratch;
  for (const char* name : {"a.obj", "a.stl", "a.ply", "a.off"})
    for (const bool as_text : {false, true}) {
      const std::string bytes = saved(with_uvs(box()), name, as_text);
      for (std::size_t size = 0; size < bytes.size(); ++size) {
        Model model;
        error_of([&] { model = scratch.parse(name, bytes.substr(0, size)); });
        for (const Part& part : model.parts) CHECK_NOTHROW(validate(part.soup));
      }
    }
}

}  // namespace hem::test
