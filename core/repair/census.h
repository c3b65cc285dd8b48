#pragma once

#include <functional>
#include "hem/core/soup/model.h"

namespace hem {

/// What a soup is like, apart from its defects.
struct Census {
  Index vertices = 0;
  Index faces = 0;
  Index shells = 0;
  Index cavities = 0;
  double area = 0;
  std::optional<double> volume{};  ///< only if each edge is walked as often one way as the other
};

/// The figures of a model from those of its parts. Counts take each part once; area and volume are
/// those of the bodies as they are placed. Supports have no volume.
Census total_census(const Model& model, const std::function<Census(Index)>& of_part);

}  // namespace hem
