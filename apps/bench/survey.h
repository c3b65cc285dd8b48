#pragma once

#include <span>

#include "hem/apps/bench/hard_inputs.h"
#include "hem/apps/bench/race.h"

namespace hem::bench {

/// Times all that hem does without peers, to find where it is slow: on the ordinary mesh and on
/// each of the `hard` kinds, in each size. Each line compares one run with the ordinary mesh's, and
/// with that of the size before.
void survey(const Track& track, std::span<const Index> triangles, std::span<const Kind> hard);

}  // namespace hem::bench
