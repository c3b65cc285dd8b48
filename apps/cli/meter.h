#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string_view>

namespace hem::cli {

/// A Progress that shows long work on one line of a terminal, and stops it at a time limit.
class Meter {
 public:
  explicit Meter(std::optional<double> most_seconds = std::nullopt, bool may_show = true)
      : most_seconds_(most_seconds), may_show_(may_show) {}
  ~Meter() { clear(); }
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;

  bool operator()(std::string_view stage, double share);
  /// Takes the line away, before something else is printed.
  void clear();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<double> most_seconds_;
  bool may_show_;
  std::mutex mutex_;
  double next_showing_ = 0.5;
  bool is_shown_ = false;
};

}  // namespace hem::cli
