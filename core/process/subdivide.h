#pragma once

#include "hem/core/repair/surface.h"

namespace hem {

enum class Scheme : std::uint8_t {
  catmull_clark,  ///< any polygons become quads (Catmull and Clark 1978)
  loop,           ///< triangles, into which polygons are cut first (Loop 1987)
  linear,         ///< the shape stays
};

struct SubdivideOptions {
  int levels = 1;
  std::optional<Scheme> scheme{};  ///< by default Loop for a part of triangles, else Catmull-Clark
  double crease_degrees = 180;     ///< edges that are sharper stay sharp
  /// So do the edges between these vertices, for a soup that needs no repair.
  std::vector<std::array<Index, 2>> creases{};
  Progress progress{};
};

/// Repairs the surface of each part and subdivides it. Returns what was mended.
///
/// Borders and creases become curves, and their corners stay (Hoppe et al. 1994). Attributes follow
/// the same rules, except that seams keep their place. Normals are made anew, unless the scheme is
/// linear. Throws Error before it starts if the result would not fit in memory.
Defects subdivide(Model& model, const SubdivideOptions& options = {});
Defects subdivide(Soup& soup, const SubdivideOptions& options = {});

}  // namespace hem
