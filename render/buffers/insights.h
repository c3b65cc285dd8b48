#pragma once

// Overlays that show how a soup is made.

#include "hem/core/process/compare.h"
#include "hem/render/buffers/flatten.h"

namespace hem {

/// Which of them are wanted.
struct Insights {
  bool borders = false;  ///< green lines
  bool normals = false;  ///< a blue stroke at each vertex of the GPU buffer
  bool seams = false;    ///< red lines where UVs jump
  bool quality = false;  ///< triangles from green (equilateral) to red (a sliver)
  bool splits = false;  ///< points where the GPU buffer has two vertices (yellow) or more (magenta)

  bool distance = false;  ///< from the reference, in the colours of `distance_legend`

  bool operator==(const Insights&) const = default;
};

inline constexpr std::string_view distance_legend =
    "blue: 0.01% of the diagonal or less, green: 0.1%, red: 1% or more";

/// Another model, and where the soup stands in its space.
struct Reference {
  const Surface* surface = nullptr;
  Transform placement = Transform::Identity();
};

RenderBuffers insight_marks(const Soup& soup, const Insights& wanted, const FlattenOptions& options,
                            const Reference& reference = {});

}  // namespace hem
