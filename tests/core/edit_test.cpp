#include "hem/core/check/check.h"
#include "hem/core/mesh/query.h"
#include "hem/core/script/run.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/meshes.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// Runs a script, and returns the warnings.
std::string play(edit::Document& document, std::string_view script) {
  std::string warnings;
  edit::for_each_line(script, [&](Index, std::string_view line) {
    warnings += edit::run_command(document, line).warning;
  });
  return warnings;
}

Soup edited(const Soup& soup, std::string_view script) {
  edit::Document document(make_model(soup));
  play(document, script);
  CHECK(fault_of(document.body(0).mesh()) == "");
  return document.body(0).to_soup();
}

std::string refusal_of(const Soup& soup, std::string_view script) {
  return error_of([&] { edited(soup, script); });
}
std::string warning_of(const Soup& soup, std::string_view script) {
  edit::Document document(make_model(soup));
  return play(document, script);
}

Index selected_by(const Soup& soup, std::string_view script) {
  edit::Document document(make_model(soup));
  play(document, script);
  return document.choice().by_part.empty() ? 0 : document.choice().by_part.at(0).size();
}

Defects defects_of(const Soup& soup, Goal goal = Goal::surface) {
  return check(make_model(soup), {.goal = goal}).defects;
}
bool is_solid(const Soup& soup) { return check(make_model(soup), {.goal = Goal::solid}).ok(); }

Soup flat_shaded(Soup soup) {
  std::vector<double> normals;
  for (Index c = 0; c < soup.faces.corner_count(); ++c)
    for (const double x : soup.area_vector(soup.faces.face_of(c)).normalized())
      normals.push_back(x);
  soup.attributes.set(make_channel(channel::normal, Domain::corner, 3, normals));
  return soup;
}

Vec3 normal_at(const Soup& soup, Index corner) {
  const Channel& normals = *soup.attributes.find(channel::normal);
  return Vec3(normals.row(soup.row_at_corner(normals, corner)).data());
}

/// A 2 by 1 grid whose right square is in a UV chart of its own, 10 further on.
Soup seamed_pair() {
  Soup soup = grid(2, 1);
  std::vector<double> uvs;
  for (Index c = 0; c < 8; ++c)
    uvs.insert(uvs.end(),
               {soup.corner_position(c).x() + (c < 4 ? 0 : 10), soup.corner_position(c).y()});
  soup.attributes.set(make_channel(channel::uv, Domain::corner, 2, uvs));
  return soup;
}

TEST_CASE("operators that add or cut away volume get it right") {
  const auto volume_after = [](std::string_view script) {
    const Soup soup = edited(box(), script);
    CHECK_MESSAGE(is_solid(soup), script);
    return volume(soup);
  };
  CHECK(volume_after("select face 1\nextrude 0.5") == about(1.5));
  CHECK(volume_after("select face 1\ninset 0.25\nextrude -0.5") == about(0.875));
  CHECK(volume_after("select face 1 5\nextrude 0.5") == about(1.5 * 1.5));
  CHECK(volume_after("select face 1\npoke 0.3") == about(1.1));
  CHECK(volume_after("select edge 5 7\nbevel 0.2") == about(0.98));
  CHECK(volume_after("select all\nbevel 0.1") == about(1 - 12 * 0.8 * 0.005 - 8 * 0.001 * 5 / 6));
  CHECK(volume_after("select face 0 1\ninset 0.25\nbridge") == about(0.75));
  CHECK(volume_after("select edge 0 4\nloop-cut 3") == about(1));
  CHECK(volume_after("select all\ntriangulate\nquads") == about(1));
  CHECK(volume_after("select face 1\ndelete\nselect border\nfill") == about(1));
  CHECK(volume_after("select face 1\ndelete\nselect vertex 4 7 5 6\nadd-face") == about(1));
  CHECK(volume_after("select face 1\nrip\nstitch") == about(1));
  CHECK(volume_after("select all\nscale -2 1 1\nrotate 30 y\nmove 1 2 3") == about(2));
  CHECK(volume(edited(box(), "select face 0\nreverse")) == about(-1));
}

TEST_CASE("operators change the counts as they say") {
  using Counts = std::pair<Index, Index>;
  const auto counts = [](const Soup& soup, std::string_view script) {
    const Soup result = edited(soup, script);
    return Counts(result.vertex_count(), result.faces.size());
  };
  const Soup triangles = triangulated(grid(2, 2));
  CHECK(counts(triangles, "select edge 0 4\nflip\nselect edge 1 3") == Counts(9, 8));
  CHECK(counts(triangles, "select edge 0 4\nsplit") == Counts(10, 10));
  CHECK(counts(triangles, "select edge 1 4\ncollapse") == Counts(8, 6));
  CHECK(counts(triangles, "select vertex 4\nsplit-vertex") == Counts(10, 10));
  CHECK(counts(triangles, "select all\nquads") == Counts(9, 4));
  CHECK(counts(grid(2, 2), "select vertex 0 4\nconnect") == Counts(9, 5));
  CHECK(counts(grid(2, 2), "select vertex 4\ndissolve") == Counts(8, 1));
  CHECK(counts(grid(2, 2), "select edge 1 4\ndissolve") == Counts(9, 3));
  CHECK(counts(grid(2, 2), "select vertex 0 4\nmerge") == Counts(8, 3));
  CHECK(counts(grid(2, 2), "select face 0 3\ndelete") == Counts(8, 2));
  CHECK(counts(grid(2, 2), "select loop 1 4\nrip") == Counts(12, 4));
  CHECK(counts(grid(2, 2), "select edge 1 4\nrip\nselect vertex 1 9\nmerge") == Counts(9, 4));
  CHECK(counts(grid(2, 2), "select border\nextrude 1") == Counts(17, 12));
  CHECK(counts(box(), "select all\nbevel 0.1") == Counts(24, 26));
  CHECK(counts(together({box(), Soup{.positions = {{5, 5, 5}}}}),
               "select defect unused_vertex\ndelete") == Counts(8, 6));
}

TEST_CASE("a refusal gives its reason") {
  const Soup tetrahedron{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                         .faces = {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  const Soup dart{.positions = {{0, 0, 0}, {1, 0, 0}, {2, 1, 0}, {2, -1, 0}},
                  .faces = {{0, 1, 2}, {1, 0, 3}}};
  CHECK(refusal_of(tetrahedron, "select edge 0 1\nflip").contains("joined already"));
  CHECK(refusal_of(tetrahedron, "select edge 0 1\ncollapse").contains("back to back"));
  CHECK(refusal_of(dart, "select edge 0 1\nflip").contains("fold over"));
  CHECK(refusal_of(grid(2, 1), "select edge 0 1\nflip").contains("border"));
  CHECK(refusal_of(grid(2, 1), "select edge 1 4\ncollapse").contains("pinch"));
  CHECK(refusal_of(seamed_pair(), "select edge 1 4\ndissolve").contains("UV seam"));
  CHECK(refusal_of(box(), "select vertex 0 7\nmerge").contains("pinched"));
  CHECK(refusal_of(box(), "select face 1\ninset 0.6").contains("too wide"));
  CHECK(refusal_of(box(), "select all\nbevel 0.6").contains("too wide"));
  CHECK(refusal_of(box(), "select edge 0 1\nrip").contains("two in a row"));
  CHECK(refusal_of(grid(2, 2), "select all\nfill").contains("outer border"));
  CHECK(refusal_of(with_flipped(box(), {2}), "select face 0\npoke").contains("repair surface"));
  CHECK(refusal_of(box(), "select edge 0 7") == "select: there is no edge 0-7");
  CHECK(refusal_of(box(), "select face 0\nextrude far") == "extrude: 'far' is not a number");
  CHECK(refusal_of(box(), "flip").contains("nothing is selected"));
  CHECK(refusal_of(box(), "twist").contains("no such command"));
}

TEST_CASE("a patch that would break the mesh is refused, and leaves no trace") {
  Mesh mesh = build(grid(2, 2));
  const std::vector<Index> links = links_of(mesh);
  Patch bow_tie(mesh.arrays());
  bow_tie.remove_face(0);
  bow_tie.remove_face(3);
  CHECK_THROWS_AS(mesh.apply(bow_tie), Refusal);
  Patch flipped(mesh.arrays());
  flipped.reverse_face(1);
  CHECK_THROWS_AS(mesh.apply(flipped), Refusal);
  Patch stray(mesh.arrays());
  stray.relink(0, 99);
  CHECK_THROWS_AS(mesh.apply(stray), Error);
  CHECK(links_of(mesh) == links);
  CHECK(mesh.to_soup() == grid(2, 2));
}

TEST_CASE("faces keep their numbers when their neighbours are edited") {
  const Soup soup =
      edited(box(), "select edge 0 1\nsplit\nselect face 2\nextrude 1\nselect face 1\ndelete");
  CHECK(soup.faces.degree(0) == 5);
  CHECK(soup.centre(1).y() == about(-1));
  CHECK(std::ranges::equal(soup.faces[2], box().faces[3]));
}

TEST_CASE("both sides of a seam keep their own UVs") {
  for (const char* script :
       {"select edge 1 4\nsplit 0.3", "select edge 0 3\nloop-cut 2", "select all\ninset 0.2",
        "select edge 1 4\nrip\nstitch", "select edge 1 4\nsplit\nselect edge 1 6\ncollapse"}) {
    const Soup soup = edited(seamed_pair(), script);
    for (Index c = 0; c < soup.faces.corner_count(); ++c) {
      const double chart = soup.centre(soup.faces.face_of(c)).x() > 1 ? 10 : 0;
      const Vec2 uv(soup.attributes.find(channel::uv)->at(c).data());
      CHECK_MESSAGE((uv - soup.corner_position(c).head<2>() - Vec2(chart, 0)).norm() < 1e-12,
                    script);
    }
  }
}

TEST_CASE("flat shading stays flat") {
  const Soup soup = edited(flat_shaded(box()),
                           "select face 1\nextrude 0\nmove 0.2 0 1\nrotate 20 x\ninset 0.1\npoke "
                           "0.3\nselect edge 0 1\nbevel 0.2\nselect all\nscale -1 2 1");
  for (Index c = 0; c < soup.faces.corner_count(); ++c)
    CHECK(normal_at(soup, c).dot(soup.area_vector(soup.faces.face_of(c)).normalized()) ==
          about(1, 1e-6));
}

TEST_CASE("smooth normals turn with the surface, and values of vertices stay with vertices") {
  Soup ball = sphere(12);
  const std::vector<double> numbers(ball.positions[0].data(),
                                    ball.positions[0].data() + 3 * ball.positions.size());
  ball.attributes.set(make_channel(channel::normal, Domain::vertex, 3, numbers));
  ball.attributes.set(make_channel("place", Domain::vertex, 3, numbers));
  const Soup turned = edited(ball, "select all\nrotate 70 1 2 3");
  for (Index c = 0; c < turned.faces.corner_count(); ++c)
    CHECK(normal_at(turned, c).dot(turned.corner_position(c)) == about(1, 1e-3));

  const Soup coarse = edited(ball, "select edge 40 41\ncollapse\nselect edge 80 81\nsplit");
  CHECK(coarse.attributes.find("place", Domain::corner) == nullptr);
  CHECK(coarse.attributes.find(channel::normal, Domain::corner) == nullptr);
  for (Index v = 0; v < coarse.vertex_count(); ++v)
    CHECK(Vec3(coarse.attributes.find("place")->at(v).data()).isApprox(coarse.positions[v]));

  const Mesh bumpy = build(edited(ball, "select vertex 100\nmove 0.1 0.1 0.1"));
  for (const Index v : neighbours(bumpy, 100))
    CHECK(Vec3(bumpy.arrays().attributes.find(channel::normal)->at(v).data())
              .dot(vertex_normal(bumpy, v)) > 0.995);
}

TEST_CASE("an edit that leaves a T-junction or a degenerate face says so, and stitching mends it") {
  const char* tear = "select loop 1 4\nrip\nselect edge 1 4\nsplit\n";
  CHECK(warning_of(grid(2, 2), tear).contains("t_junction (1)"));
  CHECK(warning_of(box(), "select face 1\nextrude 0").contains("degenerate_face (4)"));
  CHECK(warning_of(grid(2, 2), "select edge 0 1\nsplit") == "");
  const Soup whole = edited(grid(2, 2), std::string(tear) + "select border\nstitch");
  CHECK(whole.vertex_count() == 10);
  CHECK(defects_of(whole).empty());
  CHECK(border_loops(build(edited(grid(2, 2), "select loop 1 4\nrip\nmove 0 0 0.05\nstitch 0.1")))
            .size() == 1);
}

TEST_CASE("selections") {
  const Soup holed = without(grid(5, 5), {12});
  CHECK(selected_by(torus(6, 4), "select loop 0 1") * selected_by(torus(6, 4), "select ring 0 1") ==
        24);
  CHECK(selected_by(holed, "select border") == 24);
  CHECK(selected_by(holed, "select vertex 14\nselect border") == 4);
  CHECK(selected_by(holed, "select box -1 -1 -1 1.5 2.5 1") == 6);
  CHECK(selected_by(holed, "select mode face\nselect box -1 -1 -1 1.5 2.5 1") == 2);
  CHECK(selected_by(grid(5, 5), "select face 12\nselect grow") == 9);
  CHECK(selected_by(grid(5, 5), "select face 12\nselect grow\nselect shrink") == 1);
  CHECK(selected_by(box(),
                    "select face 0-3\nselect remove face 1\nselect add face 0 5\nselect invert") ==
        2);
  CHECK(selected_by(box(), "select face 0\nselect mode edge") == 4);
  CHECK(selected_by(together({box(), grid(2, 2)}), "select face 7\nselect component") == 4);
  CHECK(selected_by(with_flipped(box(), {2, 3}), "select defect flipped_face") == 2);

  Model model = make_model(box());
  model.materials = {{"old wood"}, {"iron"}};
  model.parts[0].soup.attributes.set(
      make_channel(channel::material, Domain::face, 1, {0, 0, 1, 1, 1, 1}));
  edit::Document document(model);
  play(document, "select material old wood");
  CHECK(document.choice().by_part.at(0).indices == std::vector<Index>{0, 1});
}

TEST_CASE("commands reach all parts, or the one that is selected") {
  Model model = make_model(box());
  model.add(without(box({2, 0, 0}, {3, 1, 1}), {1}));
  edit::Document document(model);
  play(document, "select all\nfill\nselect all\nscale 2\nselect part 1\nselect face 0\nextrude 2");
  CHECK(volume(document.body(0).to_soup()) == about(8));
  CHECK(volume(document.body(1).to_soup()) == about(16));
  CHECK(bounds(document.model()).sizes().x() == about(6));
}

TEST_CASE("undo and redo restore the selection, also across a repair") {
  const Soup broken = with_flipped(box(), {2});
  edit::Document document(make_model(broken));
  play(document, "select face 2\nrepair\nselect edge 0 1");
  const edit::Choice before = document.choice();
  play(document, "split");
  const edit::Choice after = document.choice();
  play(document, "select all\nundo");
  CHECK(document.choice() == before);
  play(document, "undo");
  CHECK(document.body(0).to_soup() == broken);
  play(document, "redo\nredo");
  CHECK(document.choice() == after);
  CHECK(error_of([&] { play(document, "redo"); }).contains("nothing to redo"));
}

TEST_CASE("a cancelled command changes nothing") {
  const Soup broken = together({box(), box({0.5, 0.5, 0.5}, {2, 2, 2})});
  edit::Document document(make_model(broken));
  CHECK_THROWS_AS(
      edit::run_command(document, "repair solid", [](std::string_view, double) { return false; }),
      Cancelled);
  CHECK(document.body(0).to_soup() == broken);
  CHECK(document.steps_done() == 0);
  play(document, "repair solid");
  CHECK(is_solid(document.body(0).to_soup()));
}

TEST_CASE("mending one defect, or one kind, leaves the others") {
  const Soup twice = with_face(with_face(box(), {0, 0, 1}), {2, 2, 3});
  const Soup fin = with_face(with_face(grid(3, 3), {5, 6, 15}), {9, 10, 0});
  for (const auto& [soup, kind] :
       {std::pair(with_flipped(box(), {2, 3}), DefectKind::flipped_face),
        {twice, DefectKind::degenerate_face},
        {together({unwelded(grid(2, 1)),
                   moved(unwelded(grid(2, 1)), Transform(Eigen::Translation3d(0, 0, 1)))}),
         DefectKind::crack},
        {without(box(), {0, 1}), DefectKind::hole},
        {fin, DefectKind::non_manifold_edge},
        {inside_out(together({box(), box({2, 0, 0}, {3, 1, 1})})), DefectKind::inside_out_shell}}) {
    CAPTURE(name(kind));
    const Soup all = together(
        {soup, moved(with_face(box(), {4, 5, 7, 6}), Transform(Eigen::Translation3d(9, 9, 9)))});
    REQUIRE(defects_of(all, Goal::solid)[kind].size() >= 2);
    for (const bool is_single : {true, false}) {
      edit::Document document(make_model(all));
      play(document, "mend " + std::string(name(kind)) + (is_single ? " 1" : ""));
      const Defects left = defects_of(document.body(0).to_soup(), Goal::solid);
      CHECK(left[kind].size() == (is_single ? 1 : 0));
      CHECK(left[DefectKind::duplicate_face].size() == 1);
    }
  }
}

/// Of radius 1 in the plane z = 0, with UVs.
Soup regular_polygon(Index corners) {
  Soup soup{.positions = cone(corners).positions};
  soup.positions.pop_back();
  soup.faces.push_back(tabulate<Index>(corners, std::identity{}));
  return with_uvs(std::move(soup));
}

TEST_CASE("edits of a large polygon or fan keep its area and its UVs") {
  const Soup polygon = regular_polygon(300);
  const Soup fan = edited(polygon, "select all\npoke");
  for (const auto& [soup, script] : {std::pair(polygon, "select all\ninset 0.3"),
                                     {polygon, "select all\ninset 1e-4"},
                                     {fan, "select all\ninset 0.3"},
                                     {fan, "select vertex 300\nsplit-vertex"},
                                     {fan, "select edge 300 0 300 100 300 200\nbevel 1e-3"}}) {
    CAPTURE(script);
    const Soup result = edited(soup, script);
    CHECK(result.faces.size() > soup.faces.size());
    CHECK(area(result) == about(area(polygon), 1e-6));
    if (!std::string_view(script).contains("bevel")) CHECK(uvs_match_positions(result));
  }
  CHECK(area(edited(polygon, "select border\nextrude 1")) == about(4 * area(polygon), 1e-3));
  CHECK(edited(fan, "select all\nselect mode edge\nrip").vertex_count() == 900);
  CHECK(selected_by(fan, "select loop 0 300") == 1);
}

TEST_CASE("a vertex that slides takes each face's own values along, however many there are") {
  Soup fan = edited(regular_polygon(100), "select all\npoke");
  std::vector<double> shifted;  // each face is a chart of its own
  for (Index c = 0; c < fan.faces.corner_count(); ++c)
    shifted.push_back(fan.corner_position(c).x() + fan.faces.face_of(c));
  fan.attributes.set(make_channel("shifted", Domain::corner, 1, shifted));
  const Soup result = edited(fan, "select vertex 100\nsplit-vertex");
  const Channel& values = *result.attributes.find("shifted");
  for (Index face = 0; face < 100; ++face)
    for (const Index c : result.faces.corners(face))
      CHECK(values.at(c)[0] == doctest::Approx(result.corner_position(c).x() + face));
}

TEST_CASE("a long chain of edges collapses to its centre") {
  const Soup result = edited(grid(202, 2), "select box 0.5 1 0 201.5 1 0\ncollapse");
  CHECK(result.vertex_count() == 3 * 203 - 200);
  CHECK(result.positions[204].isApprox(Vec3(101, 1, 0)));
}

TEST_CASE("a T-junction is warned of after a small edit and after a large one") {
  const Soup apart =
      together({grid(40, 40), moved(grid(1, 1), Transform(Eigen::Translation3d(0.5, 40, 1)))});
  CHECK(warning_of(apart, "select face 1600\nmove 0 0 -1").contains("t_junction"));
  CHECK(warning_of(together({apart, unwelded(moved(grid(20, 20),
                                                   Transform(Eigen::Translation3d(50, 0, 0))))}),
                   "select face 1600-2000\nmove 0 0 -1")
            .contains("t_junction"));
  CHECK(warning_of(apart, "select face 1600\nmove 0 0 -0.5") == "");
}

TEST_CASE("a material is found however its name is typed") {
  Model model = make_model(box());
  model.materials = {{.name = "Material"}, {.name = "Material #25"}, {.name = "Old oak"}};
  model.parts[0].soup.attributes.set(
      make_channel(channel::material, Domain::face, 1, {0, 1, 1, 2, 2, 2}));
  edit::Document document(model);
  for (const auto& [words, faces] : {std::pair("Material", 1U),
                                     {"Material #25", 2U},
                                     {"Material #25  # the lid", 2U},
                                     {"old OAK", 3U},
                                     {"\"Old oak\"", 3U},
                                     {"Old\xC2\xA0oak", 3U},
                                     {"2", 3U}}) {
    play(document, std::string("select\xC2\xA0material ") + words);
    CHECK_MESSAGE(document.choice().by_part.at(0).size() == faces, words);
  }
  CHECK(error_of([&] { play(document, "select material Material #26"); }).contains("no material"));
}

TEST_CASE("a comma that may part thousands is not guessed at") {
  CHECK(refusal_of(box(), "select all\nmove -1,250 0 0").contains("two readings"));
  CHECK(edited(box(), "select all\nmove 0,125 1,25 0").positions[0] == Vec3(0.125, 1.25, 0));
}

TEST_CASE("a script of version 1 runs, however it was saved") {
  const Soup clean = edited(
      box(),
      "# hem edit script, version 1\nselect face 1\nextrude 0.5\nselect edge 0 1\nloop-cut 2\n");
  CHECK(clean.faces.size() == 22);
  CHECK(
      edited(
          box(),
          "\xEF\xBB\xBF\r\n\tSELECT Faces 1 # top\r\nExtrude\t0,5\rselect edge 0 1\nloop_cut +2") ==
      clean);
}

}  // namespace
}  // namespace hem::test
