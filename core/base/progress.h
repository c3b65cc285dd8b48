#pragma once

#include <functional>
#include <string_view>

#include "hem/core/base/error.h"

namespace hem {

/// Hears what long work is doing and what share of that stage is done, and returns whether to go
/// on. Several threads may call it at once.
using Progress = std::function<bool(std::string_view stage, double share)>;

class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// Calls `progress`, if there is one. Throws Cancelled if it says to stop.
inline void tell(const Progress& progress, std::string_view stage, double share = 0) {
  if (progress && !progress(stage, share)) throw Cancelled();
}

}  // namespace hem
