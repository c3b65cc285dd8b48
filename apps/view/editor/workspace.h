#pragma once

#include "hem/apps/view/editor/settings.h"
#include "hem/core/script/document.h"
#include "hem/render/buffers/live_buffers.h"

namespace hem::view {

/// A line for the status bar.
struct Status {
  enum class Tone : std::uint8_t { plain, warning, refusal };
  std::string text{};
  Tone tone = Tone::plain;
};

/// Where each part stands, at its first instance.
std::vector<Transform> first_placements(const Model& model);

/// An open file: its document, and the buffers that show it.
class Workspace {
 public:
  /// An empty path gives an empty workspace.
  Workspace(const Path& path, const Settings& settings, const Progress& progress = {});

  /// Runs commands in turn, up to the first that throws.
  Status run(std::span<const std::string> lines, const Progress& progress);
  /// Undoes or redoes until so many steps are in force.
  void go_to(Index steps, const Progress& progress);
  /// Runs a command in place of all that has followed so many steps.
  Status run_after(Index steps, const std::string& line, const Progress& progress);
  /// Brings `buffers` and `scene` up to date, and returns the parts that have changed.
  std::vector<Index> catch_up();

  /// Writes the model. Unless that is an export, the file becomes the workspace's own.
  Status save(const Path& path);
  Status save_script(const Path& path) const;
  /// For when the editor cannot go on: frees the buffers, and saves to a new file beside its own.
  Path rescue();
  bool is_modified() const { return document.version() != saved_version_; }
  /// Whether saving in place would lose something that hem could not read.
  bool may_overwrite() const {
    return !file.empty() && (file != source_ || document.outline().dropped.empty());
  }

  Path file;
  Box scene;
  edit::Document document;
  std::vector<Transform> placements;  ///< see `first_placements`
  std::vector<LiveBuffers> buffers;   ///< of each part

 private:
  Model read(const Settings& settings, const Progress& progress);

  Path source_;
  FlattenOptions flatten_;
  Index saved_version_ = 0;
};

}  // namespace hem::view
