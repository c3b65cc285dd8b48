#include "hem/apps/bench/editing.h"

#include <fmt/format.h>

#include <random>

#include "hem/apps/bench/inputs.h"
#include "hem/core/script/run.h"
#include "hem/core/soup/pick.h"
#include "hem/render/buffers/live_buffers.h"

namespace hem::bench {
namespace {

constexpr int edits_in_a_run = 1000;

/// What the editor holds for a model, and does for each click.
class Sitting {
 public:
  explicit Sitting(const Soup& soup) : document_(make_model(soup)), buffers_(soup, {}) {}

  /// Edits at random places, so that a large mesh gets no help from the cache.
  void run() {
    for (int i = 0; i < edits_in_a_run; ++i) {
      const Soup& soup = document_.body(0).arrays();
      const Index aim = random_() % soup.faces.size();
      const Vec3 normal = soup.area_vector(aim).normalized();
      const Index face =
          pick(soup, document_.tree(0), {soup.centre(aim) + 30 * normal, -normal}).value().face;
      perform(fmt::format("select face {}", face));
      perform(std::array{"extrude 0.01", "poke", "split", "move 0 0 0.001"}[i % 4]);
      perform("undo");
    }
  }

 private:
  void perform(std::string_view line) {
    edit::run_command(document_, line);
    for (const auto& [part, change] : document_.take_changes())
      buffers_.update(document_.body(part).mesh(), change.touched);
    buffers_.take_stale();
  }

  edit::Document document_;
  LiveBuffers buffers_;
  std::mt19937 random_{1};
};

}  // namespace

void race_editing(const Track& track, Index triangles) {
  const std::string work = fmt::format("{} x pick, edit, update, undo", edits_in_a_run);
  if (!track.wants(work)) return;
  const Soup soup = scanned_torus(triangles);
  Sitting large(soup);
  Sitting small(scanned_torus(10'000));
  const Runner editing = Track::call([&] { large.run(); });
  track.race(work, editing, "the same on 10,000 triangles", Track::call([&] { small.run(); }));
  const Runner flattening = Track::call([&] { flatten(soup); });
  track.race(work, editing, "flattening once, times as many",
             [&] { return Timing{edits_in_a_run * flattening().seconds}; });
}

}  // namespace hem::bench
