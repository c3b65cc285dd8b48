#pragma once

#include "hem/core/process/workpiece.h"

// The way back from a workpiece to its soup.

namespace hem {

/// The patch that gives the soup the faces of a workpiece in which no vertex has slid or been
/// added. Of the corners that a vertex had, each new one takes that whose normal suits it best.
Patch patch_of(const Workpiece& work);

/// Applies such a patch, keeps flat shading flat, and removes what has fallen out of use.
Soup applied_and_tidied(const Patch& patch, Soup soup);

}  // namespace hem
