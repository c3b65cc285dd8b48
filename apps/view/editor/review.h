#pragma once

#include <set>

#include "hem/apps/view/editor/worker.h"
#include "hem/apps/view/editor/workspace.h"
#include "hem/render/buffers/insights.h"

namespace hem::view {

/// Keeps the defects and overlays of a document up to date, in the background, part by part.
class Review {
 public:
  struct Part {
    Defects defects;
    RenderBuffers defect_marks, insight_marks;
    Index vertices = 0, faces = 0;
  };
  /// One defect: its part, and its place among that part's of the same kind.
  struct Entry {
    DefectKind kind;
    Index part, number;
    auto operator<=>(const Entry&) const = default;
  };

  /// Starts over for a document of this many parts. Distances are measured from `reference`.
  void reset(Index parts, Path reference);
  void outdate(Index part) { stale_.insert(part); }
  void outdate_all();
  bool is_current() const { return stale_.empty() && !worker_.is_busy(); }

  /// Copies the outdated parts and starts on them, unless it is at work already.
  void start(const Workspace& workspace, Goal goal, const Insights& insights,
             const FlattenOptions& options);
  /// Takes in finished work, and says whether there was any.
  bool collect(std::chrono::milliseconds patience);

  const std::vector<Part>& parts() const { return parts_; }
  /// All defects, ascending, so errors come before notes.
  const std::vector<Entry>& entries() const { return entries_; }
  std::span<const Entry> entries(DefectKind kind) const;
  Defect operator[](const Entry& entry) const {
    return parts_[entry.part].defects[entry.kind][entry.number];
  }

 private:
  std::vector<Part> parts_;
  std::vector<Entry> entries_;
  std::set<Index> stale_;
  Path reference_;
  std::shared_ptr<std::optional<Surface>> surface_;  // its faces, once the worker has needed them
  Worker<std::map<Index, Part>> worker_;
};

}  // namespace hem::view
