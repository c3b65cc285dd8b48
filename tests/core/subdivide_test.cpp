#include "hem/core/process/subdivide.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include "hem/core/check/check.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

struct ReferencePoint {
  Vec3 position;

  void Clear() { position.setZero(); }
  void AddWithWeight(const ReferencePoint& other, double weight) {
    position += weight * other.position;
  }
};

std::vector<ReferencePoint> by_opensubdiv(const Soup& soup, const SubdivideOptions& options) {
  namespace osd = OpenSubdiv;
  std::vector<int> degrees;
  for (Index face = 0; face < soup.faces.size(); ++face)
    degrees.push_back(static_cast<int>(soup.faces.degree(face)));
  const std::vector<int> corners(soup.faces.vertices().begin(), soup.faces.vertices().end());
  std::vector<int> ends;
  for (const auto& crease : options.creases) ends.append_range(crease);
  const std::vector sharpness(options.creases.size(), 10.F);

  osd::Far::TopologyDescriptor cage;
  cage.numVertices = static_cast<int>(soup.vertex_count());
  cage.numFaces = static_cast<int>(degrees.size());
  cage.numVertsPerFace = degrees.data();
  cage.vertIndicesPerFace = corners.data();
  cage.numCreases = static_cast<int>(sharpness.size());
  cage.creaseVertexIndexPairs = ends.data();
  cage.creaseWeights = sharpness.data();
  osd::Sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(osd::Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
  using Factory = osd::Far::TopologyRefinerFactory<osd::Far::TopologyDescriptor>;
  const std::unique_ptr<osd::Far::TopologyRefiner> refiner(Factory::Create(
      cage, Factory::Options(
                options.scheme == Scheme::loop ? osd::Sdc::SCHEME_LOOP : osd::Sdc::SCHEME_CATMARK,
                rules)));
  refiner->RefineUniform({options.levels});

  std::vector<ReferencePoint> points;
  for (const Vec3& position : soup.positions) points.push_back({position});
  for (int level = 1; level <= options.levels; ++level) {
    std::vector<ReferencePoint> finer(refiner->GetLevel(level).GetNumVertices());
    osd::Far::PrimvarRefinerReal<double>(*refiner).Interpolate(level, points, finer);
    points = std::move(finer);
  }
  return points;
}

}  // namespace

TEST_CASE("the values on a large polygon are subdivided like its positions") {
  Soup soup = with_uvs(prism(50, 0.8));
  std::vector<double> heights;
  for (const Vec3& p : soup.positions) heights.push_back(p.z());
  soup.attributes.set(make_channel("height", Domain::vertex, 1, heights));
  subdivide(soup, {.levels = 2});
  CHECK(uvs_match_positions(soup));
  const Channel& height = *soup.attributes.find("height");
  CHECK_FALSE(any_index(soup.vertex_count(), [&](Index v) {
    return std::abs(height.at(v)[0] - soup.positions[v].z()) > 1e-12;
  }));
}

TEST_CASE("Catmull-Clark and Loop agree with OpenSubdiv, creases and borders included") {
  std::mt19937 random(3);
  for (const Scheme scheme : {Scheme::catmull_clark, Scheme::loop})
    for (Soup soup : {box(), torus(6, 4), grid(3, 2), without(sphere(4), {0, 1}), prism(40)}) {
      if (scheme == Scheme::loop) soup = triangulated(soup);
      for (Vec3& p : soup.positions)
        for (double& x : p) x += static_cast<double>(random() % 100) / 1000;
      SubdivideOptions options{.levels = 2, .scheme = scheme};
      for (const Index side : random_picks(random, soup.faces.corner_count(), 0.15))
        options.creases.push_back(
            {soup.faces.vertex(side), soup.faces.vertex(soup.faces.next(side))});
      const std::vector<ReferencePoint> expected = by_opensubdiv(soup, options);
      CHECK(subdivide(soup, options).empty());
      REQUIRE(soup.vertex_count() == expected.size());
      double worst = 0;
      for (const ReferencePoint& point : expected) {
        const auto gap = [&](const Vec3& p) { return (p - point.position).norm(); };
        worst = std::max(worst, gap(std::ranges::min(soup.positions, {}, gap)));
      }
      CHECK(worst < 1e-9);
      CHECK(check(make_model(soup)).ok());
    }
}

TEST_CASE("creases by angle, and the linear scheme, keep a box a box") {
  for (const SubdivideOptions& options : {SubdivideOptions{.levels = 2, .crease_degrees = 60},
                                          {.levels = 2, .scheme = Scheme::linear}}) {
    Soup soup = with_uvs(box());
    subdivide(soup, options);
    CHECK(soup.faces.size() == 96);
    CHECK(volume(soup) == about(1));
    CHECK(uvs_match_positions(soup));
  }
}

TEST_CASE("subdividing keeps each UV chart whole, and makes flat normals smooth") {
  Soup soup = box();
  std::vector<double> uvs;
  std::vector<double> normals;
  for (Index corner = 0; corner < 24; ++corner) {
    const Index face = corner / 4;
    uvs.insert(uvs.end(), {2.0 * face + std::array{0, 1, 1, 0}[corner % 4],
                           std::array{0.0, 0.0, 1.0, 1.0}[corner % 4]});
    for (const double x : soup.area_vector(face)) normals.push_back(x);
  }
  soup.attributes.set(make_channel(channel::uv, Domain::corner, 2, uvs));
  soup.attributes.set(make_channel(channel::normal, Domain::corner, 3, normals));
  subdivide(soup, {.levels = 2});
  CHECK(soup.attributes.find(channel::uv)->row_count() == 6 * 25);
  CHECK(soup.attributes.find(channel::normal)->row_count() == soup.vertex_count());
  for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
    const auto uv = [&](Index c) { return Vec2(soup.attributes.find(channel::uv)->at(c).data()); };
    CHECK((uv(corner) - uv(soup.faces.next(corner))).norm() == about(0.25));
    CHECK(Vec3(soup.attributes.find(channel::normal)->at(corner).data())
              .dot((soup.corner_position(corner).array() - 0.5).matrix().normalized()) > 0.98);
  }
}

TEST_CASE("a level that would not fit in memory is refused, and the soup stays") {
  Soup soup = box();
  CHECK(error_of([&] { subdivide(soup, {.levels = 20}); }).contains("there is room for"));
  CHECK(soup == box());
}

}  // namespace hem::test
