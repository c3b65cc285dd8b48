// What the editor's rays and boxes reach.

#include "hem/apps/view/editor/sight.h"

#include <numbers>

#include "hem/core/soup/pick.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

TEST_CASE("a point is in sight exactly if a ray reaches it") {
  std::mt19937 random(1);
  for (const double distance : {8.0, 1.5, 0.2}) {  // the last two have faces behind the eye
    const Transform to_eye = Eigen::Translation3d(0, 0, -distance) * random_turn(random);
    const Soup soup = together({torus(30, 12), sphere(9, Vec3::Zero(), 0.7), box()});
    const Soup seen = moved(soup, to_eye);
    std::vector<Vec3> points = seen.positions;
    std::erase_if(points, [](const Vec3& point) { return point.z() >= 0; });
    view::Sight sight(points);
    sight.block(soup, to_eye);
    const FaceTree tree(seen);
    Index hidden = 0;
    for (Index i = 0; i < count(points); ++i) {
      CHECK(sight.sees(i) == !pick(seen, tree, {Vec3::Zero(), points[i]}, 1 - 1e-4));
      hidden += sight.sees(i) ? 0 : 1;
    }
    CHECK(hidden > 0);
    CHECK(hidden < points.size());
  }
}

TEST_CASE("a ray meets a polygon of many corners only inside it") {
  Soup gear;  // the tips of its teeth lie at even steps, and its notches at odd ones
  const auto at = [](Index step, double radius) -> Vec3 {
    const double angle = 2 * std::numbers::pi * step / 200;
    return radius * Vec3(std::cos(angle), std::sin(angle), 0);
  };
  for (Index step = 0; step < 200; ++step)
    gear.positions.push_back(at(step, step % 2 == 0 ? 2 : 1));
  gear.faces.push_back(tabulate<Index>(200, std::identity{}));
  const FaceTree tree(gear);
  for (Index step = 0; step < 200; ++step)
    for (const Vec3& along : {Vec3(0.2, 0.1, 1), Vec3(0, 0, -1)}) {
      const std::optional<Hit> hit = pick(gear, tree, {at(step, 1.5) - 3 * along, along});
      REQUIRE(hit.has_value() == (step % 2 == 0));
      if (hit) CHECK(hit->t == about(3));
    }
}

}  // namespace
}  // namespace hem::test
