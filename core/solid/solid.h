#pragma once

#include "hem/core/base/progress.h"
#include "hem/core/repair/surface.h"
#include "hem/core/solid/skin.h"

namespace hem {

struct SolidOptions {
  std::optional<double> tolerance{};  ///< the widest crack, in the soup's units
  std::optional<double> thickness{};  ///< for sheets; by default 0.05% of the soup's diagonal
  Precision precision{};              ///< of the file that the solid must survive in
  Progress progress{};
};

/// What was done beyond mending defects.
struct SolidChanges {
  Index sheets_thickened = 0;
  double thickness = 0;
  Index shells_rebuilt = 0;  ///< by the last resort
  double moved = 0;          ///< a bound on how far rounding and mending it took any surface

  void operator+=(const SolidChanges& other);
};

struct SolidReport {
  Defects mended;   ///< in the indices that the soup had before
  Origins origins;  ///< of the vertices and faces that it has now
  Census before;
  Census after;
  SolidChanges changes;
  bool was_uncrossed = false;  ///< the result is the very faces in which a search found no crossing
  bool is_finished = false;    ///< false if `progress` said to stop
};

/// Makes a soup the boundary of a solid: closed, manifold and free of self-intersections, exactly,
/// at the given precision and with vertices in one place taken as one. docs/solids.md has the
/// steps.
///
/// A sound solid is only triangulated and rounded. If `progress` says to stop, the soup is left as
/// the last finished step made it.
SolidReport repair_solid(Soup& soup, const SolidOptions& options = {});

}  // namespace hem
