#pragma once

#include "hem/core/geometry/predicates.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// A loop of border that passes no place twice, in the order in which a patch runs along it.
struct Rim {
  std::vector<Index> sides;  ///< side i ends at point i, and starts at the next
  std::vector<Vec3> points;
  Vec3 area;  ///< the area vector of any patch
  Vec3 centre;
  double radius = 0;
  double warp = 0;  ///< how far it strays from its plane

  /// One that belongs to no soup, and so has no sides.
  static Rim through(std::vector<Vec3> points);

  bool is_flat(double noise) const { return warp <= std::max(noise, 2e-3 * radius); }

  /// The points that lie in one plane, if over three quarters of them do.
  std::vector<Index> level_points(double noise) const;

  /// The view in which it is largest, and counter-clockwise.
  View view() const { return View::facing(area); }
};

/// The rims of some border loops. A loop that touches itself has several, and a slit has none.
/// Loops that run side by side and touch have one for each gap between them.
std::vector<Rim> find_rims(const Soup& soup, const Lists& borders);

/// For each rim, the smallest one that runs around it in about the same plane, or `none`.
std::vector<Index> find_surrounding_rims(std::span<const Rim> rims, double gap);

}  // namespace hem
