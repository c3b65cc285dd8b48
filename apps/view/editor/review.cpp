#include "hem/apps/view/editor/review.h"

#include "hem/core/io/read.h"
#include "hem/render/buffers/overlays.h"

namespace hem::view {
namespace {

/// Everything is infinitely far from a file that is gone.
Soup faces_in(const Path& file, const Frame& frame) try {
  return placed_faces(read_model(file), frame);
} catch (const Error&) {
  return {};
}

}  // namespace

void Review::reset(Index parts, Path reference) {
  reference_ = std::move(reference);
  surface_ = std::make_shared<std::optional<Surface>>();
  parts_.assign(parts, {});
  entries_.clear();
  stale_.clear();
  outdate_all();
}

void Review::outdate_all() {
  for (Index part = 0; part < count(parts_); ++part) outdate(part);
}

void Review::start(const Workspace& workspace, Goal goal, const Insights& insights,
                   const FlattenOptions& options) {
  if (stale_.empty() || worker_.is_busy()) return;
  const edit::Document& document = workspace.document;
  const auto snapshots = std::make_shared<std::vector<std::pair<Index, edit::Snapshot>>>();
  for (const Index part : std::exchange(stale_, {}))
    snapshots->emplace_back(part, edit::Snapshot(document.body(part)));
  std::vector<Goal> goals;
  for (const hem::Part& part : document.outline().parts)
    goals.push_back(part.is_support ? Goal::surface : goal);
  worker_.start([=, placements = workspace.placements, surface = surface_, file = reference_,
                 frame = document.outline().frame](const Progress& progress) {
    if (insights.distance && !*surface) surface->emplace(faces_in(file, frame));
    std::map<Index, Part> done;
    for (const auto& [part, snapshot] : *snapshots) {
      if (!progress("checking", 0)) break;
      const Soup& soup = snapshot.model.parts[0].soup;
      Defects found = check(snapshot.model, {.goal = goals[part]}).defects;
      auto marks = defect_marks(snapshot.model, found);
      done[part] = {snapshot.renumbered(std::move(found)), std::move(marks[0]),
                    insight_marks(soup, insights, options,
                                  {*surface ? &**surface : nullptr, placements[part]}),
                    soup.vertex_count(), soup.faces.size()};
    }
    return done;
  });
}

bool Review::collect(std::chrono::milliseconds patience) {
  std::optional<std::map<Index, Part>> done = worker_.take(patience);
  if (!done) return false;
  for (auto& [part, result] : *done)
    if (part < count(parts_) && !stale_.contains(part)) parts_[part] = std::move(result);
  entries_.clear();
  for (const DefectKind kind : defect_kinds)
    for (Index part = 0; part < count(parts_); ++part)
      for (Index number = 0; number < parts_[part].defects[kind].size(); ++number)
        entries_.push_back({kind, part, number});
  return true;
}

std::span<const Review::Entry> Review::entries(DefectKind kind) const {
  return std::ranges::equal_range(entries_, kind, {}, &Entry::kind);
}

}  // namespace hem::view
