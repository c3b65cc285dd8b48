#pragma once

#include "hem/core/geometry/vec.h"

namespace hem {

/// A weighted sum of squared distances from planes (Garland and Heckbert 1997). It is measured from
/// its own vertex, which is why floats are precise enough.
struct Quadric {
  using Offset = Eigen::Vector3f;

  float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
  Offset slope = Offset::Zero();
  float constant = 0;
  float weight = 0;

  /// For a plane through the vertex. It does not add to `weight`.
  void add_plane(const Offset& unit_normal, float strength) {
    const Offset n = strength * unit_normal;
    xx += n.x() * unit_normal.x(), yy += n.y() * unit_normal.y(), zz += n.z() * unit_normal.z();
    xy += n.x() * unit_normal.y(), xz += n.x() * unit_normal.z(), yz += n.y() * unit_normal.z();
  }

  Offset times(const Offset& d) const {
    return {xx * d.x() + xy * d.y() + xz * d.z(), xy * d.x() + yy * d.y() + yz * d.z(),
            xz * d.x() + yz * d.y() + zz * d.z()};
  }

  float at(const Offset& d) const { return d.dot(times(d) + 2 * slope) + constant; }

  /// Adds the quadric of another vertex, from which this one lies at `d`.
  void absorb(const Quadric& other, const Offset& d) {
    xx += other.xx, yy += other.yy, zz += other.zz, xy += other.xy, xz += other.xz, yz += other.yz;
    slope += other.slope + other.times(d);
    constant += other.at(d);
    weight += other.weight;
  }
};

}  // namespace hem
