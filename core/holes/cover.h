#pragma once

// The triangles that close a hole, apart from any soup.

#include <optional>

#include "hem/core/holes/rims.h"

namespace hem {

struct Cover {
  std::vector<Vec3> points;  ///< those of its rims in order, and then any new ones
  std::vector<Triangle> triangles;
  std::vector<std::vector<Weight>> blends{};  ///< each new point as a sum of rim points
  bool is_creased = false;                    ///< on purpose, so that smoothing would spoil it

  Index rim_size() const { return count(points) - count(blends); }
  double area() const;
};

/// Covers what lies within the first rim and outside the others, as seen from the front. Fails if
/// rims cross in that view.
std::optional<Cover> cover_from_the_front(std::span<const Rim* const> rims);

/// Covers a rim that lies in a plane, unless it crosses itself.
std::optional<Cover> cover_flat(const Rim& rim, const EdgeExists& edge_exists);

/// Covers a rim that is flat but for notches, as where a cap is missing together with some faces
/// beside it. The cap stays flat. `normals` are those of the faces along the rim.
std::optional<Cover> cover_notched(const Rim& rim, std::span<const Vec3> normals,
                                   const EdgeExists& edge_exists, double noise);

/// The band between two rims that run opposite ways.
Cover cover_between(const Rim& a, const Rim& b);

/// Covers any rim, with little area and few bends.
Cover cover_in_space(const Rim& rim, std::span<const Vec3> normals, const EdgeExists& edge_exists);

}  // namespace hem
