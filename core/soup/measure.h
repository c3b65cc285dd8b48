#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// The box around all finite vertices that faces, lines or points use.
Box bounds(const Soup& soup);
Box bounds(const Soup& soup, const Transform& placed);

/// The total area of the finite faces.
double area(const Soup& soup);

/// The signed volume inside the faces. It has a meaning only if they are closed.
double volume(const Soup& soup);

/// The same for each of some sets of faces.
std::vector<double> shell_volumes(const Soup& soup, const Partition& shells);

/// The number of pieces that hang together through shared vertices.
Index component_count(const Soup& soup);

/// The faces, sorted into those pieces.
Partition components(const Soup& soup);

}  // namespace hem
