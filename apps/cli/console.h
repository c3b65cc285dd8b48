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

/// What to tell a person of a failure.
std::string cause_of(const std::exception& failure);

/// Runs a command, and turns any exception into a message and `exit_bad_input`.
int run_guarded(const std::function<int()>& command);

/// The same for a whole program. Running out of memory or threads ends it that way too where no
/// exception can be passed on: in a destructor, or as one thread of the pool starts another.
int run_program(const std::function<int()>& program);

/// Reads a model, and warns of the companion files that are missing.
Model load(const Path& path, const ReadOptions& options);

/// Keeps freed arrays for the next ones. Having the system clear new pages takes a quarter of a
/// command's time.
void keep_freed_memory();

}  // namespace hem::cli
