#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/geometry/exact_point.h"

namespace hem {

/// How often a shell winds around a point: 1 inside a plain one that faces outward.
struct Winding {
  Index shell;
  int turns;
};

/// For each probe, the closed shells that wind around it, exactly and in order. A probe on a
/// triangle counts as lying on the side that `probe_side` names.
std::vector<std::vector<Winding>> find_windings(std::span<const Vec3> points,
                                                std::span<const Triangle> triangles,
                                                const Partition& shells,
                                                std::span<const ExactPoint> probes);

/// 1 for the triangle's front, and -1 for its back.
int probe_side(const Vec3& a, const Vec3& b, const Vec3& c);

/// The box around each shell.
std::vector<Box> shell_boxes(std::span<const Vec3> points, std::span<const Triangle> triangles,
                             const Partition& shells);

}  // namespace hem
