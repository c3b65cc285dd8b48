#pragma once

#include "hem/core/repair/surface.h"

namespace hem {

inline constexpr int usual_smoothing_steps = 10;

/// The positions of a manifold after Taubin's filter (1995, "A Signal Processing Approach to Fair
/// Surface Design"), which takes out noise and does not shrink. Only the vertices in `chosen` move,
/// never those on a border or amid long slivers, and only along their normals, so that no texture
/// slides. A closed shell that moves as a whole keeps its volume.
std::vector<Vec3> smoothed_positions(const Soup& soup, std::span<const Index> chosen, int steps,
                                     const Progress& progress = {});

/// Repairs the surface of each part and smooths all of it. Returns what was mended.
Defects smooth(Model& model, int steps = usual_smoothing_steps, const Progress& progress = {});
Defects smooth(Soup& soup, int steps = usual_smoothing_steps, const Progress& progress = {});

}  // namespace hem
