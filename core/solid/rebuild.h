#pragma once

#include "hem/core/base/progress.h"
#include "hem/core/solid/skin.h"

namespace hem {

struct Rebuilding {
  Index shells = 0;
  double distance = 0;  ///< the furthest that a new surface can be from the old one
};

/// The last resort: replaces each body that is not a solid as it stands by a surface traced on a
/// grid just outside it. That always is one, and it keeps clear of all other bodies.
Rebuilding rebuild_faulty_bodies(Skin& skin, const Progress& progress);

}  // namespace hem
