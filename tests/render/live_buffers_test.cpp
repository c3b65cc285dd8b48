#include "hem/render/buffers/live_buffers.h"

#include <fmt/format.h>

#include <set>

#include "hem/core/script/run.h"
#include "hem/core/soup/pick.h"
#include "hem/render/buffers/insights.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// The corners of all triangles that show, as material, position, normal and UV.
std::multiset<std::vector<long>> drawn_corners(const RenderBuffers& buffers) {
  std::multiset<std::vector<long>> corners;
  for (const DrawRange& range : buffers.ranges)
    for (Index at = range.first; at < range.first + range.size; ++at) {
      const std::size_t v = buffers.index(at);
      if (buffers.positions[3 * v] > 1e20F) continue;
      std::vector<long> key{range.material};
      for (std::size_t k = 0; k < 3; ++k)
        key.insert(key.end(), {std::lround(1e4 * buffers.positions[3 * v + k]),
                               std::lround(1e3 * buffers.normals[3 * v + k]),
                               std::lround(1e4 * buffers.uvs[2 * v + k % 2])});
      corners.insert(key);
    }
  return corners;
}

/// Brings a copy up to date as a GPU would be.
void upload(LiveBuffers& live, RenderBuffers& copy) {
  const RenderBuffers& from = live.buffers();
  const LiveBuffers::Stale stale = live.take_stale();
  if (stale.is_all) copy = from;
  copy.ranges = from.ranges;
  for (const auto [first, size] : stale.vertices)
    for (const auto& [array, width] : {std::pair(&RenderBuffers::positions, 3),
                                       {&RenderBuffers::normals, 3},
                                       {&RenderBuffers::uvs, 2}})
      std::copy_n(&(from.*array)[std::size_t{first} * width], size * width,
                  &(copy.*array)[std::size_t{first} * width]);
  for (const auto [first, size] : stale.indices)
    std::copy_n(&from.indices[first], size, &copy.indices[first]);
}

TEST_CASE("live buffers and picking follow edits and their undoing") {
  Soup soup = with_uvs(sphere(10));
  soup.attributes.set(
      make_channel(channel::material, Domain::face, 1,
                   tabulate<double>(soup.faces.size(), [](Index f) { return f % 3; })));
  edit::Document document(make_model(soup));
  LiveBuffers live(document.body(0).arrays(), {});
  RenderBuffers copy;
  std::mt19937 random(7);
  for (int step = 0; step < 150; ++step) {
    const Mesh& mesh = document.body(0).mesh();
    const std::vector<Index> faces = document.body(0).faces();
    const std::array commands{
        "poke 0.07", "move 0.01 0.02 0.03", "split", "collapse", "delete", "undo", "undo", "redo"};
    edit::run_command(document, fmt::format("select face {}", faces[random() % faces.size()]));
    error_of([&] { edit::run_command(document, commands[random() % commands.size()]); });
    for (const auto& [part, change] : document.take_changes()) live.update(mesh, change.touched);
    upload(live, copy);

    std::vector<Triangle> triangles;
    const Soup now = mesh.to_soup();
    if (check(make_model(now)).defects[DefectKind::crack].empty())
      REQUIRE(drawn_corners(copy) ==
              drawn_corners(flatten_in_order(now, {}, copy.origin, triangles)));
    std::set<std::set<std::array<float, 3>>> lines;
    for (Index at = live.edges().first; at < live.edges().first + live.edges().size; at += 2) {
      const auto end = [&](Index k) {
        const float* p = &copy.positions[std::size_t{3} * copy.index(at + k)];
        return std::array{p[0], p[1], p[2]};
      };
      if (copy.index(at) != 0) lines.insert({end(0), end(1)});
    }
    REQUIRE(lines.size() == build(now).edge_count());

    const Index target = document.body(0).faces().back();
    const Vec3 normal = mesh.arrays().area_vector(target).normalized();
    const std::optional<Hit> hit = pick(mesh.arrays(), document.tree(0),
                                        {mesh.arrays().centre(target) + 1e-6 * normal, -normal});
    REQUIRE((hit && hit->face == target));
  }
}

TEST_CASE("a small part costs little, since a model may have thousands") {
  CHECK(LiveBuffers(box(), {}).buffers().vertex_count() < 100);
  const Surface whole(triangulated(box(Vec3::Zero(), Vec3::Constant(100))));
  CHECK(insight_marks(box(), {.distance = true}, {}, {&whole}).index_count() == 36);
}

TEST_CASE("a local edit leaves nearly all of the buffers as they were") {
  edit::Document document(make_model(torus(200, 100)));
  LiveBuffers live(document.body(0).arrays(), {});
  live.take_stale();
  edit::run_command(document, "select face 5000");
  edit::run_command(document, "extrude 0.1");
  live.update(document.body(0).mesh(), document.take_changes().at(0).touched);
  const LiveBuffers::Stale stale = live.take_stale();
  CHECK_FALSE(stale.is_all);
  Index uploaded = 0;
  for (const auto& stretches : {stale.vertices, stale.indices})
    for (const auto [first, size] : stretches) uploaded += size;
  CHECK((uploaded > 0 && uploaded < 500));
}

}  // namespace
}  // namespace hem::test
