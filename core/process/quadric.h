#pragma once

#include "hem/core/geometry/vec.h"

namespace hem {

/// A weighted sum of squared distances from planes (Garland and Heckbert 1997). It is measured from
/// its own vertex, which is why floats are precise enough.
struct Quadric {
  using Offset = Eigen::Vector3f;

  Offset squares = Offset::Zero();   // xx, yy, zz
  Offset products = Offset::Zero();  // xy, yz, zx
  Offset slope = Offset::Zero();
  float constant = 0;
  float weight = 0;

  /// For a plane through the vertex. It does not add to `weight`.
  void add_plane(const Offset& unit_normal, float strength) {
    const Offset n = strength * unit_normal;
    squares += n.cwiseProduct(unit_normal);
    products += n.cwiseProduct(Offset(unit_normal.y(), unit_normal.z(), unit_normal.x()));
  }

  Offset times(const Offset& d) const {
    return {squares[0] * d.x() + products[0] * d.y() + products[2] * d.z(),
            products[0] * d.x() + squares[1] * d.y() + products[1] * d.z(),
            products[2] * d.x() + products[1] * d.y() + squares[2] * d.z()};
  }

  float at(const Offset& d) const { return d.dot(times(d) + 2 * slope) + constant; }

  /// Adds the quadric of another vertex, from which this one lies at `d`.
  void absorb(const Quadric& other, const Offset& d) {
    squares += other.squares;
    products += other.products;
    slope += other.slope + other.times(d);
    constant += other.at(d);
    weight += other.weight;
  }
};

}  // namespace hem
