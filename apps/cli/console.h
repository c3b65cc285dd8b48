#pragma once

// How `hem` and `hem-view` speak to the person who runs them.

#include <functional>
#include <string_view>

#include "hem/core/io/read.h"

namespace hem::cli {

inline constexpr int exit_ok = 0;
inline constexpr int exit_defects = 1;
inline constexpr int exit_bad_input = 2;

/// Prints one line on stderr.
void warn(std::string_view message);

/// Runs a command, and turns any exception into a message and `exit_bad_input`.
int run_guarded(const std::function<int()>& command);

/// Reads a model, and warns of the companion files that are missing.
Model load(const Path& path, const ReadOptions& options);

}  // namespace hem::cli
