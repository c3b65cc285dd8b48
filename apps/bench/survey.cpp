#include "hem/apps/bench/survey.h"

#include <fmt/format.h>

#include "hem/apps/bench/hard_inputs.h"
#include "hem/apps/bench/task.h"
#include "hem/apps/cli/console.h"
#include "hem/core/base/sets.h"

namespace hem::bench {
namespace {

struct Result {
  std::string task;
  Timing timing;  // not a number if it failed
};
using Column = std::vector<Result>;

/// Short work is repeated, and its best run counts.
Timing measure(const Task& task, const Model& model) {
  Timing best = task.run(model);
  for (int run = 1; run < 3 && best.seconds < 0.1; ++run)
    best = std::ranges::min(best, task.run(model), {}, &Timing::seconds);
  return best;
}

Column run_all(const Track& track, const Kind& kind, Index triangles) {
  cli::warn(fmt::format("timing {} with {} triangles", kind.name, triangles));
  const Model model = kind.make(triangles);
  track.clear();
  std::vector<Task> tasks = library_tasks(track);
  append(tasks, command_tasks(track));
  append(tasks, editing_tasks());
  Column column;
  for (const Task& task : tasks) {
    if (!track.wants(task.name)) continue;
    try {
      column.push_back({task.name, measure(task, model)});
    } catch (const std::exception& error) {
      cli::warn(fmt::format("{}: {}", task.name, error.what()));
      column.push_back({task.name, {std::numeric_limits<double>::quiet_NaN()}});
    }
  }
  return column;
}

}  // namespace

void survey_sizes(const Track& track, std::span<const Index> triangles) {
  std::vector<Column> columns;
  for (const Index size : triangles) columns.push_back(run_all(track, ordinary_kind(), size));
  fmt::print("{:<52}", "seconds and MB; in brackets, their growth");
  for (const Index size : triangles) fmt::print("{:>30}", size);
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    fmt::print("\n{:<52}", columns[0][row].task);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto cell = [&](double Timing::* figure, double unit) {
        const double value = columns[i][row].timing.*figure;
        if (value == 0) return std::string();
        return i == 0 ? fmt::format("{:.4g}", value / unit)
                      : fmt::format("{:.4g} ({:.1f})", value / unit,
                                    value / columns[i - 1][row].timing.*figure);
      };
      fmt::print("{:>17}{:>13}", cell(&Timing::seconds, 1), cell(&Timing::bytes, 1e6));
    }
  }
  fmt::print("\n");
}

void survey_kinds(const Track& track, Index triangles) {
  const Column usual = run_all(track, ordinary_kind(), triangles);
  std::vector<Column> columns;
  for (const Kind& kind : hard_kinds()) columns.push_back(run_all(track, kind, triangles));
  fmt::print("{:<52}{:>10}", "multiples of the torus's time", "seconds");
  for (const Kind& kind : hard_kinds()) fmt::print("{:>10}", kind.name);
  for (std::size_t row = 0; row < usual.size(); ++row) {
    fmt::print("\n{:<52}{:>10.3g}", usual[row].task, usual[row].timing.seconds);
    for (const Column& column : columns)
      fmt::print("{:>10.1f}", column[row].timing.seconds / usual[row].timing.seconds);
  }
  fmt::print("\n");
}

}  // namespace hem::bench
