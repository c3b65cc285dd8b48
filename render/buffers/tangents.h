#pragma once

#include "hem/render/buffers/columns.h"

namespace hem {

/// One corner of a triangle, as far as its tangent depends on it.
struct TangentInput {
  Vec3 position;
  Eigen::Vector3f normal;
  Vec2 uv;                          ///< with v pointing up
  std::span<const double> given{};  ///< a row of `channel::tangent`, if it has one
};

/// A tangent for each corner of some triangles, three by three: the given one where that lies in
/// the surface, else the one that MikkTSpace defines (Mikkelsen 2008, "Simulation of Wrinkled
/// Surfaces Revisited"). Each has unit length and is at a right angle to its normal, whatever the
/// UVs are.
Column make_tangents(Index corners, const std::function<TangentInput(Index)>& input);

}  // namespace hem
