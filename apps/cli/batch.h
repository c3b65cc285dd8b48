#pragma once

#include <functional>

#include "hem/apps/cli/items.h"

// Running a command on many files.

namespace hem::cli {

/// What has become of one file.
struct Result {
  int status = 0;
  std::function<void()> print{};
};

/// Waits until the earlier items that write into the same folder are done.
using AwaitTurn = std::function<void()>;

using Work = std::function<Result(const Item&, const AwaitTurn&)>;

/// Runs `work` on each item, goes on past errors, and prints the results in order. Returns the
/// worst status.
int run_batch(const Batch& batch, bool prints_json, const Work& work);

}  // namespace hem::cli
