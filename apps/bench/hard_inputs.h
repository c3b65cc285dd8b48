#pragma once

#include <functional>
#include <string>

#include "hem/core/soup/model.h"

namespace hem::bench {

/// A kind of model, in any size.
struct Kind {
  std::string name;
  std::function<Model(Index triangles)> make;
};

/// The scanned torus.
Kind ordinary_kind();

/// Shapes and habits of real files that slow a careless algorithm down. docs/performance.md lists
/// them.
std::vector<Kind> hard_kinds();

}  // namespace hem::bench
