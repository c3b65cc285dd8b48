#include "hem/apps/bench/heap.h"

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

std::atomic<std::int64_t> held_bytes, most_bytes;

/// Each thread reports in lumps, so that small blocks do not make threads wait for each other.
void count_block(void* block, std::int64_t sign) {
  thread_local std::int64_t unreported = 0;
  unreported += sign * static_cast<std::int64_t>(malloc_usable_size(block));
  if (std::abs(unreported) < 16384) return;
  const std::int64_t now = held_bytes += std::exchange(unreported, 0);
  for (std::int64_t most = most_bytes; most < now;) most_bytes.compare_exchange_weak(most, now);
}

}  // namespace

void* operator new(std::size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  count_block(block, 1);
  return block;
}

void operator delete(void* block) noexcept {
  count_block(block, -1);
  std::free(block);
}

void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

double hem::bench::peak_bytes_of(const std::function<void()>& work) {
  const std::int64_t before = most_bytes = held_bytes.load();
  work();
  return static_cast<double>(most_bytes - before);
}
