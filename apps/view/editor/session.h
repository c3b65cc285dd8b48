#pragma once

#include <deque>

#include "hem/apps/view/editor/inspect.h"
#include "hem/apps/view/editor/worker.h"
#include "hem/apps/view/editor/workspace.h"

namespace hem::view {

/// What the panels show of a workspace, so that they need not read it while it is being changed.
struct Summary {
  Path file;
  bool is_modified = false;
  std::vector<std::string> history;
  Index steps_done = 0;
  std::vector<std::string> part_names, material_names;
  std::optional<Index> part;
  edit::Element mode = edit::Element::vertex;
  std::string selected;
  std::vector<Fact> facts;
};

/// Marks by part.
using PartMarks = std::map<Index, RenderBuffers>;

/// Works on a workspace off the UI thread, one job after another.
class Session {
 public:
  /// A job may put another workspace in place.
  using Job = std::function<Status(std::unique_ptr<Workspace>&, const Progress&)>;

  /// What a job has led to.
  struct Outcome {
    Status status;
    bool is_new = false;  ///< another file is open
    std::vector<Index> changed_parts{};
    Summary summary{};
    PartMarks selection{}, arrows{};
  };

  Session() : workspace_(std::make_unique<Workspace>(Path(), Settings())) {}

  void queue(Job job) { jobs_.push_back(std::move(job)); }
  /// Starts the next job if none is running, and returns the outcome of one that ends in time.
  std::optional<Outcome> advance(std::chrono::milliseconds patience);
  bool is_busy() const { return worker_.is_busy() || !jobs_.empty(); }
  /// Stops the running job at its next chance, and drops those that wait.
  void cancel();
  std::pair<std::string, double> stage() const { return worker_.stage(); }

  /// Null while a job has it.
  Workspace* workspace() { return worker_.is_busy() ? nullptr : workspace_.get(); }
  /// Stops all work and hands the workspace over, which ends the session.
  std::unique_ptr<Workspace> release();

 private:
  Outcome run(const Job& job, const Progress& progress);

  std::unique_ptr<Workspace> workspace_;
  std::deque<Job> jobs_;
  Worker<Outcome> worker_;
};

}  // namespace hem::view
