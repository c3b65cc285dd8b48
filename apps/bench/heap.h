#pragma once

// The memory that calls of the library take. The process's own peak says nothing about one call.

#include <functional>

namespace hem::bench {

/// The most bytes that `work` holds at once, on all threads, beyond those held before it.
double peak_bytes_of(const std::function<void()>& work);

}  // namespace hem::bench
