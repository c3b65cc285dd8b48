#pragma once

// Detectors for what is wrong with single vertices and faces. All return ascending indices.

#include <vector>

#include "hem/core/detect/survey.h"

namespace hem {

std::vector<Index> find_non_finite_vertices(const Soup& soup);

std::vector<Index> find_unused_vertices(const Survey& survey);

/// Whether all of some points, which must be finite, lie exactly on one line.
bool lie_on_a_line(const Soup& soup, std::span<const Index> vertices);

/// Finite faces that have no area at all, or that visit a spot twice.
std::vector<Index> find_degenerate_faces(const Survey& survey);

/// Faces that repeat another one's spots, direction, group and material. A copy that a closed shell
/// needs in order to stay closed is none.
std::vector<Index> find_duplicate_faces(const Survey& survey);

/// Faces over a thousand times as long as they are wide, but with some area.
std::vector<Index> find_sliver_faces(const Survey& survey);

/// Polygons with a corner further from their plane than 1% of their size and the tolerance.
std::vector<Index> find_non_planar_faces(const Survey& survey);

}  // namespace hem
