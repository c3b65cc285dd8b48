#include "hem/apps/bench/survey.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <map>

#include "hem/apps/bench/task.h"
#include "hem/apps/cli/console.h"
#include "hem/core/base/sets.h"

namespace hem::bench {
namespace {

using Timings = std::map<std::string, Timing>;  // by task

double peak_of_process() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss);
}

/// The least time and the most memory of up to three runs. Short ones are repeated. So are those
/// that made the heap grow, which would pay for the memory of all the tasks after them.
Timing measure(const Task& task, const Model& model) {
  Timing best{std::numeric_limits<double>::infinity()};
  for (int run = 0; run < 3; ++run) {
    const double before = peak_of_process();
    const auto [seconds, bytes] = task.run(model);
    best = {std::min(best.seconds, seconds), std::max(best.bytes, bytes)};
    if (best.seconds > 0.1 && peak_of_process() < 1.01 * before) break;
  }
  return best;
}

std::string ratio(const Timings& of, const Timings& to, const std::string& task,
                  double Timing::* figure) {
  if (!to.contains(task) || to.at(task).*figure == 0) return "-";
  return fmt::format("{:.1f}", of.at(task).*figure / to.at(task).*figure);
}

void print_line(const auto&... cells) {
  fmt::print("{:<52}{:<10}{:>9}{:>10}{:>9}{:>9}{:>8}{:>10}\n", cells...);
  std::fflush(stdout);
}

Timings run_all(const Track& track, const Kind& kind, Index triangles, const Timings& ordinary,
                const Timings& smaller) {
  const Model model = kind.make(triangles);
  track.clear();
  std::vector<Task> tasks = library_tasks(track);
  tasks.append_range(command_tasks(track));
  tasks.append_range(editing_tasks());
  Timings timings;
  for (const Task& task : tasks) {
    if (!track.wants(fmt::format("{} {}", task.name, kind.name))) continue;
    try {
      const auto [seconds, bytes] = timings[task.name] = measure(task, model);
      print_line(task.name, kind.name, triangles, fmt::format("{:.3g}", seconds),
                 fmt::format("{:.1f}", bytes / 1e6),
                 ratio(timings, ordinary, task.name, &Timing::seconds),
                 ratio(timings, smaller, task.name, &Timing::seconds),
                 ratio(timings, smaller, task.name, &Timing::bytes));
    } catch (const std::exception& error) {
      cli::warn(fmt::format("{}, {} of {}: {}", task.name, kind.name, triangles, error.what()));
    }
  }
  return timings;
}

}  // namespace

void survey(const Track& track, std::span<const Index> triangles, std::span<const Kind> hard) {
  cli::keep_freed_memory();  // otherwise only small inputs would find their memory ready
  print_line("work", "input", "triangles", "seconds", "MB", "x torus", "growth", "of memory");
  Timings ordinary;
  std::vector<Timings> others(hard.size());
  for (const Index size : triangles) {
    ordinary = run_all(track, ordinary_kind(), size, {}, ordinary);
    for (std::size_t i = 0; i < hard.size(); ++i)
      others[i] = run_all(track, hard[i], size, ordinary, others[i]);
  }
}

}  // namespace hem::bench
