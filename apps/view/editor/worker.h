#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <optional>

#include "hem/core/base/progress.h"

namespace hem::view {

/// Runs one job at a time off the calling thread.
template <class Result>
class Worker {
 public:
  ~Worker() { cancel(); }

  bool is_busy() const { return result_.valid(); }

  /// It must not be busy.
  void start(std::function<Result(const Progress&)> job) {
    is_cancelled_ = false;
    stage_ = {"working", 0};
    result_ = std::async(std::launch::async, [this, job = std::move(job)] {
      return job([this](std::string_view stage, double share) {
        const std::scoped_lock lock(mutex_);
        stage_ = {std::string(stage), share};
        return !is_cancelled_;
      });
    });
  }

  /// The result, if the job ends within this time.
  std::optional<Result> take(std::chrono::milliseconds patience = {}) {
    if (!is_busy() || result_.wait_for(patience) != std::future_status::ready) return std::nullopt;
    return result_.get();
  }

  void cancel() { is_cancelled_ = true; }
  /// Cancels the job, waits for it, and drops its result.
  void stop() {
    cancel();
    result_ = {};
  }
  /// What the job last said that it does, and how far that is.
  std::pair<std::string, double> stage() const {
    const std::scoped_lock lock(mutex_);
    return stage_;
  }

 private:
  mutable std::mutex mutex_;
  std::pair<std::string, double> stage_;
  std::atomic<bool> is_cancelled_ = false;
  std::future<Result> result_;  // last, since it waits for the job, which uses the others
};

}  // namespace hem::view
