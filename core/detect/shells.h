#pragma once

#include <vector>

#include "hem/core/detect/stitching.h"

namespace hem {

/// Which way the shells of a stitching should face.
struct Facing {
  /// All faces that are to be reversed.
  std::vector<Index> reversed;

  /// The shells that are to be reversed as a whole.
  std::vector<Index> inside_out_shells;

  /// The faces to be reversed in all other shells.
  std::vector<Index> flipped_faces;

  /// How many closed shells rightly face inward.
  Index cavities = 0;
};

/// An open shell follows the larger share of its area. A closed one faces outward, unless it faces
/// inward inside the others, as a cavity does.
Facing find_facing(const Survey& survey, const Stitching& stitching);

}  // namespace hem
