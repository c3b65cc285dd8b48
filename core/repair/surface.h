#pragma once

#include <optional>

#include "hem/core/base/progress.h"
#include "hem/core/detect/defect.h"
#include "hem/core/repair/census.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// The steps of surface repair, each named for what it mends.
struct Steps {
  bool non_finite = true;    ///< takes NaN and infinite vertices out
  bool degenerate = true;    ///< removes faces without area, keeping the surface closed
  bool duplicates = true;    ///< removes repeated faces
  bool cracks = true;        ///< welds borders that meet or nearly meet
  bool t_junctions = true;   ///< splits sides at the vertices that lie in them
  bool non_manifold = true;  ///< cuts crowded edges, bow-ties and one-sided surfaces apart
  bool orientation = true;   ///< winds shells consistently, and closed ones outward

  bool operator==(const Steps&) const = default;
};

struct SurfaceOptions {
  Steps steps{};
  std::optional<double> tolerance{};  ///< the widest crack, in the soup's units
  std::optional<Index> fill_holes{};  ///< fill those of at most this many edges; `none` for all
  Progress progress{};  ///< if it says to stop, Cancelled is thrown with the soup half mended
};

struct SurfaceReport {
  Defects mended;   ///< in the indices that the soup had before
  Origins origins;  ///< of the vertices and faces that it has now
  Census before;
  Census after;
  Lists borders;        ///< the loops that stay open, as sides of the repaired soup
  bool settled = true;  ///< false if mending kept bringing up new defects
};

/// Makes a soup an oriented manifold without cracks, T-junctions, degenerate or duplicate faces.
///
/// Sound faces keep their order and values, and a sound soup is not changed at all. Holes stay, and
/// so do vertices that were unused before. The result does not depend on the number of threads.
SurfaceReport repair_surface(Soup& soup, const SurfaceOptions& options = {});

/// What `repair_surface` would report, with the notes among the defects. If the soup needs mending,
/// `mended` gets the result, with only what the detectors read; otherwise it stays empty, and so do
/// the report's origins.
SurfaceReport rehearse_surface_repair(const Soup& soup, const SurfaceOptions& options,
                                      std::optional<Soup>& mended);

/// Mends only the given defects, which `check` found in this soup, and returns whether that changed
/// anything. One that a more basic defect hides stays. Notes and self-intersections always stay.
bool mend(Soup& soup, DefectKind kind, std::span<const Defect> defects);

// Each step by itself.
SurfaceReport remove_non_finite_vertices(Soup& soup);
SurfaceReport remove_degenerate_faces(Soup& soup);
SurfaceReport remove_duplicate_faces(Soup& soup);
SurfaceReport close_cracks(Soup& soup, std::optional<double> tolerance = std::nullopt);
SurfaceReport split_t_junctions(Soup& soup, std::optional<double> tolerance = std::nullopt);
SurfaceReport cut_non_manifold(Soup& soup);
SurfaceReport orient_faces(Soup& soup);

}  // namespace hem
