#pragma once

#include <span>
#include <vector>

#include "hem/core/base/index.h"

// The triangles that a GPU makes of strips and fans, in its order and with those that repeat a
// vertex. `none` starts a new strip or fan.

namespace hem {

std::vector<Triangle> strip_triangles(std::span<const Index> strips);
std::vector<Triangle> fan_triangles(std::span<const Index> fans);

}  // namespace hem
