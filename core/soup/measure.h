#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// The box around all finite vertices that faces, lines or points use.
Box bounds(const Soup& soup);

/// The total area of the finite faces.
double area(const Soup& soup);

/// The signed volume of the cone from `apex` over a face.
inline double cone_volume(const Soup& soup, Index face, const Vec3& apex) {
  return soup.area_vector(face).dot(soup.centre(face) - apex) / 3;
}

/// The signed volume inside the faces. It has a meaning only if they are closed.
double volume(const Soup& soup);

/// The faces, sorted into pieces that hang together through shared vertices.
Partition components(const Soup& soup);

}  // namespace hem
