#include <fmt/format.h>

#include "hem/core/check/check.h"
#include "hem/core/io/3mf/archive.h"
#include "hem/core/io/3mf/paint.h"
#include "hem/core/io/read.h"
#include "hem/core/repair/repair.h"
#include "hem/core/soup/measure.h"
#include "hem/render/buffers/image.h"
#include "hem/render/export/save.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

/// `more(face)` gives further attributes of a triangle.
std::string mesh_xml(const Soup& polygons, const std::function<std::string(Index)>& more = {},
                     std::string_view tail = "") {
  const Soup soup = triangulated(polygons);
  std::string xml = "<mesh><vertices>";
  for (const Vec3& p : soup.positions)
    xml += fmt::format(R"(<vertex x="{}" y="{}" z="{}"/>)", p.x(), p.y(), p.z());
  xml += "</vertices><triangles>";
  for (Index f = 0; f < soup.faces.size(); ++f)
    xml += fmt::format(R"(<triangle v1="{}" v2="{}" v3="{}" {}/>)", soup.faces[f][0],
                       soup.faces[f][1], soup.faces[f][2], more ? more(f) : "");
  return fmt::format("{}</triangles>{}</mesh>", xml, tail);
}

std::string model_xml(std::string_view resources,
                      std::string_view items = R"(<item objectid="1"/>)",
                      std::string_view attributes = "") {
  return fmt::format(
      R"(<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" {}><resources>{}</resources><build>{}</build></model>)",
      attributes, resources, items);
}

std::string object_xml(std::string_view content, std::string_view attributes = R"(id="1")") {
  return fmt::format("<object {}>{}</object>", attributes, content);
}

std::string package(const std::string& root, const Entries& others = {}) {
  three_mf::Archive archive("");
  archive.write("3D/3dmodel.model", root);
  for (const auto& [name, bytes] : others) archive.write(name, bytes);
  return std::move(archive).pack();
}

std::string entry_of(const Scratch& scratch, const char* name) {
  const std::string bytes = scratch.read("out.3mf");
  return three_mf::Archive(bytes).read(name).value();
}

/// Repairs a package into out.3mf, which must then be sound.
Model repaired(const Scratch& scratch, const std::string& bytes) {
  scratch.write("in.3mf", bytes);
  const Outcome outcome = scratch.run("hem repair in.3mf -o out.3mf && hem check out.3mf");
  CHECK(outcome.status == 0);
  CHECK(outcome.err == "");
  return read_model(scratch / "out.3mf");
}

}  // namespace

TEST_CASE("3MF units, items and components of other files place the parts") {
  const Scratch scratch;
  const std::string root = model_xml(
      object_xml(
          R"(<components><component p:path="/3D/Box.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 0 0 0"/></components>)"),
      R"(<item objectid="1"/><item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 5"/>)",
      R"(unit="inch")");
  const std::string bytes = package(
      root,
      {{"3D/box.model", model_xml(object_xml(mesh_xml(box()), R"(id="1" name="lid &amp; box")"), "",
                                  R"(unit="inch")")}});
  const Model model = repaired(scratch, bytes);
  CHECK(model.frame.metres_per_unit == 0.0254);
  CHECK(model.parts.at(0).name == "lid & box");
  CHECK(bounds(model).isApprox(Box(Vec3(-2, 0, 0), Vec3(2, 1, 6))));

  REQUIRE(scratch
              .run("hem convert in.3mf -o a.stl && hem convert in.3mf -o a.glb && hem convert "
                   "in.3mf -o a.3mf --scale 2")
              .status == 0);
  CHECK(volume(read_model(scratch / "a.stl").parts[0].soup) == about(4 * std::pow(25.4, 3), 1e-6));
  CHECK(bounds(read_model(scratch / "a.glb")).max().y() == about(6 * 0.0254));
  CHECK(bounds(read_model(scratch / "a.3mf")).max().z() == 12);
}

TEST_CASE("a PrusaSlicer project keeps its settings, and each volume is repaired alone") {
  const Scratch scratch;
  const Soup volumes = together({without(triangulated(box()), {0, 1, 2}),
                                 triangulated(box(Vec3::Constant(0.5), Vec3::Constant(2))),
                                 triangulated(box({0, 0, 0.5}, {3, 1, 1}))});
  const auto entry = [](int first, int last, const char* type) {
    return fmt::format(
        R"(<volume firstid="{}" lastid="{}"><metadata key="volume_type" value="{}"/></volume>)",
        first, last, type);
  };
  const std::string config = "<config><object id=\"1\">" + entry(0, 8, "ModelPart") +
                             entry(9, 20, "ParameterModifier") + entry(21, 32, "NegativeVolume") +
                             "</object></config>";
  const Model model = repaired(
      scratch, package(model_xml(object_xml(mesh_xml(volumes), R"(id="1" x:mystery="kept")")),
                       {{"Metadata/Slic3r_PE_model.config", config},
                        {"Metadata/Slic3r_PE.config", "; layer_height = 0.2"}}));
  REQUIRE(model.parts.size() == 3);
  CHECK(volume(model.parts[0].soup) == about(1, 0.2));
  CHECK(volume(model.parts[1].soup) == about(3.375));
  CHECK(volume(model.parts[2].soup) == about(1.5));
  CHECK(model.instances[1].role == Role::modifier);
  CHECK(model.instances[2].role == Role::negative);
  CHECK(entry_of(scratch, "Metadata/Slic3r_PE.config") == "; layer_height = 0.2");
  CHECK(entry_of(scratch, "3D/3dmodel.model").contains(R"(x:mystery="kept")"));

  for (const std::string verb : {"repair", "convert"}) {
    CHECK(scratch.run("hem " + verb + " in.3mf -o a.stl")
              .err.contains("slicer settings, modifiers, negative volumes"));
    CHECK(bounds(read_model(scratch / "a.stl")).max().maxCoeff() < 1.2);
  }
}

TEST_CASE("a Bambu project keeps its parts and their roles, with their faces counted anew") {
  const Scratch scratch;
  const std::string component =
      R"(<component p:path="/3D/Objects/a.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 )";
  const std::string config = R"(<config><object id="2"><metadata face_count="22"/>
      <part id="1" subtype="normal_part"><metadata key="name" value="cube"/><mesh_stat face_count="11"/></part>
      <part id="1" subtype="support_blocker"><mesh_stat face_count="11"/></part></object></config>)";
  const Model model = repaired(
      scratch, package(model_xml(object_xml("<components>" + component + "0 0 0\"/>" + component +
                                                "5 0 0\"/></components>",
                                            R"(id="2")"),
                                 R"(<item objectid="2"/>)"),
                       {{"3D/Objects/a.model",
                         model_xml(object_xml(mesh_xml(without(triangulated(box()), {0}))), "")},
                        {"Metadata/model_settings.config", config}}));
  CHECK(model.parts.at(0).name == "cube");
  CHECK(model.instances.at(0).role == Role::body);
  CHECK(model.instances.at(1).role == Role::modifier);
  const std::string updated = entry_of(scratch, "Metadata/model_settings.config");
  CHECK(updated.contains(R"(face_count="24")"));
  CHECK(updated.contains(R"(face_count="12")"));
  CHECK(!updated.contains(R"(face_count="11")"));
}

TEST_CASE("neighbours on the plate are not united, and supports are not closed") {
  const Scratch scratch;
  const Model model = repaired(
      scratch,
      package(model_xml(
          object_xml(mesh_xml(box())) +
              object_xml(mesh_xml(grid(3, 1)), R"(id="2" type="support")"),
          R"(<item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0.5 0 0"/><item objectid="2"/>)")));
  CHECK(model.instances.size() == 3);
  CHECK(model.parts.at(1).soup.faces.size() == 6);
  CHECK(scratch.run("hem repair in.3mf -o a.stl").err.contains("supports"));
  CHECK(volume(read_model(scratch / "a.stl").parts[0].soup) == about(1.5));
}

TEST_CASE("paint stays where it was on a triangle that is turned or cut") {
  const Vec2 a(0, 0), b(1, 0), c(0, 1);
  // Quarters, with paint only at the second corner: the digits are those at a, b, c and the middle.
  const std::string at_b = "04003";
  CHECK(three_mf::moved_paint("paint_color", at_b, {a, b, c}) == at_b);
  CHECK(three_mf::moved_paint("paint_color", at_b, {a, c, b}) == "00403");
  CHECK(three_mf::moved_paint("paint_color", at_b, {b, c, a}) == "40003");
  CHECK(three_mf::moved_paint("paint_color", at_b, {b, Vec2(0.6, 0.3), Vec2(0.6, 0)}) == "4");
  CHECK(three_mf::moved_paint("paint_color", at_b, {a, b / 2, c}) == "0");
  CHECK(three_mf::moved_paint("paint_color", at_b, {b, b, b}) == "0");
  // Halves, with a filament of two digits and one of three.
  CHECK(three_mf::moved_paint("paint_color", "1C0FC1", {a, b, (b + c) / 2}) == "1C");
  CHECK(three_mf::moved_paint("paint_color", "1C0FC1", {a, (b + c) / 2, c}) == "0FC");

  const Scratch scratch;
  const auto painted = [&](Index face) { return face == 3 ? "paint_seam=\"" + at_b + '"' : ""; };
  const std::string set =
      R"(<t:trianglesets><t:triangleset><t:refrange startindex="3" endindex="3"/></t:triangleset></t:trianglesets>)";
  Soup broken = with_flipped(triangulated(box()), {3});
  broken.faces.vertices()[0] = broken.faces.vertices()[1];
  const Soup soup =
      repaired(scratch, package(model_xml(object_xml(mesh_xml(broken, painted, set)))))
          .parts[0]
          .soup;
  const Channel& seams = *soup.attributes.find("source:@paint_seam");
  CHECK(seams.texts == std::vector<std::string>{"00403"});
  const auto face = std::ranges::find(seams.rows, 0) - seams.rows.begin();
  CHECK(soup.centre(static_cast<Index>(face)).isApprox(broken.centre(3)));
  CHECK(entry_of(scratch, "3D/3dmodel.model").contains(fmt::format("<t:ref index=\"{}\"", face)));
}

TEST_CASE("materials, colours and textures survive a new 3MF, and a repair that cuts triangles") {
  Model model =
      make_model(with_uvs(together({box(), box(Vec3::Constant(0.5), Vec3::Constant(1.5))})));
  const auto image = std::make_shared<std::string>(encode_png({1, 1, {{1, 2, 3, 255}}}));
  model.materials = {{.name = "mapped", .textures = {{.bytes = image}}},
                     {.name = "r\xe9\x64 <1>", .color = Vec3(1, 0, 0)}};
  model.parts[0].soup.attributes.set(
      make_channel(channel::material, Domain::face, 1, std::vector<double>(12)));
  Soup plain = box();
  plain.attributes.set(make_channel(channel::material, Domain::face, 1, std::vector<double>(6, 1)));
  model.add(plain);
  Soup shaded = box();
  std::vector<double> colors;
  for (const Vec3& p : shaded.positions) colors.append_range(p);
  shaded.attributes.set(make_channel(channel::color, Domain::vertex, 3, colors));
  model.add(shaded);

  const Scratch scratch;
  save_model(model, scratch / "new.3mf");
  const Model again = repaired(scratch, scratch.read("new.3mf"));
  REQUIRE(again.parts.size() == 3);
  CHECK(again.parts[0].soup.faces.size() > 24);
  CHECK(uvs_match_positions(again.parts[0].soup));
  CHECK(*again.materials.at(0).textures.at(0).bytes == *image);
  CHECK(again.materials.at(1).color == Vec3(1, 0, 0));
  CHECK(again.materials.at(1).name.ends_with("<1>"));
  const Soup& soup = again.parts[2].soup;
  for (Index corner = 0; corner < 36; ++corner)
    CHECK(Vec3(soup.attributes.find(channel::color)->at(corner).data()) ==
          soup.corner_position(corner));
}

TEST_CASE("a 3MF mesh is the same however its XML is written") {
  const Scratch scratch;
  Soup soup = triangulated(torus(40, 20));
  round_positions(soup, Vec3::Zero());
  const std::string plain = model_xml(object_xml(mesh_xml(soup)));
  const auto with = [&](std::string_view old, std::string_view now) {
    return std::string(plain).replace(plain.rfind(old), old.size(), now);
  };
  for (const std::string& xml :
       {plain, with("<vertex ", "<!-- <vertex x='9' y='9' z='9'/> --><vertex "),
        with("<vertex ", "<other/>\r\n<vertex\t"),
        with("/></triangles>", "></triangle></triangles>"),
        with("<vertices>", "<![CDATA[<vertices></vertices>]]><vertices a='/>'>"),
        with("<vertices>", "<!--><vertices></vertices>--><vertices >")}) {
    const Soup again = scratch.parse("a.3mf", package(xml)).parts.at(0).soup;
    CHECK(again.positions == soup.positions);
    CHECK(again.faces == soup.faces);
  }

  const std::string foreign = R"(<x:cage><vertices><vertex x="7"/></vertices></x:cage>)";
  save_model(scratch.parse("a.3mf", package(with("</mesh>", foreign + "</mesh>"))),
             scratch / "out.3mf");
  CHECK(entry_of(scratch, "3D/3dmodel.model").contains(R"(<vertex x="7")"));

  for (const std::string tag : {"<triangle ", "<build"}) {
    const std::string error =
        error_of([&] { scratch.parse("a.3mf", package(with(tag, "<triangle ="))); });
    REQUIRE(error.contains("offset "));
    const std::size_t offset = std::stoul(error.substr(error.find("offset ") + 7));
    CHECK(offset - plain.rfind(tag) < 12);
  }
}

TEST_CASE("a bad 3MF is refused with its cause") {
  const Scratch scratch;
  const auto error_in = [&](const std::string& bytes) {
    return error_of([&] { scratch.parse("a.3mf", bytes); });
  };
  const std::string cube = object_xml(mesh_xml(box()));
  const auto holding = [](int id, int other) {
    return object_xml(
        fmt::format(
            R"(<components><component objectid="{0}"/><component objectid="{0}"/></components>)",
            other),
        fmt::format("id=\"{}\"", id));
  };
  std::string doubling = cube;
  for (int id = 2; id <= 40; ++id) doubling += holding(id, id - 1);
  CHECK(error_in("solid").contains("zip"));
  CHECK(error_in(package("<model>")).contains("not valid XML"));
  CHECK(error_in(package(model_xml(cube, "<item objectid=\"7\"/>"))).contains("no object '7'"));
  CHECK(error_in(package(model_xml(holding(1, 1)))).contains("holds itself"));
  CHECK(error_in(package(model_xml(doubling, "<item objectid=\"40\"/>")))
            .contains("too many instances"));
  CHECK(error_in(package(model_xml(cube, "", R"(unit="cubit")"))).contains("'cubit' is no unit"));
  CHECK(
      error_in(package(model_xml(cube, "", R"(xmlns:b="urn:beamlattice" requiredextensions="b")")))
          .contains("urn:beamlattice"));
  CHECK(error_in(package(model_xml(object_xml(
                     R"(<mesh><triangles><triangle v1="0" v2="0" v3="0"/></triangles></mesh>)"))))
            .contains("triangle 0: there is no vertex 0"));
  CHECK(
      error_in(
          package(
              model_xml(cube),
              {{"Metadata/Slic3r_PE_model.config",
                R"(<config><object id="1"><volume firstid="0" lastid="12"/></object></config>)"}}))
          .contains("volume 0"));

  std::string bomb = package(model_xml(cube));
  bomb.replace(bomb.rfind("PK\1\2") + 24, 4,
               "\xff\xff\xff\x7f");  // the size that it claims to unpack to
  CHECK(error_in(bomb).contains("the limit"));
  bomb[bomb.rfind("PK\1\2") + 27] = 1;
  CHECK(error_in(bomb).contains("too short"));
}

}  // namespace hem::test
