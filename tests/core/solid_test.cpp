#include "hem/core/solid/solid.h"

#include <atomic>
#include <numbers>

#include "hem/core/check/check.h"
#include "hem/core/io/fit.h"
#include "hem/core/repair/repair.h"
#include "hem/core/solid/offsets.h"
#include "hem/core/solid/rebuild.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// What `check --solid` finds in a soup that has been saved as STL.
std::string solid_faults(const Soup& soup) {
  Model model = make_model(soup);
  as_saved(model, Format::stl);
  Defects found = check(model, {.goal = Goal::solid}).defects;
  for (const DefectKind kind : defect_kinds)
    if (is_note(kind)) found[kind] = {};
  return found.summary();
}

Soup solid_from(Soup soup, std::optional<double> thickness = std::nullopt) {
  const SolidOptions options{.thickness = thickness, .precision = {true}};
  const SolidReport report = repair_solid(soup, options);
  CHECK(report.changes.shells_rebuilt == 0);
  CHECK(report.after.volume.value_or(0) == about(volume(soup), 1e-6));
  CHECK(solid_faults(soup) == "");
  Soup again = soup;
  repair_solid(again, options);
  CHECK(again == soup);
  return soup;
}

void expect_solid(const Soup& soup, double size, Index pieces, double share = 1e-5) {
  const Soup solid = solid_from(soup);
  CHECK(volume(solid) == about(size, share));
  CHECK(component_count(solid) == pieces);
}

Index crossings_in(const Soup& soup) {
  return check(make_model(soup), {.goal = Goal::solid})
      .defects[DefectKind::self_intersection]
      .size();
}

Soup two_sided(const Soup& soup) { return together({soup, inside_out(soup)}); }

/// Boxes on a lattice of 4 x 4 x 4 cells, and the number of cells that they cover.
std::pair<std::vector<Soup>, double> lattice_boxes(std::mt19937& random) {
  std::vector<Soup> boxes;
  std::vector<Box> bounds;
  for (auto left = 2 + random() % 5; left > 0; --left) {
    Box made(Vec3::Zero());
    for (int axis = 0; axis < 3; ++axis) {
      const auto low = random() % 4;
      made.min()[axis] = static_cast<double>(low);
      made.max()[axis] = static_cast<double>(low + 1 + random() % (4 - low));
    }
    bounds.push_back(made);
    boxes.push_back(triangulated(box(made.min(), made.max())));
  }
  return {boxes, sum<double>(64, [&](Index cell) {
            const Vec3 centre = Vec3(cell % 4, cell >> 2 & 3, cell >> 4).array() + 0.5;
            return std::ranges::any_of(bounds, [&](const Box& b) { return b.contains(centre); })
                       ? 1
                       : 0;
          })};
}

}  // namespace

TEST_CASE("crossings are found exactly, and neighbours in a plane are none") {
  std::mt19937 random(1);
  CHECK(crossings_in(moved(triangulated(grid(12, 12)), random_turn(random))) == 0);
  const auto with_tip_at = [](double height) {
    return together(
        {box(), {.positions = {{0.3, 0.4, height}, {0, 0, 2}, {1, 0, 2}}, .faces = {{0, 1, 2}}}});
  };
  CHECK(crossings_in(with_tip_at(1)) == 1);
  CHECK(crossings_in(with_tip_at(std::nextafter(1.0, 2.0))) == 0);
  CHECK(crossings_in(together({sphere(8), sphere(8, Vec3::Zero(), 0.5)})) == 1);
}

TEST_CASE("sound solids keep their faces, their cavities and their small parts") {
  for (const Soup& soup :
       {triangulated(together({box(), box({3, 0, 0}, {3.125, 0.125, 0.125})})),
        triangulated(together(
            {box({0, 0, 0}, {2, 2, 2}), inside_out(box({0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}))}))}) {
    const Soup solid = solid_from(soup);
    CHECK(solid.faces == soup.faces);
    CHECK(solid.positions == soup.positions);
  }
}

TEST_CASE("shells are united, however they meet") {
  expect_solid(together({box(), box({0.5, 0.5, 0.5}, {1.5, 1.5, 1.5})}), 1.875, 1);
  expect_solid(together({box(), box({0.5, 0, 0}, {1.5, 1, 1})}), 1.5, 1);
  expect_solid(together({box(), box({1, 0, 0}, {2, 1, 1})}), 2, 1);
  expect_solid(together({box(), box()}), 1, 1);
  expect_solid(together({box(), box({0.2, 0.2, 0.2}, {0.6, 0.6, 0.6})}), 1, 1);
  expect_solid(together({box(), without(box({0.25, 0.25, 0.5}, {0.75, 0.75, 1.5}), {0})}), 1.125,
               1);
}

TEST_CASE("shells that meet in an edge or a point are parted by a tiny step") {
  expect_solid(together({box(), box({1, 1, 0}, {2, 2, 1})}), 2, 2);
  expect_solid(together({box(), box({1, 1, 1}, {2, 2, 2})}), 2, 2);
}

TEST_CASE("a clearance stays, unless the format cannot hold it") {
  expect_solid(together({box(), box({0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}),
                         box({-1.0002, 0, 0}, {-0.0002, 1, 1})}),
               2.875, 2);
  expect_solid(together({box(), box({1 + 1e-9, 0.25, 0.25}, {1.5, 0.75, 0.75})}), 1.125, 1);
}

TEST_CASE("a visible sheet becomes a slab, and a buried one goes") {
  CHECK(volume(solid_from(grid(3, 2), 0.25)) == about(1.5));
  CHECK(volume(solid_from(two_sided(grid(3, 2)), 0.25)) == about(1.5));
  CHECK(volume(solid_from(moebius_band(24))) > 0);
  expect_solid(together({grid(1, 1), box({-1, -1, -1}, {2, 2, 2})}), 27, 1);
}

TEST_CASE("a sheet with bumps finer than its thickness becomes one slab, without tangles") {
  constexpr double thickness = 8;
  std::mt19937 random(5);
  Soup relief = triangulated(grid(30, 30));
  for (Vec3& p : relief.positions) p.z() = std::uniform_real_distribution(0.0, 0.4)(random);
  const Soup solid = solid_from(relief, thickness);
  CHECK(solid.vertex_count() == 2 * relief.vertex_count());
  CHECK(volume(solid) == about(30 * 30 * thickness, 0.05));
}

TEST_CASE("a polygon whose triangles are as low as rounding is thickened without tangles") {
  constexpr Index sides = 20'000;
  Soup disc;
  for (Index i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    disc.positions.emplace_back(0.8 * std::cos(angle), std::sin(angle), 0.6 * std::cos(angle));
  }
  disc.faces.push_back(tabulate<Index>(sides, std::identity{}));
  const SolidReport report = repair_solid(disc, {.thickness = 0.01, .precision = {true}});
  CHECK(report.was_uncrossed);
  CHECK(volume(disc) == about(0.01 * std::numbers::pi, 1e-3));
}

TEST_CASE("a steep roof keeps its thickness, however low the triangles of its ridge are") {
  Soup roof = triangulated(grid(200, 1));
  for (Vec3& p : roof.positions)
    p = p.x() == 0 || p.x() == 200 ? Vec3(p.x() / 100 - 1, p.y(), -4)
                                   : Vec3(1e-9 * p.x(), p.y(), 0);
  const std::span<const Index> vertices = roof.faces.vertices();
  const Partition fans = Partition::by_label({std::from_range, vertices}, roof.vertex_count());
  const std::vector<Vec3> offsets = find_offsets(roof, components(roof), fans, 0.01, 1e-7);
  for (Index c = 0; c < count(vertices); ++c)
    if (roof.corner_position(c).z() < 0)
      CHECK(offsets[fans.class_of[c]].dot(roof.area_vector(c / 3).normalized()) == about(-0.01));
}

TEST_CASE("a one-sided cup gets a lid, and a two-sided one stays a cup") {
  const Soup cup = triangulated(without(box(), {1}));
  expect_solid(cup, 1, 1);
  CHECK(volume(solid_from(two_sided(cup), 0.01)) == about(0.05, 0.05));
}

TEST_CASE("an open box that faces inward is closed, and then faces outward") {
  expect_solid(inside_out(without(box(), {1})), 1, 1);
}

TEST_CASE("a finely drawn rim gets a lid that rounding leaves whole") {
  constexpr Index sides = 10'000;
  Soup cone;
  for (Index i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    cone.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
    cone.faces.push_back(std::array{sides, i, (i + 1) % sides});
  }
  cone.positions.emplace_back(0, 0, 3);
  const Soup solid = solid_from(cone);
  CHECK(solid.faces.size() == 2 * sides - 2);
  CHECK(volume(solid) == about(std::numbers::pi, 1e-5));
}

TEST_CASE("two sheets back to back are the sides of one solid") {
  expect_solid(without(box({0, 0, 0}, {1, 1, 0.1}), {2, 3, 4, 5}), 0.1, 1);
}

TEST_CASE("pieces with slivers of gap between them make one solid") {
  // Each side of a cube has its own midpoints, a little in from the edges.
  const Soup cube = box();
  std::vector<Soup> sides;
  for (Index face = 0; face < 6; ++face) {
    Soup& side = sides.emplace_back(Soup{.faces = {{0, 1, 2, 3, 4, 5, 6, 7}}});
    for (Index c = 4 * face; c < 4 * face + 4; ++c) {
      side.positions.push_back(cube.corner_position(c));
      side.positions.emplace_back(0.98 * (cube.corner_position(c) + cube.side_vector(c) / 2) +
                                  0.02 * cube.centre(face));
    }
  }
  expect_solid(together(sides), 1, 1, 1e-3);
}

TEST_CASE("the pieces of a cut face keep its UVs") {
  const Soup solid =
      solid_from(with_uvs(together({box(), box({0.5, 0.25, 0.75}, {1.5, 1.5, 1.5})})));
  CHECK(solid.faces.size() > 24);
  CHECK(uvs_match_positions(solid));
}

TEST_CASE("boxes on a lattice have the volume of their cells, also when turned and damaged") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    auto [boxes, cells] = lattice_boxes(random);
    if (seed % 3 == 1) boxes[0] = with_flipped(boxes[0], {seed % 12});
    if (seed % 3 == 2) boxes[0] = without(boxes[0], {seed % 12});
    const Soup soup = together(boxes);
    CHECK(volume(solid_from(soup)) == about(cells, 1e-4));
    CHECK(volume(solid_from(moved(soup, random_turn(random)))) == about(cells, 1e-4));
  }
}

TEST_CASE("damaged boxes and spheres, turned at random, always give a solid") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<Soup> shapes;
    for (Index i = 0; i < 4; ++i) {
      const Vec3 at(random() % 2 != 0 ? 1 : 0, random() % 2 != 0 ? 1 : 0, 0);
      const Soup shape = i % 2 == 0 ? sphere(7, at) : triangulated(box(at, at.array() + 1));
      shapes.push_back(seed % 2 == 0 ? moved(shape, random_turn(random)) : shape);
    }
    const double whole = volume(solid_from(together(shapes)));
    Soup soup = together(shapes);
    soup = with_flipped(soup, random_picks(random, soup.faces.size(), 0.05));
    soup = without(soup, random_picks(random, soup.faces.size(), 0.02));
    CHECK(volume(solid_from(soup)) == about(whole, 0.05));
  }
}

TEST_CASE("a solid does not depend on the number of threads") {
  const Soup soup = without(together({sphere(70), sphere(60, {0.7, 0.2, 0.1})}), {500, 501, 9000});
  std::array<Soup, 2> results{soup, soup};
  with_threads(1, [&] { repair_solid(results[0]); });
  with_threads(8, [&] { repair_solid(results[1]); });
  CHECK(results[0] == results[1]);
}

TEST_CASE("the last resort gives a solid, keeps cavities, and stays clear of other bodies") {
  const Soup bystander = triangulated(box({-2.015625, 0, 0}, {-1.015625, 1, 1}));
  Soup soup = together({sphere(10), inside_out(sphere(8, Vec3::Zero(), 0.5)), bystander});
  soup.positions[0] = {1, 0.1, 0.6};  // through its own side
  round_positions(soup, Vec3::Zero());
  Skin skin(soup, {true});
  const Rebuilding done = rebuild_faulty_bodies(skin, {});
  CHECK(done.shells == 1);
  CHECK(solid_faults(skin.soup) == "");
  CHECK(component_count(skin.soup) == 3);
  CHECK(std::ranges::count_if(skin.sources, [&](Index f) { return f >= soup.faces.size() - 12; }) ==
        12);
  CHECK(bounds(skin.soup).max().x() == about(1, done.distance));
}

TEST_CASE("a repair that is stopped at any point says so, and is judged as it stands") {
  const Soup soup = without(together({sphere(8), sphere(8, {0.7, 0.2, 0.1})}), {3});
  for (int patience = 0; patience < 1000; patience = 2 * patience + 1) {
    std::atomic calls = 0;
    Model model = make_model(soup);
    const RepairReport report =
        repair(model, Format::stl, {.goal = Goal::solid, .progress = [&](std::string_view, double) {
                                      return calls++ < patience;
                                    }});
    CHECK(report.was_stopped == (calls > patience));
    CHECK(report.ok() == solid_faults(model.parts[0].soup).empty());
    CHECK(area(model.parts[0].soup) > 15);
  }
}

}  // namespace hem::test
