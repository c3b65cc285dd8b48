#include "hem/tests/support/shortage.h"

#include <cstdlib>
#include <limits>
#include <new>

namespace {

constexpr std::size_t plenty = std::numeric_limits<std::size_t>::max();
thread_local std::size_t allocations_left = plenty;

#ifdef NDEBUG
constexpr std::size_t spared_bytes = 0;
#else
constexpr std::size_t spared_bytes = 48;  // OpenMesh's assertions copy the names of types
#endif

}  // namespace

hem::test::Shortage::Shortage(std::size_t allocations) { allocations_left = allocations; }
hem::test::Shortage::~Shortage() { allocations_left = plenty; }

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  if (size > spared_bytes) {
    if (allocations_left == 0) return nullptr;
    --allocations_left;
  }
  return std::malloc(size);
}

void* operator new(std::size_t size) {
  void* const block = operator new(size, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
