#pragma once

#include "hem/core/repair/surface.h"

namespace hem {

struct RemeshOptions {
  /// By default what gives as many triangles as there are, or 2% of the diagonal if that is less.
  std::optional<double> edge_length{};
  int iterations = 5;
  double crease_degrees = 40;  ///< edges that are sharper keep their course
  Progress progress{};
};

struct RemeshReport {
  Defects mended;  ///< to make the input a manifold
  double edge_length = 0;
};

/// Repairs the surface of each part, and covers it with triangles that are nearly equilateral and
/// of one size (Botsch and Kobbelt 2004, "A Remeshing Approach to Multiresolution Modeling").
///
/// All vertices lie on the old surface and take its attributes. The topology stays, and so do
/// creases, borders, seams and the boundaries of materials. Throws Error before it starts if the
/// result would not fit in memory.
RemeshReport remesh(Model& model, const RemeshOptions& options = {});
RemeshReport remesh(Soup& soup, const RemeshOptions& options = {});

}  // namespace hem
