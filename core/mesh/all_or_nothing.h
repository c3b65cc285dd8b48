#pragma once

#include "hem/core/mesh/mesh.h"

namespace hem {

/// Runs the steps of an edit, and takes all of them back if one throws.
template <class Steps>
auto all_or_nothing(Mesh& mesh, const Steps& steps) {
  mesh.begin_edits();
  const Index revision = mesh.revision();
  try {
    return steps();
  } catch (...) {
    mesh.roll_back(revision);
    throw;
  }
}

}  // namespace hem
