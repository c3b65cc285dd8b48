#include <numbers>

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/geometry/polygon.h"
#include "hem/core/geometry/predicates.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/process/compare.h"
#include "hem/core/soup/triangulate.h"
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

TEST_CASE("orientation is exact where two products round to the same number") {
  const double big = 0x1p30;
  CHECK(orientation(Vec2(0, 0), Vec2(big + 1, big), Vec2(big, big - 1)) == -1);
  CHECK(orientation(Vec2(0, 0), Vec2(big, big - 1), Vec2(big + 1, big)) == 1);
  CHECK(orientation(Vec2(1, 2), Vec2(big + 2, big + 1), Vec2(2 * big + 3, 2 * big)) == 0);
}

TEST_CASE("the corners of an upright wall lie in one plane, unless one leans by an ulp") {
  std::array<Vec3, 4> wall{{{0.1, 0.7, 0.3}, {0.1, 0.7, 1.9}, {2.3, 1.1, 0.2}, {2.3, 1.1, 1.7}}};
  for (const bool leans : {false, true}) {
    if (leans) wall[3].x() = std::nextafter(wall[3].x(), 3.0);
    std::array<Index, 4> order{0, 1, 2, 3};
    do
      CHECK((orientation(wall[order[0]], wall[order[1]], wall[order[2]], wall[order[3]]) != 0) ==
            leans);
    while (std::ranges::next_permutation(order).found);
  }
}

TEST_CASE("orientation is exact for three near points and a far one, whichever comes first") {
  using Whole = Eigen::Vector<std::int64_t, 3>;
  std::mt19937 random(7);
  const auto within = [&](std::int64_t reach) {
    std::uniform_int_distribution coordinate(-reach, reach);
    return Whole{coordinate(random), coordinate(random), coordinate(random)};
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Whole u = within(3), v = within(3);
    const Whole far = trial % 2 == 0 ? within(1LL << 50) : Whole((u + v) * (1LL << 48) + within(1));
    const std::int64_t volume = u.cross(v).dot(far);
    const std::array<Vec3, 4> points{Vec3::Zero(), u.cast<double>(), v.cast<double>(),
                                     far.cast<double>()};
    // Each turn of four points is an odd permutation.
    for (int k = 0, sign = (volume > 0) - (volume < 0); k < 4; ++k, sign = -sign)
      REQUIRE(orientation(points[k], points[(k + 1) % 4], points[(k + 2) % 4],
                          points[(k + 3) % 4]) == sign);
  }
}

TEST_CASE("a tree gives fans that lie on each other branches of their own") {
  const Soup soup =
      together({cone(500), moved(cone(500), Transform(Eigen::Translation3d(0, 0, 1e-4)))});
  const Bvh tree = triangle_tree(soup.positions, soup.faces.triangles());
  for (const Bvh::Node& node : tree.nodes().subspan(1))
    for (Index i = node.begin; i < node.end; ++i)
      REQUIRE(tree.items()[i] / 500 == tree.items()[node.begin] / 500);
}

TEST_CASE("a pile of cards gets hulls, and the two sides of a thin wall do not") {
  const Transform tilt(Eigen::AngleAxisd(0.7, Vec3(1, 1, 0).normalized()));
  // The share of the leaves whose hull tells that a point far above is far away.
  const auto share_with_hulls = [&](const Soup& card, Index layers) {
    Soup soup;
    for (Index i = 0; i < layers; ++i)
      soup =
          together({soup, moved(triangulated(card), tilt * Eigen::Translation3d(0, 0, 1e-3 * i))});
    const Bvh tree = triangle_tree(soup.positions, soup.faces.triangles());
    const Hulls hulls(tree, soup.positions, gather(vertex_triangles(soup), tree.items()));
    const auto leaves =
        indices_where(count(tree.nodes()), [&](Index n) { return tree.nodes()[n].is_leaf(); });
    return 1.0 *
           count(filter(leaves, [&](Index n) { return hulls.squared_gap({0, 0, 1e3}, n) > 0; })) /
           count(leaves);
  };
  CHECK(share_with_hulls(grid(1, 1), 200) > 0.9);
  CHECK(share_with_hulls(grid(30, 30), 2) < 0.1);
}

TEST_CASE("a finely drawn outline gets few triangles that rounding could turn over") {
  std::vector<Vec3> ring;
  for (Index i = 0; i < 20'000; ++i) {
    const double angle = 2 * std::numbers::pi * i / 20'000;
    ring.emplace_back((10 + std::sin(5 * angle)) * Vec3(std::cos(angle), std::sin(angle), 0));
  }
  std::vector<Triangle> triangles;
  triangulate_polygon(ring, [](Index, Index) { return false; }, triangles);
  REQUIRE(triangles.size() == ring.size() - 2);
  const auto count_lower = [&](double height) {
    return std::ranges::count_if(triangles, [&](const Triangle& t) {
      const Vec3 u = ring[t[1]] - ring[t[0]], v = ring[t[2]] - ring[t[0]];
      return u.cross(v).z() <= height * std::max(u.norm(), v.norm());
    });
  };
  CHECK(count_lower(0) == 0);
  CHECK(count_lower(2e-6) < 100);
}

TEST_CASE(
    "among fans, slivers and fins, the tree finds the crossings and distances that all pairs do") {
  std::mt19937 random(4);
  for (const double size : {1e-3, 1.0, 1e3}) {
    Soup soup;
    const Transform shared_turn = random_turn(random);
    for (Index fan = 0; fan < 8; ++fan) {
      const Transform placed = Eigen::Scaling(size) *
                               (fan < 5 ? shared_turn : random_turn(random)) *
                               Eigen::Translation3d(0, 1e-3 * fan, fan == 4 ? 1e-4 : 0);
      const Index hub = soup.vertex_count();
      soup.positions.emplace_back(placed * Vec3(-1, 0, 0));
      for (Index i = 0; i <= 80; ++i) {
        soup.positions.emplace_back(placed * Vec3(1, 1e-3 * (50 * fan + i), 0));
        if (i > 0) soup.faces.push_back(std::array{hub, hub + i, hub + i + 1});
      }
    }
    const Soup fins = moved(triangulated(prism(150, 0.5)), Eigen::Scaling(size / 2) * shared_turn);
    soup = together({soup, fins});
    const std::span<const Triangle> triangles = soup.faces.triangles();
    std::vector<Crossing> expected;
    for (Index s = 0; s < count(triangles); ++s)
      for (Index t = s + 1; t < count(triangles); ++t)
        if (triangles_cross(soup.positions, triangles[s], triangles[t])) expected.push_back({s, t});
    CHECK(!expected.empty());
    CHECK(find_crossings(soup.positions, triangles, {}, expected.size()) == expected);
    CHECK_THROWS_AS(find_crossings(soup.positions, triangles, {}, expected.size() - 1), TooLarge);

    const Surface surface(soup);
    for (Index i = 0, hint = 0; i < 100; ++i) {
      const Vec3 point =
          soup.centre(10 * i) + size / (1 + i * i) * (random_turn(random) * Vec3::UnitX());
      double least = std::numeric_limits<double>::infinity();
      for (const auto& [a, b, c] : triangles)
        least = std::min(least, distance_to_triangle(point, soup.positions[a], soup.positions[b],
                                                     soup.positions[c]));
      REQUIRE(surface.distance_to(point, hint) == about(least, 1.1e-3));
    }
  }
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
