#pragma once

#include "hem/core/solid/skin.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Makes the soup that a skin was taken from into that skin. Pieces of a face get its values, and
/// faces that came through whole stay as they are. Vertices may be left without a use.
void write_back(const Skin& skin, Soup& soup, Origins& origins);

}  // namespace hem
