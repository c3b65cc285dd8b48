#include "hem/apps/cli/batch.h"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <thread>

#include "hem/apps/cli/console.h"
#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"

namespace hem::cli {
namespace {

/// `--threads` caps the jobs too. Without it, `--jobs` may ask for more than there are cores.
int job_count(const Batch& batch, std::size_t items) {
  int jobs = batch.jobs;
  if (jobs == 0)
    jobs =
        batch.threads > 0 ? batch.threads : static_cast<int>(std::thread::hardware_concurrency());
  if (batch.threads > 0) jobs = std::min(jobs, batch.threads);
  return std::min(jobs, static_cast<int>(items));
}

class BatchRunner {
 public:
  BatchRunner(const Batch& batch, bool prints_json, const Work& work)
      : batch_(batch), prints_json_(prints_json), work_(work), items_(list_items(batch)) {}

  int run() && {
    const int jobs = job_count(batch_, items_.size());
    if (batch_.threads > 0) limit_threads(batch_.threads - jobs + 1);
    // Threads of their own, since a task of the library's pool must not wait for a lock.
    std::vector<std::jthread> others;
    try {
      for (int job = 1; job < jobs; ++job) others.emplace_back([this] { take_items(); });
    } catch (const std::system_error&) {
      warn(
          fmt::format("going on with {} of {} jobs, for lack of threads", others.size() + 1, jobs));
    }
    take_items();
    others.clear();
    return worst_;
  }

 private:
  void take_items() {
    for (std::size_t i = next_++; i < items_.size(); i = next_++) {
      Result result = attempt(i);
      const std::scoped_lock lock(mutex_);
      worst_ = std::max(worst_, result.status);
      results_[i] = std::move(result);
      print_ready();
      one_is_done_.notify_all();
    }
  }

  Result attempt(std::size_t i) {
    const Item& item = items_[i];
    try {
      if (!item.obstacle.empty()) throw Error(item.obstacle);
      if (batch_.skips_existing &&
          std::ranges::all_of(files_of(item.output, batch_.levels),
                              [](const Path& file) { return std::filesystem::exists(file); }))
        return {exit_ok, [&] { print_json_done(item.input, item.output, batch_.levels, true); }};
      if (!item.output.empty()) std::filesystem::create_directories(item.output.parent_path());
      return work_(item, [this, i] { await_turn(i); });
    } catch (const std::exception& failure) {
      std::string cause = cause_of(failure);
      if (!cause.starts_with(item.input.string())) cause = item.input.string() + ": " + cause;
      return {exit_bad_input, [this, &item, cause] {
                warn(cause);
                if (prints_json_) print_json_error(item.input, cause);
              }};
    }
  }

  void await_turn(std::size_t i) {
    const Path folder = items_[i].output.parent_path();
    std::unique_lock lock(mutex_);
    for (std::size_t earlier = printed_; earlier < i; ++earlier)
      if (!results_[earlier] && items_[earlier].output.parent_path() == folder)
        one_is_done_.wait(lock, [&] { return results_[earlier].has_value(); });
  }

  /// Prints the results whose turn has come, and then the progress.
  void print_ready() {
    meter_.clear();
    for (; printed_ < items_.size() && results_[printed_]; ++printed_) {
      const std::function<void()> print = std::exchange(results_[printed_]->print, {});
      const int status = run_guarded([&] {
        print();
        return exit_ok;
      });
      worst_ = std::max(worst_, status);
    }
    std::fflush(stdout);
    if (++done_ < items_.size())
      meter_(fmt::format("{} of {} files,", done_, items_.size()),
             static_cast<double>(done_) / static_cast<double>(items_.size()));
  }

  const Batch& batch_;
  bool prints_json_;
  const Work& work_;
  const std::vector<Item> items_;
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;  // for all that follows
  std::condition_variable one_is_done_;
  std::vector<std::optional<Result>> results_{items_.size()};
  Meter meter_;
  std::size_t done_ = 0;
  std::size_t printed_ = 0;
  int worst_ = exit_ok;
};

}  // namespace

int run_batch(const Batch& batch, bool prints_json, const Work& work) {
  return BatchRunner(batch, prints_json, work).run();
}

}  // namespace hem::cli
