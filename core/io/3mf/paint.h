#pragma once

#include <array>
#include <string>

#include "hem/core/geometry/vec.h"

namespace hem::three_mf {

/// Whether an attribute of a triangle holds a slicer's paint: supports, seams, filaments and so on.
bool is_paint(std::string_view attribute);

/// The paint of a triangle that has been cut or turned from a painted one. `corners` says where
/// its corners lie in that one, whose own are (0, 0), (1, 0) and (0, 1).
///
/// PrusaSlicer and its offspring write paint as a tree of ever smaller triangles, one hexadecimal
/// digit for each node, from the last digit to the first. The low two bits of a digit count the
/// sides that are halved, and the high two say which; in a leaf they hold the paint, and 3 there
/// means that further digits do.
std::string moved_paint(std::string_view attribute, const std::string& paint,
                        const std::array<Vec2, 3>& corners);

}  // namespace hem::three_mf
