#pragma once

#include "hem/core/geometry/hulls.h"
#include "hem/core/soup/model.h"

namespace hem {

/// How far one surface is from another.
struct Distance {
  double largest = 0;
  double mean = 0;            ///< by area
  Vec3 where = Vec3::Zero();  ///< the largest is
};

/// The finite faces of any soup, ready to measure distances to.
class Surface {
 public:
  explicit Surface(const Soup& soup);

  /// Infinite if there are no faces. `hint` is a triangle that is tried first, and gets the
  /// nearest; points that follow each other are measured faster with it. The search ends at the
  /// first triangle that is within `enough`.
  double distance_to(const Vec3& point, Index& hint, double enough = 0) const;

  const Box& bounds() const { return bounds_; }

  /// Measured from each vertex, and from points spread over the faces: the middle of each, and
  /// 200,000 in all at least (Cignoni et al. 1998, "Metro").
  Distance distance_to(const Surface& other, bool needs_mean = true) const;

 private:
  std::vector<Vec3> points_;
  std::vector<Triangle> triangles_;
  Box bounds_;
  Bvh tree_;

  Hulls hulls_;
};

struct Comparison {
  Distance a_to_b, b_to_a;
  double size = 0;  ///< the diagonal of the box around A

  double hausdorff() const { return std::max(a_to_b.largest, b_to_a.largest); }
};

/// Throws Error if either has no faces.
Comparison compare(const Soup& a, const Soup& b);

/// The same Hausdorff distance, found several times faster without the means.
double hausdorff(const Soup& a, const Soup& b);

/// All of a model's bodies as they are placed, without attributes, and in a frame as far as that
/// and the model's own are known.
Soup placed_faces(const Model& model, const Frame& frame = {});

}  // namespace hem
