#include <numbers>

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/polygon.h"
#include "hem/core/geometry/predicates.h"
#include "hem/tests/support/support.h"

namespace hem::test {

TEST_CASE("orientation is exact within a few ulps of a line") {
  const double ulp = 0x1p-53;
  for (int i = 0; i < 32; ++i)
    for (int j = 0; j < 32; ++j)
      REQUIRE(orientation(Vec2(0.5 + i * ulp, 0.5 + j * ulp), Vec2(12, 12), Vec2(24, 24)) ==
              (j > i) - (j < i));
  CHECK(collinear({0, 0, 0}, {1e-300, 2e-300, 0}, {1e300, 2e300, 0}));
  CHECK_FALSE(collinear({0, 0, 0}, {1, 1, 1}, {3, 3, std::nextafter(3.0, 4.0)}));
}

TEST_CASE("the triangles of a random star cover it exactly once") {
  std::mt19937 random(1);
  for (Index size = 4; size < 60; ++size) {
    const Transform turn = random_turn(random);
    std::vector<Vec3> ring;
    for (Index i = 0; i < size; ++i) {
      const double angle = 2 * std::numbers::pi * i / size;
      const double radius = std::uniform_real_distribution(0.2, 1.0)(random);
      ring.push_back(turn * Vec3(radius * std::cos(angle), radius * std::sin(angle), 0));
    }
    std::vector<Triangle> triangles;
    triangulate_polygon(ring, [](Index, Index) { return false; }, triangles);
    double total = 0;
    for (const Triangle& t : triangles)
      total += area_vector(3, [&](Index k) { return ring[t[k]]; }).norm();
    CHECK(triangles.size() == size - 2);
    CHECK(total == about(area_vector(size, [&](Index i) { return ring[i]; }).norm()));
  }
}

TEST_CASE("a polygon is not cut along an edge that exists") {
  const std::vector<Vec3> square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  std::vector<Triangle> triangles;
  triangulate_polygon(square, [](Index a, Index) { return a % 2 == 0; }, triangles);
  CHECK(triangles == std::vector<Triangle>{{1, 2, 3}, {1, 3, 0}});
}

TEST_CASE("a tree finds every box that a search touches") {
  std::mt19937 random(1);
  std::vector<Box> boxes;
  for (int i = 0; i < 500; ++i) {
    const Vec3 centre = random_turn(random) * Vec3::UnitX();
    boxes.emplace_back(centre.array() - 0.1, centre.array() + 0.1);
  }
  const Bvh tree(count(boxes), [&](Index i) { return boxes[i]; });
  for (const Box& query : boxes) {
    std::ptrdiff_t found = 0;
    const auto touches = [&](const Box& box) { return box.intersects(query); };
    tree.search(touches, [&](Index item) { found += touches(boxes[item]) ? 1 : 0; });
    REQUIRE(found == std::ranges::count_if(boxes, touches));
  }
}

}  // namespace hem::test
