#include "hem/apps/cli/commands.h"

#include <fmt/format.h>

#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/apps/cli/reshaping.h"
#include "hem/apps/cli/saving.h"
#include "hem/apps/cli/text_report.h"
#include "hem/core/base/error.h"
#include "hem/render/export/save.h"

namespace hem::cli {
namespace {

int check_file(const Path& file, const CheckJob& job) {
  const Model model = cli::load(file, job.read);
  CheckOptions options = job.options;
  options.goal = job.goal.value_or(default_goal(format_of(file)));
  const CheckReport report = check(model, options);
  job.json ? print_json(file, model, report) : print_text(file, model, report);
  return report.ok() ? exit_ok : exit_defects;
}

}  // namespace

int run_check(const CheckJob& job) {
  int worst = exit_ok;
  for (const Path& file : job.files) {
    try {
      worst = std::max(worst, check_file(file, job));
    } catch (const Error& error) {
      warn(error.what());
      if (job.json) print_json_error(file, error.what());
      worst = exit_bad_input;
    }
  }
  return worst;
}

int run_repair(const RepairJob& job) {
  const Conversion& files = job.conversion;
  const Format format = format_of(files.output);
  RepairOptions options = job.options;
  options.goal = job.goal.value_or(default_goal(format));
  Meter meter(job.time_limit);
  options.progress = std::ref(meter);
  Model model = load(files);
  RepairReport report = repair(model, format, options);
  meter.clear();
  const std::size_t parts = model.parts.size();
  save_repaired(std::move(model), files, options, report);
  job.json ? print_json(files.input, files.output, options.goal, report)
           : print_text(files.input, files.output, options.goal, report, parts > 1);
  return report.ok() ? exit_ok : exit_defects;
}

int run_convert(const Conversion& job) {
  save(load(job), job);
  return exit_ok;
}

int run_export(const ExportJob& job) {
  const Conversion& files = job.conversion;
  if (files.output.empty() && !job.stats) throw Error("export needs -o, or --stats");
  if (!files.output.empty() && !holds_buffers(format_of(files.output)))
    throw Error(fmt::format(
        "{}: export writes .glb, .gltf, .bin or .json; for other formats use 'hem convert'",
        files.output.string()));
  Model model = files.output.empty() ? cli::load(files.input, files.read) : load(files);
  const ExportStats stats = job.stats ? compare_forms(model, files.buffers) : ExportStats();
  if (!files.output.empty())
    job.lods.empty() ? save(std::move(model), files) : save_lods(model, files, job.lods);
  if (job.stats) print_text(files.input, stats);
  return exit_ok;
}

}  // namespace hem::cli
