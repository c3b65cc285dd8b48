#pragma once

#include "hem/apps/bench/race.h"

namespace hem::bench {

/// Times a pick, a local edit, the update of the render buffers and an undo, on a large mesh beside
/// a small one, and beside flattening it again.
void race_editing(const Track& track, Index triangles);

}  // namespace hem::bench
