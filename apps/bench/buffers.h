#pragma once

#include "hem/apps/bench/race.h"
#include "hem/core/soup/soup.h"

namespace hem::bench {

/// Flattening and export, beside meshoptimizer and gltfpack. The track has the soup as sound.obj.
void race_buffers(const Track& track, const Soup& soup);

}  // namespace hem::bench
