#pragma once

// Patches for what detect/faces.h finds. Each may be given any subset of the findings.

#include "hem/core/detect/survey.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Takes the given vertices out of their faces. A face with under three corners left goes.
Patch drop_corners_at(const Soup& soup, std::span<const Index> vertices);

/// Mends degenerate faces without opening the surface around them.
///
/// - Vertices joined by a side of no length become one.
/// - A polygon that visits a spot twice is parted into simple ones that cover the same area.
/// - A face that lies on a line goes, and its neighbours are split at its corners to meet.
///
/// The last waits for a later call while there are faces of the first two kinds beside it.
Patch mend_degenerate_faces(const Survey& survey, std::span<const Index> faces);

}  // namespace hem
