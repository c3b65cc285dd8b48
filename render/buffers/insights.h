#pragma once

// Overlays that show how a soup is made.

#include "hem/render/buffers/flatten.h"

namespace hem {

/// Which of them are wanted.
struct Insights {
  bool borders = false;  ///< green lines
  bool normals = false;  ///< a blue stroke at each vertex of the GPU buffer
  bool seams = false;    ///< red lines where UVs jump
  bool quality = false;  ///< triangles from green (equilateral) to red (a sliver)
  bool splits = false;  ///< points where the GPU buffer has two vertices (yellow) or more (magenta)

  bool operator==(const Insights&) const = default;
};

RenderBuffers insight_marks(const Soup& soup, const Insights& wanted,
                            const FlattenOptions& options);

}  // namespace hem
