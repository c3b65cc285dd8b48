#include "hem/apps/bench/resolution.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "hem/apps/bench/inputs.h"
#include "hem/apps/bench/openmesh_peer.h"
#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/io/write.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/remesh.h"
#include "hem/core/process/simplify.h"
#include "hem/core/process/subdivide.h"
#include "hem/core/soup/measure.h"

namespace hem::bench {
namespace {

/// Times `work` on a fresh copy of a soup, which is left in `result`.
Runner on_copy(const Soup& soup, Soup& result, const std::function<void()>& work) {
  return [&soup, &result, work] {
    result = soup;
    return Track::call(work)();
  };
}

void race_simplifying(const Track& track, const Soup& soup) {
  const std::size_t target = soup.faces.size() / 10;
  Soup ours;
  const Runner hem = on_copy(soup, ours, [&] { simplify(ours, {.faces = target}); });
  const auto points = tabulate<float>(3 * soup.vertex_count(), [&](Index i) {
    return static_cast<float>(soup.positions[i / 3][i % 3]);
  });
  std::vector<Index> indices;
  track.race("simplify to 10%, as meshoptimizer", hem, "meshopt_simplify", Track::call([&] {
               indices.resize(soup.faces.corner_count());
               indices.resize(meshopt_simplify(indices.data(), soup.faces.vertices().data(),
                                               indices.size(), points.data(), soup.vertex_count(),
                                               3 * sizeof(float), 3 * target, 1, 0, nullptr));
             }));
  if (!indices.empty()) {
    const Soup theirs{.positions = soup.positions, .faces = Faces::from_triangles(indices)};
    const Comparison a = compare(soup, ours);
    const Comparison b = compare(soup, theirs);
    fmt::print(
        "  triangles, Hausdorff and mean error: hem {}, {:.3g}, {:.3g}; meshoptimizer {}, {:.3g}, "
        "{:.3g}\n",
        ours.faces.size(), a.hausdorff(), a.a_to_b.mean, theirs.faces.size(), b.hausdorff(),
        b.a_to_b.mean);
  }
  track.race("simplify to 10%, as OpenMesh", hem, "OpenMesh decimater",
             [&] { return Timing{openmesh_decimate(soup, target)}; });
}

void race_remeshing(const Track& track, const Soup& soup) {
  const std::string work = "remesh a quarter, 5 iterations";
  const std::string cgal = Track::sibling("hem-bench-cgal");
  if (!track.wants(work) || !std::filesystem::exists(cgal)) return;
  const double length = std::sqrt(4 * area(soup) / std::numbers::sqrt3 / soup.faces.size());
  write_model(make_model(soup), track.file("coarse.ply"));
  Soup ours;
  track.race(
      work, on_copy(soup, ours, [&] { remesh(ours, {.edge_length = length, .iterations = 5}); }),
      "CGAL isotropic_remeshing",
      track.self_timed({cgal, "remesh", track.file("coarse.ply"), fmt::to_string(length), "5"}));
  const auto good = sum<double>(ours.faces.size(), [&](Index face) {
    return std::ranges::all_of(ours.faces.corners(face), [&](Index c) {
      return angle_between(ours.side_vector(c), -ours.side_vector(ours.faces.previous(c))) >=
             std::numbers::pi / 6;
    });
  });
  fmt::print("  {} triangles, {:.2f}% of them without an angle under 30 degrees\n",
             ours.faces.size(), 100 * good / ours.faces.size());
}

}  // namespace

void race_resolution(const Track& track, const Soup& soup) {
  race_simplifying(track, soup);
  const Soup coarse = scanned_torus(soup.faces.size() / 16);
  Soup fine;
  track.race("subdivide a 16th, two Loop levels",
             on_copy(coarse, fine, [&] { subdivide(fine, {.levels = 2}); }), "OpenMesh LoopT",
             [&] { return Timing{openmesh_loop(coarse, 2)}; });
  race_remeshing(track, scanned_torus(soup.faces.size() / 4));
}

}  // namespace hem::bench
