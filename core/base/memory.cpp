#include "hem/core/base/memory.h"

#include <sys/mman.h>

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>
#include <memory>

#include "hem/core/base/index.h"

namespace hem {

void expect_to_fill(const void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = const_cast<void*>(data);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

void require_room(double corners, double bytes_each) {
  constexpr double bytes_to_check = 70;  // for each corner, as measured on large meshes
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  const double room =
      std::min(static_cast<double>(limit.rlim_cur), static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                                        static_cast<double>(sysconf(_SC_PAGESIZE)));
  const double needed = corners * (bytes_to_check + bytes_each);
  if (!(needed <= room && corners <= most_elements))
    throw TooLarge(
        fmt::format("the result would have {:.3g} corners and need {:.3g} GB; there is room for "
                    "{:.3g} GB, and a billion corners",
                    corners, needed / 1e9, room / 1e9));
}

}  // namespace hem
