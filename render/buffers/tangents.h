#pragma once

#include "hem/render/buffers/columns.h"

namespace hem {

/// A vertex of some triangles, as far as its tangent depends on it.
struct TangentInput {
  Vec3 position = Vec3::Zero();
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();
  Eigen::Vector2f uv = Eigen::Vector2f::Zero();  ///< with v pointing up
  const float* given = nullptr;                  ///< a row of `channel::tangent`, if it has one
};

/// A tangent for each corner of some triangles, in `own_rows`: the given one where that lies in the
/// surface, else the one that MikkTSpace defines (Mikkelsen 2008, "Simulation of Wrinkled Surfaces
/// Revisited"). Each has unit length and is at a right angle to its normal, whatever the UVs are.
Column make_tangents(std::span<const Index> corner_vertex, std::span<const TangentInput> vertices);

}  // namespace hem
