#include "hem/core/repair/surface.h"

#include "hem/core/check/check.h"
#include "hem/core/detect/tolerance.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/positions.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// Repairs a soup, after checking that `check` finds what it mends and a second repair nothing.
Soup repaired(Soup soup, const std::string& expected) {
  const CheckReport checked = check(make_model(soup));
  const SurfaceReport report = repair_surface(soup);
  CHECK(report.mended.summary() == expected);
  CHECK(checked.ok() == expected.empty());
  for (const DefectKind kind : defect_kinds)
    if (!is_note(kind)) CHECK(checked.defects[kind].size() == report.mended[kind].size());
  Soup again = soup;
  CHECK(repair_surface(again).mended.summary() == "");
  CHECK(again == soup);
  return soup;
}

std::size_t border_edges(const Soup& soup) { return border_loops(build(soup)).items.size(); }

void expect_unit_cube(const Soup& soup) {
  CHECK(volume(soup) == about(1, 1e-5));
  CHECK(area(soup) == about(6, 1e-5));
  CHECK(component_count(soup) == 1);
  CHECK(border_edges(soup) == 0);
}

Soup sharing_vertices(Soup soup) {
  const std::vector<Index> first = first_at_same_position(soup.positions);
  for (Index& vertex : soup.faces.vertices()) vertex = first[vertex];
  return soup;
}

/// A unit cube whose sides are separate grids, of these numbers of squares each way.
Soup patchwork_cube(const std::array<Index, 6>& squares) {
  const Soup cube = box();
  std::vector<Soup> sides;
  for (Index face = 0; face < 6; ++face) {
    const Index corner = 4 * face;
    const double n = squares[face];
    for (Vec3& p : sides.emplace_back(grid(squares[face], squares[face])).positions)
      p = cube.corner_position(corner) + p.x() / n * cube.side_vector(corner) +
          p.y() / n * cube.side_vector(corner + 1);
  }
  return together(sides);
}

Soup randomly_damaged(std::mt19937& random, Soup soup) {
  const Index faces = soup.faces.size();
  for (const Index face : random_picks(random, faces, 0.03))
    soup.faces.push_back(std::vector(soup.faces[face].begin(), soup.faces[face].end()));
  for (const Index face : random_picks(random, faces, 0.03))
    soup.faces.push_back(std::array{soup.faces[face][0], soup.faces[face][1], soup.faces[face][1]});
  return soup;
}

}  // namespace

TEST_CASE("sound surfaces are left alone") {
  const Soup concave{
      .positions = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}},
      .faces = {{0, 1, 2, 3, 4, 5}}};
  const Vec3 map(500'000, 5'400'000, 300);
  for (const Soup& soup :
       {box(), torus(8, 6), inside_out(grid(2, 2)), concave, box(map, map.array() + 0.01),
        together({box(), box({1, 0, 0}, {2, 1, 1})}),
        together({box(), inside_out(box(Vec3::Constant(0.25), Vec3::Constant(0.75)))}),
        together({grid(1, 1), inside_out(grid(1, 1))})})
    CHECK(repaired(soup, "") == soup);
}

TEST_CASE("details of one step are not taken for rounding, however large the grid") {
  constexpr Index teeth = 3000;
  Soup comb{.positions = {{0, 0, 0}, {2 * teeth - 1, 0, 0}}};
  for (Index tooth = teeth; tooth-- > 0;)
    for (const auto& [x, y] : {std::pair(1, 1), {1, 10}, {0, 10}, {0, 1}})
      comb.positions.emplace_back(2 * tooth + x, y, 0);
  comb.faces.push_back(tabulate<Index>(comb.vertex_count(), std::identity{}));
  comb = triangulated(comb);
  CHECK(tolerance_for(comb).noise < 0.5);
  CHECK(repaired(comb, "") == comb);
}

TEST_CASE("a strip that is narrower than the rounding is no gap between its own borders") {
  const Soup strip{.positions = {{0, 0, 0},
                                 {9, 0, 0},
                                 {0, 1e-7, 0},
                                 {2, 1e-7, 0},
                                 {4, 1e-7, 0},
                                 {7, 1e-7, 0},
                                 {9, 1e-7, 0}},
                   .faces = {{0, 1, 4}, {0, 3, 2}, {0, 4, 3}, {1, 5, 4}, {1, 6, 5}}};
  REQUIRE(tolerance_for(strip).noise > 1e-7);
  CHECK(repaired(strip, "") == strip);
}

TEST_CASE("objects are not welded to each other") {
  Model model = make_model(grid(1, 1));
  model.add(moved(grid(1, 1), Transform(Eigen::Translation3d(1, 0, 0))));
  CHECK(check(model).ok());
  merge_parts(model);
  CHECK(check(model).defects.summary() == "crack (1)");
}

TEST_CASE("cracks close, whether their sides meet or nearly meet") {
  std::mt19937 random(1);
  for (const double gap : {0.0, 1e-6}) {
    Soup soup = unwelded(box());
    for (Vec3& p : soup.positions) p += random_turn(random) * Vec3(gap, 0, 0);
    soup = repaired(soup, "crack (12)");
    expect_unit_cube(soup);
    CHECK(soup.vertex_count() == 8);
  }
}

TEST_CASE("a T-junction splits a triangle, and UVs follow") {
  const Soup soup =
      repaired(with_uvs({.positions = {{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 0}, {1, -1, 0}},
                         .faces = {{0, 1, 2}, {0, 4, 3}, {3, 4, 1}}}),
               "t_junction (1)");
  CHECK(soup.faces.size() == 4);
  CHECK(border_edges(soup) == 4);
  CHECK(uvs_match_positions(soup));
}

TEST_CASE("polygons gain corners at T-junctions") {
  const Soup soup =
      repaired(sharing_vertices(patchwork_cube({1, 2, 1, 1, 1, 1})), "t_junction (4)");
  expect_unit_cube(soup);
  CHECK(soup.faces.size() == 9);
}

TEST_CASE("chains of T-junctions on both sides close, at any scale and turn") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    CAPTURE(trial);
    std::array<Index, 6> squares{};
    for (Index& n : squares) n = 1 + random() % 7;
    const Transform by = random_turn(random).scale(std::pow(1e3, trial % 3 - 1));
    Soup soup = moved(patchwork_cube(squares), by);
    if (trial % 2 == 0) soup = triangulated(soup);
    repair_surface(soup);
    expect_unit_cube(moved(soup, by.inverse()));
  }
}

TEST_CASE("a face without area goes, and the surface stays closed") {
  Soup soup = without(box(), {1});
  soup.positions.emplace_back(0.5, 0, 1);
  soup = with_face(with_face(soup, {4, 8, 5, 7, 6}), {4, 5, 8});
  expect_unit_cube(repaired(soup, "degenerate_face (1)"));
}

TEST_CASE("a doubled face goes") {
  CHECK(repaired(with_face(box(), {3, 1, 0, 2}), "duplicate_face (1)") == box());
}

TEST_CASE("of stacked faces, one for each material stays, in whatever order they come") {
  Soup soup = grid(1, 1);
  for (int copy = 0; copy < 4; ++copy) soup = with_face(soup, {0, 1, 3, 2});
  soup.attributes.set(make_channel(channel::material, Domain::face, 1, {0, 1, 0, 2, 1}));
  CHECK(remove_duplicate_faces(soup).mended.summary() == "duplicate_face (2)");
  const Channel& materials = *soup.attributes.find(channel::material, Domain::face);
  CHECK(tabulate<double>(soup.faces.size(), [&](Index f) { return materials.at(f)[0]; }) ==
        std::vector<double>{0, 1, 2});
}

TEST_CASE("stacked faces whose groups differ in any number both stay") {
  Soup soup = with_face(with_face(grid(1, 1), {0, 1, 3, 2}), {0, 1, 3, 2});
  soup.attributes.set(make_channel(channel::group, Domain::face, 2, {7, 1, 7, 2, 7, 1}));
  CHECK(remove_duplicate_faces(soup).mended.summary() == "duplicate_face (1)");
}

TEST_CASE("a vertex that is not finite goes") {
  Soup soup = with_face(box(), {0, 1, 8});
  soup.positions.emplace_back(std::nan(""), 0, 0);
  CHECK(repaired(soup, "non_finite_vertex (1)") == box());
}

TEST_CASE("an open sheet follows the larger share of its area") {
  CHECK(repaired(with_flipped(grid(3, 3), {0, 1, 4}), "flipped_face (3)") == grid(3, 3));
}

TEST_CASE("closed shells face outward, and cavities inward") {
  CHECK(repaired(inside_out(box()), "inside_out_shell (1)") == box());
  const Soup hollow = together({box(-Vec3::Ones(), Vec3::Constant(2)), inside_out(box())});
  CHECK(repaired(inside_out(hollow), "inside_out_shell (2)") == hollow);
}

TEST_CASE("authored normals turn with a face only if they would oppose it") {
  for (const double given : {1.0, -1.0}) {
    Soup soup = with_flipped(grid(3, 1), {0});
    soup.attributes.set(
        make_channel(channel::normal, Domain::face, 3, {0, 0, given, 0, 0, 1, 0, 0, 1}));
    repair_surface(soup);
    const Channel& normals = *soup.attributes.find(channel::normal);
    CHECK(normals.row(soup.row_at_corner(normals, 0))[2] == 1);
  }
}

TEST_CASE("a fin comes off, and its cube stays closed") {
  Soup soup = with_face(box(), {0, 1, 8});
  soup.positions.emplace_back(0.5, -1, -1);
  soup = repaired(soup, "non_manifold_edge (1)");
  CHECK(component_count(soup) == 2);
  CHECK(border_edges(soup) == 3);
}

TEST_CASE("shells that share an edge are parted, and stay closed") {
  const Soup soup = repaired(sharing_vertices(together({box(), box({1, 1, 0}, {2, 2, 1})})),
                             "non_manifold_edge (1)");
  CHECK(component_count(soup) == 2);
  CHECK(border_edges(soup) == 0);
  CHECK(volume(soup) == about(2));
}

TEST_CASE("a bow-tie is parted") {
  CHECK(component_count(repaired(without(grid(2, 2), {0, 3}), "non_manifold_vertex (1)")) == 2);
}

TEST_CASE("a Moebius band gets one cut") {
  const Soup soup = repaired(moebius_band(12), "non_orientable (1)");
  CHECK(component_count(soup) == 1);
  CHECK(border_edges(soup) == 26);
}

TEST_CASE("the faces of a two-sided card both stay") {
  const Soup soup = repaired(with_face(grid(1, 1), {2, 3, 1, 0}), "non_manifold_edge (4)");
  CHECK(area(soup) == 2);
  CHECK(border_edges(soup) == 8);
}

TEST_CASE("a step by itself mends only its own kind") {
  Soup soup = with_face(with_flipped(box(), {1}), {3, 1, 0, 2});
  CHECK(remove_duplicate_faces(soup).mended.summary() == "duplicate_face (1)");
  CHECK(orient_faces(soup).mended.summary() == "flipped_face (1)");
  CHECK(soup == box());

  Soup loose = unwelded(with_face(box(), {0, 0, 1}));
  loose.faces.push_back(std::array<Index, 3>{0, 1, loose.vertex_count()});
  loose.positions.emplace_back(std::numeric_limits<double>::quiet_NaN(), 0, 0);
  CHECK(remove_non_finite_vertices(loose).mended.summary() == "non_finite_vertex (1)");
  CHECK(remove_degenerate_faces(loose).mended.summary() == "degenerate_face (1)");
  CHECK(close_cracks(loose).mended.summary() == "crack (12)");

  Soup tee{.positions = {{0, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 0}, {1, -1, 0}},
           .faces = {{0, 1, 2}, {0, 4, 3}, {3, 4, 1}}};
  CHECK(split_t_junctions(tee).mended.summary() == "t_junction (1)");
  Soup bow_tie = without(grid(2, 2), {1, 2});
  CHECK(cut_non_manifold(bow_tie).mended.summary() == "non_manifold_vertex (1)");
}

TEST_CASE("the pages of a thick book are all kept") {
  Soup book{.positions = {{0, 0, 0}, {0, 0, 1}}};
  for (Index page = 0; page < 5000; ++page) {
    book.positions.emplace_back(std::cos(1e-3 * page), std::sin(1e-3 * page), 0);
    book.faces.push_back(std::array<Index, 3>{0, 1, 2 + page});
  }
  CHECK(repair_surface(book).mended[DefectKind::non_manifold_edge].size() == 1);
  CHECK(book.faces.size() == 5000);
  CHECK(check(make_model(book)).ok());
}

TEST_CASE("notes fail only a strict check") {
  Soup soup = box();
  soup.positions.emplace_back(5, 5, 5);
  soup.positions[7].z() = 1.5;
  const Model model = make_model(soup);
  CHECK(check(model).defects.summary() == "unused_vertex (1), non_planar_face (1)");
  CHECK(check(model).ok());
  CHECK_FALSE(check(model, {.strict = true}).ok());
}

TEST_CASE("a randomly damaged sphere is restored") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Soup whole = moved(sphere(4 + seed % 8), random_turn(random));
    Soup soup = with_flipped(whole, random_picks(random, whole.faces.size(), 0.4));
    soup = randomly_damaged(random, soup);
    if (seed % 2 == 0) soup = unwelded(soup);
    repair_surface(soup);
    CHECK(soup.faces.size() == whole.faces.size());
    CHECK(volume(soup) == about(volume(whole)));
    CHECK(border_edges(soup) == 0);
  }
}

TEST_CASE("any faces at all become a manifold that a second repair leaves alone") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Soup soup;
    for (int v = 0; v < 10; ++v) {
      for (double& x : soup.positions.emplace_back()) x = static_cast<double>(random() % 3);
    }
    for (int face = 0; face < 20; ++face) {
      std::vector<Index> ring(3 + random() % 5 / 4);
      for (Index& vertex : ring) vertex = random() % 10;
      soup.faces.push_back(ring);
    }
    CHECK(repair_surface(soup).settled);
    CHECK_NOTHROW(build(soup));
    CHECK(repair_surface(soup).mended.summary() == "");
  }
}

TEST_CASE("stray faces through an unwelded surface leave a manifold that needs no more repair") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Soup soup = seed % 2 == 0 ? sphere(4) : triangulated(torus(5, 4));
    const auto any_vertex = [&] { return static_cast<Index>(random() % soup.vertex_count()); };
    soup = without(soup, random_picks(random, soup.faces.size(), 0.05));
    for (Index left = 1 + seed % 5; left > 0; --left) {
      const Index side = random() % soup.faces.corner_count();
      soup.faces.push_back(std::array{soup.faces.vertex(side),
                                      soup.faces.vertex(soup.faces.next(side)), any_vertex()});
    }
    soup = unwelded(soup);
    CHECK(repair_surface(soup).settled);
    CHECK_NOTHROW(build(soup));
    CHECK(repair_surface(soup).mended.summary() == "");
  }
}

TEST_CASE("surface repair does not depend on the number of threads") {
  std::mt19937 random(1);
  const Soup whole = sphere(120);
  Soup alone = with_flipped(whole, random_picks(random, whole.faces.size(), 0.1));
  alone = unwelded(randomly_damaged(random, without(alone, random_picks(random, 50'000, 0.05))));
  Soup crowd = alone;
  with_threads(1, [&] { repair_surface(alone); });
  with_threads(8, [&] { repair_surface(crowd); });
  CHECK(alone == crowd);
}

TEST_CASE("a border is traced where a crack that must stay open ends amid a closed fan") {
  // Welding 0 and 1 would close the crack to 5, but double the edge to 2.
  const Soup sheet{.positions = {{0, 0, 0},
                                 {0, 0, 0},
                                 {0, 2, 1},
                                 {2, 1, 0},
                                 {-2, 1, 0},
                                 {2, -1, 0},
                                 {4, 0, 0},
                                 {1, -1, 2},
                                 {-2, -1, 0},
                                 {6, 0, 0}},
                   .faces = {{0, 2, 3},
                             {0, 4, 2},
                             {0, 3, 5},
                             {0, 8, 4},
                             {1, 7, 2},
                             {1, 5, 7},
                             {5, 3, 6},
                             {5, 6, 7},
                             {3, 2, 7},
                             {3, 9, 6},
                             {6, 9, 7}}};
  // The box needs mending, so the last round looks only near defects.
  const Soup soup = together(
      {box({20, 0, 0}, {21, 1, 1}), sheet, with_flipped(box({30, 0, 0}, {31, 1, 1}), {0})});
  CHECK(repaired(soup, "flipped_face (1)").vertex_count() == soup.vertex_count());
  CHECK(check(make_model(soup)).open_borders == border_loops(build(sheet)).size());
}

}  // namespace hem::test
