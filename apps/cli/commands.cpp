#include "hem/apps/cli/commands.h"

#include <fmt/format.h>

#include "hem/apps/cli/console.h"
#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/apps/cli/reshaping.h"
#include "hem/apps/cli/saving.h"
#include "hem/apps/cli/text_report.h"
#include "hem/core/base/error.h"

namespace hem::cli {
namespace {

/// Runs `work` on the one input and its `-o`, or on each input and its output in `--out-dir`.
int for_each_conversion(const Batch& batch, Conversion files,
                        const std::function<Result(const Conversion&)>& work) {
  if (!batch.out_dir.empty())
    return run_batch(batch, true, [&](const Item& item) {
      Conversion own = files;
      own.input = item.input;
      own.output = item.output;
      return work(own);
    });
  if (std::error_code absent;
      batch.inputs.size() > 1 || std::filesystem::is_directory(batch.inputs[0], absent))
    throw Error("many files or a folder need --out-dir");
  files.input = batch.inputs[0];
  const Result result = work(files);
  result.print();
  return result.status;
}

}  // namespace

int run_check(const CheckJob& job) {
  return run_batch(job.batch, job.json, [&](const Item& item) -> Result {
    Model model = cli::load(item.input, job.read);
    CheckOptions options = job.options;
    options.goal = job.goal.value_or(default_goal(format_of(item.input)));
    CheckReport report = check(model, options);
    for (Part& part : model.parts) part.soup = {};  // the report may have to wait for its turn
    model.source.reset();
    return {report.ok() ? exit_ok : exit_defects,
            [&job, &item, model = std::move(model), report = std::move(report)] {
              job.json ? print_json(item.input, model, report)
                       : print_text(item.input, model, report);
            }};
  });
}

int run_repair(const RepairJob& job) {
  const bool is_batch = !job.batch.out_dir.empty();
  return for_each_conversion(job.batch, job.conversion, [&](const Conversion& files) -> Result {
    Model model = load(files);
    RepairOptions options = job.options;
    options.goal = job.goal.value_or(default_goal(format_of(files.output)));
    Meter meter(job.time_limit, !is_batch);
    options.progress = std::ref(meter);
    RepairReport report = repair(model, format_of(files.output), options);
    meter.clear();
    const bool has_parts = model.parts.size() > 1;
    save_repaired(std::move(model), files, options, report);
    return {report.ok() ? exit_ok : exit_defects,
            [=, json = job.json || is_batch, goal = options.goal, report = std::move(report)] {
              json ? print_json(files.input, files.output, goal, report)
                   : print_text(files.input, files.output, goal, report, has_parts);
            }};
  });
}

int run_convert(const ConvertJob& job) {
  return for_each_conversion(job.batch, job.conversion, [&](const Conversion& files) -> Result {
    const bool writes = !files.output.empty() || !job.stats;
    if (files.is_export && !files.output.empty() && !holds_buffers(format_of(files.output)))
      throw Error(fmt::format(
          "{}: export writes .glb, .gltf, .bin or .json; for other formats use 'hem convert'",
          files.output.string()));
    Model model = writes ? load(files) : cli::load(files.input, files.read);
    const ExportStats stats = job.stats ? compare_forms(model, files.buffers) : ExportStats();
    std::string levels;
    if (writes)
      job.lods.empty() ? save(std::move(model), files)
                       : void(levels = save_lods(model, files, job.lods));
    return {exit_ok, [=, &job] {
              if (!job.batch.out_dir.empty())
                return print_json_done(files.input, files.output, false);
              fmt::print("{}", levels);
              if (job.stats) print_text(files.input, stats);
            }};
  });
}

}  // namespace hem::cli
