#include "hem/apps/bench/survey.h"

#include <fmt/format.h>

#include <numbers>

#include "hem/apps/bench/inputs.h"
#include "hem/apps/cli/console.h"
#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/render/export/save.h"

namespace hem::bench {
namespace {

constexpr int most_seconds = 20;

/// Vertices 0 to `size - 1` on a wavy circle at a height.
void add_ring(Soup& soup, Index size, double height) {
  for (Index i = 0; i < size; ++i) {
    const double angle = 2 * std::numbers::pi * i / size;
    soup.positions.emplace_back((10 + std::sin(7 * angle)) *
                                    Vec3(std::cos(angle), std::sin(angle), 0) +
                                Vec3(0, 0, height));
  }
}

/// A long tube between two cones, whose tips have a quarter of all triangles each.
Soup spindle(Index triangles, double length) {
  const Index size = triangles / (length > 0 ? 4 : 2);
  Soup soup;
  add_ring(soup, size, 0);
  if (length > 0) add_ring(soup, size, length);
  const Index top = soup.vertex_count() - size;
  const Index tip = soup.vertex_count();
  soup.positions.insert(soup.positions.end(), {{0, 0, -5}, {0, 0, length + 5}});
  for (Index i = 0, before = size - 1; i < size; before = i++) {
    soup.faces.push_back(std::array{tip, i, before});
    soup.faces.push_back(std::array{tip + 1, top + before, top + i});
    if (length > 0)
      soup.faces.push_back(std::array{before, i, top + i}),
          soup.faces.push_back(std::array{before, top + i, top + before});
  }
  return soup;
}

Soup one_polygon(Index corners) {
  Soup soup;
  add_ring(soup, corners, 0);
  soup.faces.push_back(tabulate<Index>(corners, std::identity{}));
  return soup;
}

Soup tetrahedra(Index triangles) {
  Soup soup;
  for (Index i = 0; i < triangles / 4; ++i) {
    const Vec3 at = 2 * Eigen::Vector<Index, 3>(i % 50, i / 50 % 50, i / 2500).cast<double>();
    soup.positions.insert(soup.positions.end(),
                          {at, at + Vec3::UnitX(), at + Vec3::UnitY(), at + Vec3::UnitZ()});
    for (const auto [a, b, c] : {Triangle{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}})
      soup.faces.push_back(std::array{4 * i + a, 4 * i + b, 4 * i + c});
  }
  return soup;
}

/// A flat wall of separate bricks, each row shifted by `shift` of a brick against the last.
Soup wall(Index triangles, double shift) {
  const auto side = static_cast<Index>(std::sqrt(triangles / 2));
  Soup soup;
  for (Index i = 0; i < side * side; ++i) {
    const Index row = i / side;
    const Vec3 at(i % side + shift * (row % 2), row, 0);
    soup.positions.insert(soup.positions.end(),
                          {at, at + Vec3::UnitX(), at + Vec3(1, 1, 0), at + Vec3::UnitY()});
    for (const Index k : {1U, 2U})
      soup.faces.push_back(std::array{4 * i, 4 * i + k, 4 * i + k + 1});
  }
  return soup;
}

std::vector<std::pair<std::string, Model>> hard_kinds(const Soup& ordinary) {
  const Index size = ordinary.faces.size();
  Soup outlier = ordinary;
  outlier.positions[0].x() = 1e6;
  Model painted = make_model(ordinary);
  for (int i = 0; i < 1000; ++i)
    painted.materials.push_back({.name = std::to_string(i), .color = Vec3(i / 1e3, 0, 0)});
  painted.parts[0].soup.attributes.set(
      make_channel(channel::material, Domain::face, 1,
                   tabulate<double>(size, [&](Index f) { return std::floor(1e3 * f / size); })));
  const Soup loose{.positions = gather(ordinary.positions, ordinary.faces.vertices()),
                   .faces = Faces::from_triangles(tabulate<Index>(3 * size, std::identity{}))};
  return {{"shuffled", make_model(shuffled(ordinary))},
          {"unwelded", make_model(loose)},
          {"slivers", make_model(spindle(size, 100))},
          {"valence", make_model(spindle(size, 0))},
          {"polygon", make_model(one_polygon(size))},
          {"shells", make_model(tetrahedra(size))},
          {"materials", painted},
          {"T-joints", make_model(wall(size, 0.5))},
          {"outlier", make_model(outlier)},
          {"plane", make_model(wall(size, 0))}};
}

}  // namespace

void survey(const Track& track, Index triangles, bool has_hard_kinds) {
  const Soup ordinary = scanned_torus(triangles);
  std::vector<std::string> kinds;
  save_model(make_model(ordinary), track.file("ordinary.obj"));
  for (auto& [kind, model] :
       has_hard_kinds ? hard_kinds(ordinary) : decltype(hard_kinds(ordinary))())
    save_model(std::move(model), track.file(kinds.emplace_back(kind) + ".obj"));
  fmt::print("{:<44}{:>8}{:>7}{:>10}\n", "command", "seconds", "MB", fmt::join(kinds, ""));

  // IN is the input, and a word with a dot in front is a file of that format.
  for (const std::string_view line : {"check IN",
                                      "check IN --solid",
                                      "repair IN -o .obj",
                                      "repair IN -o .stl",
                                      "convert IN -o .ply",
                                      "convert IN -o .off",
                                      "convert IN -o .stl",
                                      "convert IN -o .3mf",
                                      "export IN -o .glb",
                                      "export IN -o .bin --topology strips",
                                      "export IN -o .glb --attributes tangent",
                                      "export IN -o .json",
                                      "check .ply",
                                      "check .off",
                                      "check .stl --surface",
                                      "check .3mf --surface",
                                      "check .glb",
                                      "simplify IN -o .ply --ratio 0.1",
                                      "subdivide IN -o .ply",
                                      "remesh IN -o .ply",
                                      "smooth IN -o .ply",
                                      "compare IN IN"}) {
    if (!track.wants(line)) continue;
    const auto time = [&](const std::string& kind) {
      std::vector<std::string> words{
          "timeout", std::to_string(most_seconds * std::max<Index>(1, triangles / 500'000)),
          Track::sibling("hem")};
      for (const auto piece : std::views::split(line, ' ')) {
        const std::string word(piece.begin(), piece.end());
        const Path file = track.file(word == "IN"           ? kind + ".obj"
                                     : words.back() == "-o" ? "out" + word
                                                            : "copy" + word);
        if (word.starts_with('.') && words.back() != "-o")
          track.process(
              {Track::sibling("hem"), "convert", track.file(kind + ".obj"), "-o", file})();
        words.push_back(word == "IN" || word.starts_with('.') ? file.string() : word);
      }
      return track.process(words, cli::exit_defects)();
    };
    const Timing usual = time("ordinary");
    fmt::print("{:<44}{:>8.3f}{:>7.0f}", line, usual.seconds, usual.bytes / 1e6);
    for (const std::string& kind : kinds) try {
        fmt::print("{:>10.1f}", time(kind).seconds / usual.seconds);
      } catch (const Error&) {
        fmt::print("{:>10}", "failed");
      }
    fmt::print("\n");
    std::fflush(stdout);
  }
}

}  // namespace hem::bench
