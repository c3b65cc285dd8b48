#include <numbers>

#include "hem/core/check/check.h"
#include "hem/core/mesh/query.h"
#include "hem/core/repair/surface.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

Soup filled(Soup soup, Index most_edges = none) {
  repair_surface(soup, {.fill_holes = most_edges});
  CHECK(check(make_model(soup)).ok());
  return soup;
}

Index open_borders(const Soup& soup) { return border_loops(build(soup)).size(); }

Index crossings(const Soup& soup) {
  const CheckReport report = check(make_model(soup), {.goal = Goal::solid});
  return report.defects[DefectKind::self_intersection].size();
}

}  // namespace

TEST_CASE("a flat hole gets a flat patch with the rim's UVs, and a sheet's border stays") {
  const Soup soup = filled(with_uvs(without(grid(5, 5), {6, 7, 12})));
  CHECK(area(soup) == about(25));
  CHECK(open_borders(soup) == 1);
  CHECK(uvs_match_positions(soup));
}

TEST_CASE("islands, and holes in islands, are filled around") {
  const auto in_ring = [](Index face) {
    const int ring = std::max(std::abs(static_cast<int>(face % 9) - 4),
                              std::abs(static_cast<int>(face / 9) - 4));
    return ring == 0 || ring == 2;
  };
  const Soup soup = filled(without(grid(9, 9), indices_where(81, in_ring)));
  CHECK(area(soup) == about(81));
  CHECK(component_count(soup) == 1);
  CHECK(open_borders(soup) == 1);
}

TEST_CASE("holes that touch in a corner are both filled") {
  const Soup soup = filled(without(grid(6, 6), {14, 21}));
  CHECK(area(soup) == about(36));
  CHECK(open_borders(soup) == 1);
}

TEST_CASE("only holes up to the given size are filled") {
  CHECK(area(filled(without(grid(7, 7), {8, 24, 25}), 4)) == about(47));
}

TEST_CASE("a curved hole gets a patch that continues the surface at its density") {
  const Soup whole = sphere(40);
  const std::vector<Index> cap =
      indices_where(whole.faces.size(), [&](Index f) { return whole.centre(f).x() > 0.85; });
  const Soup soup = filled(without(whole, cap));
  CHECK(open_borders(soup) == 0);
  CHECK(soup.faces.size() + cap.size() - whole.faces.size() == about(count(cap), 0.5));
  for (const Vec3& p : soup.positions) CHECK(p.norm() == about(1, 0.02));
}

TEST_CASE("a cap that is missing together with a wall beside it comes back flat") {
  for (const Index sides : {16U, 32U, 512U, 3000U})
    for (const double notch : {1.0, 0.8}) {
      CAPTURE(sides);
      CAPTURE(notch);
      const Soup whole = prism(sides, notch);
      const Soup soup = filled(without(whole, {0, sides / 2, sides}));
      CHECK(open_borders(soup) == 0);
      CHECK(crossings(soup) == 0);
      CHECK(area(soup) == about(area(whole)));
      CHECK(volume(soup) == about(volume(whole)));
    }
}

TEST_CASE("a flap that hangs into a flat hole is not taken for a notch") {
  Soup soup = without(grid(12, 12), indices_where(144, [](Index f) {
                        return f % 12 >= 2 && f % 12 < 10 && f / 12 >= 2 && f / 12 < 10 &&
                               f != 29 && f != 30;
                      }));
  for (Vec3& p : soup.positions)
    if (p.x() >= 5 && p.x() <= 7 && p.y() >= 2 && p.y() <= 3 && (p.y() == 3 || p.x() == 6))
      p.z() = 0.3;
  CHECK(area(filled(soup)) == about(144, 0.01));
}

TEST_CASE("a long wavy rim with bays gets a patch without folds") {
  Soup gear = prism(1000, 0.9);
  for (Vec3& p : gear.positions)
    if (p.z() == 0) p.z() = 0.3 * std::sin(3 * std::atan2(p.y(), p.x()));
  const Soup soup = filled(without(gear, {1000}));
  CHECK(open_borders(soup) == 0);
  CHECK(crossings(soup) == 0);
}

TEST_CASE("a wavy rim of 10,000 edges is filled") {
  constexpr Index size = 10'000;
  Soup cone;
  for (Index i = 0; i < size; ++i) {
    const double angle = 2 * std::numbers::pi * i / size;
    cone.positions.emplace_back(std::cos(angle), std::sin(angle), 0.3 * std::sin(3 * angle));
    cone.faces.push_back(std::array{i, (i + 1) % size, size});
  }
  cone.positions.emplace_back(0, 0, 4);
  CHECK(open_borders(filled(cone)) == 0);
}

}  // namespace hem::test
