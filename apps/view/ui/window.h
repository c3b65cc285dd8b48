#pragma once

#include "hem/apps/view/editor/settings.h"

namespace hem::view {

/// Runs the editor on a file, or on none, until it is closed. Throws Error if there is no display
/// or the file cannot be read.
void show(const Path& file, const Settings& settings);

}  // namespace hem::view
