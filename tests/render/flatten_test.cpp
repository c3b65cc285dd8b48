#include "hem/render/buffers/flatten.h"

#include "hem/render/buffers/pack.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

Vec3 drawn_point(const RenderBuffers& buffers, Index at) {
  return Eigen::Vector3f(&buffers.positions[3 * buffers.index(at)]).cast<double>();
}

double drawn_area(const RenderBuffers& buffers) {
  return sum<double>(buffers.index_count() / 3, [&](Index t) {
    return area_vector(3, [&](Index k) { return drawn_point(buffers, 3 * t + k); }).norm();
  });
}

}  // namespace

TEST_CASE("a vertex is split only where its corners differ") {
  CHECK(flatten(box()).vertex_count() == 24);
  CHECK(flatten(triangulated(box()), {NormalRule::flat()}).vertex_count() == 24);
  CHECK(flatten(box(), {NormalRule::smooth()}).vertex_count() == 8);
  Soup square = triangulated(with_uvs(grid(1, 1)));
  CHECK(flatten(square).vertex_count() == 4);
  square.attributes.set(make_channel(channel::color, Domain::face, 3, {1, 0, 0, 0, 1, 0}));
  CHECK(flatten(square).vertex_count() == 6);
}

TEST_CASE("the file's normals come first, and then its smoothing groups") {
  Soup soup = box();
  soup.attributes.set(make_channel(channel::smoothing, Domain::face, 1, {1, 2, 3, 3, 3, 3}));
  CHECK(flatten(soup).vertex_count() == 16);
  soup.attributes.set(make_channel(channel::normal, Domain::vertex, 3, std::vector(24, 2.0)));
  CHECK(flatten(soup).vertex_count() == 8);
  CHECK(flatten(soup).normals[0] == about(std::sqrt(1.0 / 3), 1e-6));
}

TEST_CASE("a concave polygon is drawn within its outline") {
  const Soup soup{.positions = {{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}},
                  .faces = {{0, 1, 2, 3, 4, 5}}};
  CHECK(drawn_area(flatten(soup)) == 3);
}

TEST_CASE("each material has one range") {
  Soup soup = box();
  soup.attributes.set(make_channel(channel::material, Domain::face, 1, {1, 0, 1, 0, 1, 1}));
  const std::vector<DrawRange> ranges = flatten(soup).ranges;
  REQUIRE(ranges.size() == 2);
  for (const DrawRange& range : ranges) CHECK(range.size == (range.material == 0 ? 12 : 24));
}

TEST_CASE("indices are 16 bits wide while that leaves the restart value free") {
  CHECK(pack(flatten(grid(254, 256))).index_type == Scalar::uint16);
  const RenderBuffers large = flatten(grid(255, 255));
  CHECK(pack(large).index_type == Scalar::uint32);
  CHECK(drawn_area(large) == 255 * 255);
}

TEST_CASE("a model far from the origin keeps its precision") {
  const Vec3 map(500'000.123, 5'400'000.456, 300);
  CHECK(drawn_area(flatten(box(map, map.array() + 0.01))) == about(6e-4, 1e-5));
}

}  // namespace hem::test
