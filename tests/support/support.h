#pragma once

// What nearly every test includes.

#include <doctest/doctest.h>

#include "hem/core/base/error.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/scratch.h"
#include "hem/tests/support/shapes.h"

namespace hem::test {

inline doctest::Approx about(double value, double share = 1e-9) {
  return doctest::Approx(value).epsilon(share).scale(value == 0 ? 1 : 0);
}

/// The message of the Error that `work` throws; empty if it throws none.
inline std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

}  // namespace hem::test
