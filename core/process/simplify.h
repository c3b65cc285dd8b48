#pragma once

#include "hem/core/repair/surface.h"

namespace hem {

/// It stops at the first of the limits that are given.
struct SimplifyOptions {
  std::optional<double> ratio{};  ///< the share of the triangles that is to be left
  std::optional<Index> faces{};   ///< or their number
  std::optional<double>
      error{};  ///< the furthest that the two surfaces may be apart, as `compare` measures it
  bool locks_borders = false;
  bool drops_small_parts = false;  ///< shells go when they are smaller than the error
  bool keeps_solid = false;        ///< make no self-intersections
  Progress progress{};
};

struct SimplifyReport {
  enum class Stop : std::uint8_t {
    target,
    error,
    no_collapse,  ///< any other would change the topology, leave a border or seam, or make a defect
  };

  Defects mended;                           ///< to make the input a manifold
  Index before = 0, after = 0, target = 0;  ///< triangles
  Index shells_dropped = 0;
  Stop stop = Stop::target;
};

/// Why it stopped, for a person.
std::string_view describe(SimplifyReport::Stop stop);

/// Repairs the surface of each part and collapses edges, cheapest first over the whole model.
///
/// The topology stays, and no face folds over. Borders, seams and the boundaries of materials keep
/// their course, and are simplified along it. Vertices keep their attributes, and flat shading
/// stays flat. A model that meets the target already keeps its polygons. The result does not depend
/// on the number of threads.
SimplifyReport simplify(Model& model, const SimplifyOptions& options);
SimplifyReport simplify(Soup& soup, const SimplifyOptions& options);

}  // namespace hem
