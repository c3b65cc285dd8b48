#include "hem/core/base/memory.h"

#include <sys/mman.h>

#include <memory>

namespace hem {

void expect_to_fill(const void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = const_cast<void*>(data);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace hem
