#pragma once

#include "hem/core/holes/cover.h"

namespace hem {

/// The triangles that touch a rim from outside. Their vertices number the cover's rim points, and
/// then `points`.
struct Collar {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
};

/// Makes a cover continue the surface around it, at the density of its rim. It stays as it is if
/// that would make it cross itself or the collar, or balloon. `spacing` is the length of the edges
/// at each rim point.
void blend_in(Cover& cover, const Collar& collar, std::vector<double> spacing,
              const EdgeExists& edge_exists);

}  // namespace hem
