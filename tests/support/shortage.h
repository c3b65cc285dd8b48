#pragma once

#include <cstddef>

namespace hem::test {

/// While it lives, `new` on this thread succeeds so many more times, and then runs out of memory.
class Shortage {
 public:
  explicit Shortage(std::size_t allocations);
  ~Shortage();
  Shortage(const Shortage&) = delete;
  Shortage& operator=(const Shortage&) = delete;
};

}  // namespace hem::test
