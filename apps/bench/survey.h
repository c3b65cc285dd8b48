#pragma once

#include "hem/apps/bench/race.h"

namespace hem::bench {

/// Times each command of `hem` as a process, on each kind of input at about this many triangles.
/// Prints the seconds and memory on an ordinary mesh, and how many times as long the others take.
void survey(const Track& track, Index triangles, bool has_hard_kinds);

}  // namespace hem::bench
