#pragma once

// Buffers to draw over a model. They have positions and colours only.

#include <vector>

#include "hem/core/check/check.h"
#include "hem/render/buffers/marks.h"

namespace hem {

/// A line for each edge of the polygons, without the diagonals that they are drawn with.
RenderBuffers wireframe(const Soup& soup);

struct Highlight {
  std::string_view name;  ///< of the colour, for a legend
  Eigen::Vector3f color;  ///< linear RGB
};

Highlight highlight_of(DefectKind kind);

/// Marks one defect, in the current colour.
void mark_defect(Marks& marks, const Soup& soup, DefectKind kind, const Defect& defect);

/// For each part, the faces, edges and points that mark its errors, or its notes.
std::vector<RenderBuffers> defect_marks(const Model& model, const Defects& defects,
                                        Severity severity = Severity::error);

}  // namespace hem
