#include "hem/apps/bench/buffers.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "hem/apps/bench/inputs.h"
#include "hem/core/base/error.h"
#include "hem/render/buffers/image.h"
#include "hem/render/export/save.h"

namespace hem::bench {
namespace {

void race_export(const Track& track, const Soup& soup) {
  const std::string work = "export, OBJ to GLB";
  if (!track.wants(work)) return;
  const std::string in = track.file("sound.obj");
  const std::string out = track.file("out.glb");
  track.race(work, track.process({Track::sibling("hem"), "export", in, "-o", out}),
             "gltfpack -noq (makes no normals)",
             track.process({"gltfpack", "-noq", "-i", in, "-o", out}));

  const RenderBuffers buffers = flatten(soup);
  const auto miss_ratio = [&](const std::vector<Index>& indices) {
    return meshopt_analyzeVertexCache(indices.data(), indices.size(), buffers.vertex_count(), 16, 0,
                                      0)
        .acmr;
  };
  std::vector<Index> best(soup.faces.corner_count());
  meshopt_optimizeVertexCache(best.data(), soup.faces.vertices().data(), best.size(),
                              soup.vertex_count());
  const double ours = miss_ratio(buffers.indices);
  fmt::print("  cache misses a triangle: hem {:.4f}, meshoptimizer {:.4f} ({:+.1f}%)\n", ours,
             miss_ratio(best), 100 * (ours / miss_ratio(best) - 1));
}

/// The usual way to index corners. Returns the number of vertices.
std::size_t unroll_and_remap(const Soup& soup) {
  using Vertex = std::array<float, 8>;
  const Channel& normals = *soup.attributes.find(channel::normal);
  const Channel& uvs = *soup.attributes.find(channel::uv);
  std::vector<Vertex> corners(soup.faces.corner_count());
  for (Index c = 0; c < count(corners); ++c) {
    std::copy_n(soup.corner_position(c).data(), 3, corners[c].begin());
    std::copy_n(normals.at(c).data(), 3, &corners[c][3]);
    std::copy_n(uvs.at(c).data(), 2, &corners[c][6]);
  }
  std::vector<Index> remap(corners.size());
  std::vector<Vertex> vertices(meshopt_generateVertexRemap(
      remap.data(), nullptr, corners.size(), corners.data(), corners.size(), sizeof(Vertex)));
  std::vector<Index> indices(corners.size());
  meshopt_remapVertexBuffer(vertices.data(), corners.data(), corners.size(), sizeof(Vertex),
                            remap.data());
  meshopt_remapIndexBuffer(indices.data(), nullptr, indices.size(), remap.data());
  return vertices.size();
}

void race_flattening(const Track& track, const Soup& soup) {
  std::size_t ours = 0;
  std::size_t theirs = 0;
  track.race("flatten, with seams and creases",
             Track::call([&] { ours = flatten(soup, {.order = Order::given}).vertex_count(); }),
             "unroll, meshopt_generateVertexRemap",
             Track::call([&] { theirs = unroll_and_remap(soup); }));
  if (ours > 0) fmt::print("  vertices: hem {}, meshoptimizer {}\n", ours, theirs);
}

void race_repacking(const Track& track, const Soup& soup) {
  const std::string in = track.file("seamed.glb");
  const std::string out = track.file("out.glb");
  const std::string hem = Track::sibling("hem");
  Model model = make_model(soup);  // with a texture, or gltfpack would drop the UVs
  model.materials = {{.textures = {{.bytes = std::make_shared<std::string>(
                                        encode_png({1, 1, {{9, 9, 9, 255}}}))}}}};
  model.parts[0].soup.attributes.set(
      make_channel(channel::material, Domain::face, 1, std::vector<double>(soup.faces.size())));
  save_model(std::move(model), in, {.flatten = {.order = Order::given}});
  track.race("export, GLB to GLB", track.process({hem, "export", in, "-o", out}), "gltfpack -noq",
             track.process({"gltfpack", "-noq", "-i", in, "-o", out}));
  track.race("export, GLB to GLB, compressed",
             track.process({hem, "export", in, "-o", out, "--compress"}),
             "gltfpack -c -vp 16 -vt 16",
             track.process({"gltfpack", "-c", "-vp", "16", "-vt", "16", "-i", in, "-o", out}));
}

}  // namespace

void race_buffers(const Track& track, const Soup& soup) {
  race_export(track, soup);
  if (!track.wants("flatten, with seams and creases") &&
      !track.wants("export, GLB to GLB, compressed"))
    return;
  const Soup seamed = with_seams(soup);
  race_flattening(track, seamed);
  race_repacking(track, seamed);
}

}  // namespace hem::bench
