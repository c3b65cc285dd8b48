#pragma once

#include <optional>
#include <vector>

#include "hem/core/repair/surface.h"
#include "hem/core/soup/model.h"

namespace hem {

struct CheckOptions {
  Goal goal = Goal::surface;
  std::optional<double> tolerance{};  ///< the widest crack, in the model's units
  std::vector<DefectKind> ignored{};  ///< found, but no reason to fail
  bool strict = false;                ///< notes fail too
};

enum class Severity : std::uint8_t { error, note, ignored };

std::string_view name(Severity severity);

struct CheckReport {
  CheckOptions options;
  Defects defects;  ///< `missing_resource` has one for each of `Model::missing`, in order
  Census census{.volume = 0};
  Index open_borders = 0;  ///< loops that are neither cracks nor T-junctions
  Box bounds;

  Severity severity(DefectKind kind) const;

  /// Whether there is no error.
  bool ok() const;
};

/// Finds and locates the defects of each part, in its own space. A support is only held to a
/// surface.
///
/// It repairs a copy and reports what that took, so each defect shows under its real cause, even
/// one that another hides, and a model passes exactly if repair would leave it alone.
CheckReport check(const Model& model, const CheckOptions& options = {});

}  // namespace hem
