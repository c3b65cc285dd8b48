#pragma once

#include "hem/core/io/format.h"
#include "hem/core/solid/solid.h"
#include "hem/core/soup/model.h"

namespace hem {

struct RepairOptions {
  Goal goal = Goal::surface;
  SurfaceOptions surface{};           ///< a solid needs all of the steps
  std::optional<double> thickness{};  ///< of a solid's sheets, in the model's units
  /// Remove needles and caps too, within this length; 0 for `improve`'s default.
  std::optional<double> improve{};
  bool merge_parts = false;  ///< they are merged anyway for a format that holds only one
  Progress progress{};       ///< if it says to stop, the best result so far is judged
};

struct RepairReport {
  Defects mended;               ///< in the input's indices, after any merging of parts
  Defects mended_after_saving;  ///< what rounding or the format would have broken
  Defects remaining;            ///< in the file as it will be read again
  Census before;
  Census after;
  SolidChanges changes;
  Index improvements = 0;  ///< collapses and flips
  bool was_stopped = false;

  bool ok() const { return remaining.empty(); }
};

/// Repairs a model for saving in `format`, and judges it as it will be when read again.
RepairReport repair(Model& model, Format format, const RepairOptions& options = {});

}  // namespace hem
