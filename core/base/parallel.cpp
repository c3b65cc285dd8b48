#include "hem/core/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <exception>
#include <optional>

namespace hem {

void run_tasks(Index tasks, const std::function<void(Index)>& task) {
  if (tasks <= 1) {  // small inputs never start the thread pool
    if (tasks == 1) task(0);
    return;
  }
  std::vector<std::exception_ptr> failures(tasks);
  tbb::parallel_for(Index{0}, tasks, [&](Index i) {
    try {
      task(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures)
    if (failure) std::rethrow_exception(failure);
}

void limit_threads(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, std::max(threads, 1));
}

void with_threads(int threads, const std::function<void()>& work) {
  using Control = tbb::global_control;
  const Control beyond_the_cores(
      Control::max_allowed_parallelism,
      std::max<std::size_t>(threads, Control::active_value(Control::max_allowed_parallelism)));
  tbb::task_arena(threads).execute(work);
}

}  // namespace hem
