#include "hem/core/process/remesh.h"

#include "hem/core/base/parallel.h"
#include "hem/core/check/check.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/mesh/query.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/simplify.h"
#include "hem/core/process/smooth.h"
#include "hem/core/script/run.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// A tube of long slivers between two cones, as CAD programs write it.
Soup spindle(Index sides, double length) {
  Soup soup;
  for (const double z : {0.0, length})
    for (Index i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      soup.positions.emplace_back(std::cos(angle), std::sin(angle), z);
    }
  soup.positions.insert(soup.positions.end(), {{0, 0, -0.5}, {0, 0, length + 0.5}});
  for (Index i = 0, before = sides - 1; i < sides; before = i++)
    for (const Triangle& t : {Triangle{2 * sides, i, before},
                              {2 * sides + 1, sides + before, sides + i},
                              {before, i, sides + i},
                              {before, sides + i, sides + before}})
      soup.faces.push_back(t);
  return soup;
}

}  // namespace

TEST_CASE("remeshing thins out long slivers, and follows a finely drawn border") {
  const Soup tube = spindle(2000, 10);
  Soup disc{.positions = {tube.positions.begin(), tube.positions.begin() + 2000}};
  disc.faces.push_back(tabulate<Index>(2000, std::identity{}));
  for (const Soup& given : {tube, disc}) {
    Soup soup = given;
    remesh(soup, {.edge_length = 0.2});
    CHECK(soup.faces.size() == about(area(given) / (0.433 * 0.2 * 0.2), 0.35));
    CHECK(hausdorff(given, soup) < 0.06);  // the tips of the cones get blunt
  }
}

TEST_CASE("simplifying a finely drawn outline thins it out all round") {
  Soup given;
  for (Index i = 0; i < 20'000; ++i) {
    const double angle = 2 * std::numbers::pi * i / 20'000;
    given.positions.emplace_back((10 + std::sin(7 * angle)) *
                                 Vec3(std::cos(angle), std::sin(angle), 0));
  }
  given.faces.push_back(tabulate<Index>(20'000, std::identity{}));
  Soup soup = given;
  CHECK(simplify(soup, {.ratio = 0.1}).after <= 2000);
  CHECK(hausdorff(given, soup) < 1e-3);
}

TEST_CASE("smoothing leaves vertices amid long slivers where they are") {
  const Soup given = spindle(2000, 0.3);
  Soup soup = given;
  smooth(soup);
  CHECK(hausdorff(given, soup) < 1e-9);
}

TEST_CASE("remeshing a smooth surface gives even triangles that lie on it") {
  for (const Soup& given : {sphere(60), triangulated(torus(150, 20))}) {
    Soup soup = given;
    remesh(soup, {.edge_length = 0.08});
    const Index corners = soup.faces.corner_count();
    const auto narrow = sum<double>(corners, [&](Index c) {
      return angle_between(soup.side_vector(c), -soup.side_vector(soup.faces.previous(c))) <
             std::numbers::pi / 6;
    });
    CHECK(narrow < 0.01 * soup.faces.size());
    CHECK(sum<double>(corners, [&](Index c) { return soup.side_vector(c).norm(); }) / corners ==
          about(0.08, 0.15));
    const Surface surface(given);
    Index hint = 0;
    CHECK(std::ranges::all_of(soup.positions,
                              [&](const Vec3& p) { return surface.distance_to(p, hint) < 1e-12; }));
    CHECK(genus(build(soup)) == genus(build(given)));
  }
}

TEST_CASE("remeshing keeps creases, borders, seams and materials") {
  for (const double length : {0.07, 0.3, 5.0}) {
    Soup soup = with_uvs(together(
        {box(), without(moved(grid(4, 4), Transform(Eigen::Translation3d(0, 0, 3))), {5})}));
    Channel& uvs = *soup.attributes.find(channel::uv, Domain::corner);
    for (Index corner = 4 * 13; corner < 4 * 21; ++corner)
      uvs.rows[corner] = uvs.add_row(std::array{uvs.at(corner)[0] + 100, uvs.at(corner)[1]});
    soup.attributes.set(
        make_channel(channel::material, Domain::face, 1,
                     tabulate<double>(21, [](Index f) { return f == 20 ? 1 : 0; })));
    remesh(soup, {.edge_length = length});
    CHECK(area(soup) == about(21));
    CHECK(check(make_model(soup)).ok());
    Index wrong = 0;
    for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
      const Vec3 centre = soup.centre(corner / 3);
      wrong += std::abs(soup.attributes.find(channel::uv)->at(corner)[0] -
                        soup.corner_position(corner).x() - (centre.y() > 2 ? 100 : 0)) > 1e-9
                   ? 1
                   : 0;
      wrong += soup.attributes.find(channel::material)->at(corner / 3)[0] !=
                       (centre.minCoeff() > 2.999 ? 1 : 0)
                   ? 1
                   : 0;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("smoothing takes out noise, keeps the volume, and leaves borders alone") {
  std::mt19937 random(2);
  Soup soup = sphere(40);
  for (Vec3& p : soup.positions) p *= 1 + std::uniform_real_distribution(-0.005, 0.005)(random);
  const auto noise = [](const Soup& of) {
    return sum<double>(of.vertex_count(),
                       [&](Index v) { return std::abs(of.positions[v].norm() - 1); });
  };
  const Soup given = soup;
  smooth(soup);
  CHECK(noise(soup) < noise(given) / 2);
  CHECK(volume(soup) == about(volume(given)));

  Soup cap = without(given, {0});
  smooth(cap, 30);
  CHECK(bounds(cap).sizes().x() == about(2, 0.01));
  for (const Index vertex : given.faces[0]) CHECK(cap.positions[vertex] == given.positions[vertex]);
}

TEST_CASE("resolution commands repair first, say so, take the selection and undo") {
  const Soup broken = with_flipped(sphere(8), {3});
  edit::Document document(make_model(broken));
  for (const char* line : {"simplify 0.5", "subdivide", "catmull-clark 2", "subdivide-linear",
                           "remesh 0.3", "smooth"}) {
    CHECK(edit::run_command(document, line).warning.contains("mended flipped_face"));
    CHECK(document.body(0).is_manifold());
    edit::run_command(document, "undo");
    CHECK(document.model().parts[0].soup == broken);
  }
  edit::Document cube(make_model(box()));
  for (const char* line : {"select face 1", "select mode edge", "subdivide 3"})
    edit::run_command(cube, line);
  CHECK(bounds(cube.model()).max().z() == about(1));  // the top has creases around it
  CHECK(bounds(cube.model()).min().z() > 0.05);

  Soup bump = grid(6, 6);
  bump.positions[8].z() = bump.positions[40].z() = 0.2;
  edit::Document sheet(make_model(bump));
  for (const char* line : {"select vertex 8", "smooth"}) edit::run_command(sheet, line);
  CHECK(sheet.body(0).arrays().positions[8].z() < 0.05);
  CHECK(sheet.body(0).arrays().positions[40].z() == 0.2);
}

TEST_CASE("a model whose areas do not fit a double is refused, and not remeshed without end") {
  for (const double size : {1e-200, 1e-100, 1e80, 1e300}) {
    Model model = make_model(moved(sphere(8), Transform(Eigen::Scaling(size))));
    CHECK(error_of([&] { remesh(model, {}); }).contains("scale it first"));
  }
}

}  // namespace hem::test
