#pragma once

// Times all that hem does without peers, to find where it is slow. Both print one table.

#include <span>

#include "hem/apps/bench/race.h"

namespace hem::bench {

/// On the ordinary mesh in each of these sizes, with the growth from each size to the next.
void survey_sizes(const Track& track, std::span<const Index> triangles);

/// On each hard kind of input, as a multiple of the ordinary mesh's time.
void survey_kinds(const Track& track, Index triangles);

}  // namespace hem::bench
