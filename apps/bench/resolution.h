#pragma once

#include "hem/apps/bench/race.h"
#include "hem/core/soup/soup.h"

namespace hem::bench {

/// Simplifying, subdividing and remeshing, beside meshoptimizer, OpenMesh and CGAL.
void race_resolution(const Track& track, const Soup& soup);

}  // namespace hem::bench
