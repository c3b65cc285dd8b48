// Times hem beside its peers, on inputs that it makes. See docs/performance.md.
#include <fmt/core.h>

#include "hem/apps/bench/buffers.h"
#include "hem/apps/bench/editing.h"
#include "hem/apps/bench/inputs.h"
#include "hem/apps/bench/openmesh_peer.h"
#include "hem/apps/bench/race.h"
#include "hem/apps/bench/resolution.h"
#include "hem/apps/bench/survey.h"
#include "hem/apps/cli/options.h"
#include "hem/core/detect/overlaps.h"
#include "hem/core/io/write.h"
#include "hem/core/mesh/mesh.h"
#include "hem/core/solid/solid.h"

namespace hem::bench {
namespace {

void race_reading(const Track& track, Index faces) {
  const auto expect_all = [faces](std::size_t read) {
    if (read != faces) throw Error(fmt::format("{} of {} faces were read", read, faces));
  };
  for (const auto& [label, name] :
       {std::pair("OBJ", "sound.obj"), {"binary STL", "sound.stl"}, {"binary PLY", "sound.ply"}}) {
    const Path file = track.file(name);
    track.race(fmt::format("{} to half-edge mesh", label), Track::call([&] {
                 expect_all(build(std::move(read_model(file).parts[0].soup)).face_count());
               }),
               "OpenMesh read_mesh", Track::call([&] { expect_all(openmesh_read(file)); }));
  }
}

void race_surface(const Track& track) {
  const std::string hem = Track::sibling("hem");
  const std::string sound = track.file("sound.stl");
  const std::string broken = track.file("damaged.stl");
  const std::string out = track.file("out.stl");
  track.race("check --surface, STL", track.process({hem, "check", sound, "--surface"}), "admesh -e",
             track.process({"admesh", "-e", sound}));
  track.race("repair --surface, sound STL",
             track.process({hem, "repair", sound, "-o", out, "--surface"}), "admesh",
             track.process({"admesh", "-b", out, sound}));
  // Holes that touch at a corner are cut apart, which STL cannot hold: hence the status.
  track.race("repair --surface, 1% damaged STL",
             track.process({hem, "repair", broken, "-o", out, "--surface"}, cli::exit_defects),
             "admesh", track.process({"admesh", "-b", out, broken}));
}

void race_solid(const Track& track, const Soup& soup) {
  const std::string cgal = Track::sibling("hem-bench-cgal");
  if (!std::filesystem::exists(cgal))
    return cli::warn("CGAL was not found, so solids are left out");
  const std::string sound = track.file("sound.stl");
  track.race("find self-intersections", Track::call([&] {
               if (!find_self_intersections(soup, {}, nullptr).empty()) throw Error("false alarm");
             }),
             "CGAL, parallel", track.self_timed({cgal, "intersections", sound}));
  track.race("repair --solid, sound STL",
             track.process({Track::sibling("hem"), "repair", sound, "-o", track.file("out.stl")}),
             "CGAL read, repair, orient, build, test", track.self_timed({cgal, "repair", sound}));

  const std::string work = "unite two shells";
  if (!track.wants(work)) return;
  Model pair;
  for (const auto& [name, centre] : {std::pair("a.ply", Vec3(0, 0, 0)), {"b.ply", {7, 1.3, 2.1}}}) {
    Soup half = scanned_torus(soup.faces.size() / 2, centre);
    round_positions(half, Vec3::Zero());
    write_model(make_model(half), track.file(name));
    pair.add(std::move(half));
  }
  merge_parts(pair);
  track.race(work, Track::call([&] {
               Soup both = pair.parts[0].soup;
               if (repair_solid(both, {.precision = {true}}).after.shells != 1)
                 throw Error("no union");
             }),
             "CGAL corefine_and_compute_union",
             track.self_timed({cgal, "union", track.file("a.ply"), track.file("b.ply")}));
}

int run(int argc, char** argv) {
  CLI::App app("Times hem beside its peers, and prints the ratios.", "hem-bench");
  Index triangles = 1'200'000;
  int runs = 5;
  std::string only;
  std::string keep;
  bool shuffles = false;
  std::vector<Index> sizes;
  std::vector<std::string> hard;
  app.add_option("--triangles", triangles, "The size of the inputs")
      ->capture_default_str()
      ->check(CLI::Range(100, 100'000'000));
  app.add_option("--runs", runs, "The median of this many runs counts")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  app.add_option("--only", only,
                 "Only the rows that match this regular expression; in a survey, 'WORK KIND'");
  app.add_option("--keep", keep, "Copy the inputs to this folder")->check(CLI::ExistingDirectory);
  app.add_flag("--shuffled", shuffles, "Put vertices and faces in random order");
  app.add_option("--survey", sizes, "Time all that hem does, without peers, at these sizes")
      ->delimiter(',')
      ->check(CLI::Range(100, 100'000'000));
  std::vector<Kind> kinds = hard_kinds();
  std::vector<std::string> names{"all"};
  for (const Kind& kind : kinds) names.emplace_back(kind.name);
  app.add_option("--hard", hard, "Survey these hard kinds of input too, or all")
      ->expected(0, -1)
      ->default_str("all")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
  if (const std::optional<int> status = cli::parse(app, argc, argv)) return *status;
  if (!sizes.empty() || !hard.empty()) {
    if (sizes.empty()) sizes = {triangles};
    std::erase_if(kinds, [&](const Kind& kind) {
      return !std::ranges::contains(hard, kind.name) && !std::ranges::contains(hard, "all");
    });
    survey(Track(triangles, 1, only), sizes, kinds);
    return cli::exit_ok;
  }

  const Soup soup = shuffles ? shuffled(scanned_torus(triangles)) : scanned_torus(triangles);
  fmt::print("{} triangles, median of {} runs\n", soup.faces.size(), runs);
  const Track track(soup.faces.size(), runs, only);
  Track::print_heading();
  Soup narrow = soup;
  for (Vec3& position : narrow.positions) position = rounded_to_float(position);
  write_model(make_model(soup), track.file("sound.obj"));
  write_model(make_model(narrow), track.file("sound.ply"));
  write_model(make_model(narrow), track.file("sound.stl"));
  write_model(make_model(damaged(narrow, 0.01)), track.file("damaged.stl"));
  if (!keep.empty())
    std::filesystem::copy(track.file(""), keep,
                          std::filesystem::copy_options::overwrite_existing |
                              std::filesystem::copy_options::recursive);

  race_reading(track, soup.faces.size());
  race_surface(track);
  race_buffers(track, soup);
  race_solid(track, narrow);
  race_editing(track, triangles);
  race_resolution(track, soup);
  return cli::exit_ok;
}

}  // namespace
}  // namespace hem::bench

int main(int argc, char** argv) {
  return hem::cli::run_program([&] { return hem::bench::run(argc, argv); });
}
