#include "hem/core/process/simplify.h"

#include "hem/core/base/parallel.h"
#include "hem/core/check/check.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/mesh/query.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/improve.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using Stop = SimplifyReport::Stop;

std::array<int, 3> topology_of(const Soup& soup) {
  const Mesh mesh = build(soup);
  return {static_cast<int>(component_count(soup)), genus(mesh),
          static_cast<int>(border_loops(mesh).size())};
}

}  // namespace

TEST_CASE("simplifying any holed surface as far as it goes keeps its topology") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Soup soup =
        triangulated(together({torus(20, 10), sphere(9, {9, 0, 0}),
                               moved(grid(6, 6), Transform(Eigen::Translation3d(0, 0, 9)))}));
    soup = moved(without(soup, random_picks(random, soup.faces.size(), 0.01 * (seed % 4))),
                 random_turn(random));
    repair_surface(soup);
    const auto before = topology_of(soup);
    const SimplifyReport report = simplify(soup, {.faces = 1});
    CHECK(report.stop == Stop::no_collapse);
    CHECK(report.after == soup.faces.size());
    CHECK(report.after < report.before / 2);
    CHECK(topology_of(soup) == before);
    CHECK(check(make_model(soup)).ok());
  }
}

TEST_CASE("simplifying meets its target and folds no face, on any number of threads") {
  const Soup given = sphere(200);
  Soup soup = given;
  CHECK(simplify(soup, {.faces = 2000}).stop == Stop::target);
  CHECK(soup.faces.size() == 2000);
  CHECK(volume(soup) == about(volume(given), 4e-3));
  CHECK(!any_index(2000, [&](Index face) {
    return soup.area_vector(face).normalized().dot(soup.centre(face)) < 0.9;
  }));
  Soup alone = given;
  with_threads(1, [&] { simplify(alone, {.faces = 2000}); });
  CHECK(alone == soup);
}

TEST_CASE("simplifying to an error stays within it") {
  const Soup given = torus(150, 60);
  for (const double error : {0.01, 0.05}) {
    Soup soup = given;
    CHECK(simplify(soup, {.error = error}).stop == Stop::error);
    const double made = compare(triangulated(given), soup).hausdorff();
    CHECK(made <= error);
    CHECK(made > error / 4);
  }
}

TEST_CASE("borders, seams and material boundaries are simplified along their course") {
  Soup given = with_uvs(grid(12, 12));
  given.attributes.set(
      make_channel(channel::material, Domain::face, 1,
                   tabulate<double>(144, [](Index f) { return f % 12 < 4 ? 1 : 0; })));
  Channel& uvs = *given.attributes.find(channel::uv, Domain::corner);
  for (Index corner = 4 * 72; corner < 4 * 144; ++corner)
    uvs.rows[corner] = uvs.add_row(std::array{uvs.at(corner)[0] + 100, uvs.at(corner)[1]});

  Soup soup = given;
  simplify(soup, {.faces = 1});
  CHECK(soup.faces.size() <= 16);
  CHECK(area(soup) == about(144));
  for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
    const Vec3 centre = soup.centre(corner / 3);
    CHECK(soup.attributes.find(channel::uv)->at(corner)[0] ==
          soup.corner_position(corner).x() + (centre.y() > 6 ? 100 : 0));
    CHECK(soup.attributes.find(channel::material)->at(corner / 3)[0] == (centre.x() < 4 ? 1 : 0));
  }
  simplify(given, {.faces = 1, .locks_borders = true});
  CHECK(border_loops(build(given)).items.size() == 48);
}

TEST_CASE("colours count as much as shape") {
  Soup soup = grid(20, 20);
  soup.attributes.set(
      make_channel(channel::color, Domain::vertex, 3,
                   tabulate<double>(3 * 441, [](Index i) { return i / 3 == 200 ? 1 : 0; })));
  simplify(soup, {.faces = 30});
  const Channel& colors = *soup.attributes.find(channel::color);
  double lit = 0;
  for (Index corner = 0; corner < soup.faces.corner_count(); ++corner)
    lit +=
        colors.row(soup.row_at_corner(colors, corner))[0] * soup.area_vector(corner / 3).norm() / 3;
  CHECK(lit == about(1, 0.4));
}

TEST_CASE("flat shading simplifies as smooth shading does, and stays flat") {
  Soup plain = sphere(30);
  Soup flat = plain;
  flat.attributes.set(make_channel(channel::normal, Domain::corner, 3,
                                   tabulate<double>(3 * flat.faces.corner_count(), [&](Index i) {
                                     return flat.area_vector(i / 9).normalized()[i % 3];
                                   })));
  for (Soup* soup : {&plain, &flat}) simplify(*soup, {.ratio = 0.1});
  CHECK(flat.positions == plain.positions);
  for (Index corner = 0; corner < flat.faces.corner_count(); ++corner)
    CHECK(Vec3(flat.attributes.find(channel::normal)->at(corner).data())
              .dot(flat.area_vector(corner / 3).normalized()) == about(1, 1e-5));
}

TEST_CASE("small shells go only on request, and a hollow solid stays one") {
  Soup soup = together({sphere(20), sphere(5, {2, 0, 0}, 0.001)});
  Soup kept = soup;
  CHECK(simplify(soup, {.ratio = 0.1, .drops_small_parts = true}).shells_dropped == 1);
  simplify(kept, {.ratio = 0.1});
  CHECK(component_count(soup) == 1);
  CHECK(component_count(kept) == 2);

  std::mt19937 random(1);
  Soup hollow = together(
      {sphere(24), moved(inside_out(sphere(24, Vec3::Zero(), 0.985)), random_turn(random))});
  Soup careless = hollow;
  simplify(careless, {.ratio = 0.12});
  CHECK(!check(make_model(careless), {.goal = Goal::solid}).ok());
  CHECK(simplify(hollow, {.ratio = 0.12, .keeps_solid = true}).after < 3000);
  CHECK(check(make_model(hollow), {.goal = Goal::solid}).ok());
}

TEST_CASE("improving removes needles and caps, within its tolerance, and nothing else") {
  Soup soup = with_face(triangulated(grid(5, 5)), {0, 1, 2, 3});
  soup.positions.insert(soup.positions.end(), {{0, 0, 5}, {1, 0, 5}, {1, 1, 5}, {0, 1, 5}});
  for (Index k = 0; k < 4; ++k) soup.faces.vertices()[150 + k] = 36 + k;
  CHECK(improve(soup) == 0);
  soup.positions[7] = soup.positions[8] + Vec3(-0.01, 0, 0.001);
  soup.positions[21] = soup.positions[21] + Vec3(0.49, 0.49, 0);
  const Soup given = soup;
  CHECK(improve(soup, 0.01) > 0);
  CHECK(compare(given, soup).hausdorff() <= 0.01);
  CHECK(soup.faces.degree(soup.faces.size() - 1) == 4);
  for (Index c = 0; c + 4 < soup.faces.corner_count(); c += 3)
    CHECK(triangle_quality(soup.corner_position(c), soup.corner_position(c + 1),
                           soup.corner_position(c + 2)) > 0.15);
  soup = given;
  improve(soup, 1e-6);
  CHECK(compare(given, soup).hausdorff() <= 1e-6);
}

TEST_CASE("distances between two boxes are measured both ways") {
  const Comparison gap = compare(box(), box(Vec3::Constant(-1), Vec3::Constant(2)));
  CHECK(gap.a_to_b.largest == about(1));
  CHECK(gap.a_to_b.mean == about(1));
  CHECK(gap.hausdorff() == about(std::sqrt(3)));
  CHECK(compare(grid(1, 1), grid(2, 1)).b_to_a.mean == about(0.25, 1e-3));
}

}  // namespace hem::test
