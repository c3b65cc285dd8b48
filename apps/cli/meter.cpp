#include "hem/apps/cli/meter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

namespace hem::cli {

bool Meter::operator()(std::string_view stage, double share) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && seconds >= next_showing_) {
    next_showing_ = seconds + 0.1;
    is_shown_ = may_show_ && isatty(STDERR_FILENO) != 0;
    if (is_shown_) fmt::print(stderr, "\r{:.0f} s: {} {:.0f}%\033[K", seconds, stage, 100 * share);
  }
  return !most_seconds_ || seconds < *most_seconds_;
}

void Meter::clear() {
  if (std::exchange(is_shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace hem::cli
