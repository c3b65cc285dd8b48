#include "hem/apps/cli/commands.h"

#include <fmt/format.h>

#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/apps/cli/text_report.h"
#include "hem/core/base/error.h"
#include "hem/render/export/save.h"

namespace hem::cli {
namespace {

/// Reads the input, and readies it for the output's frame and encoding.
Model load(const Conversion& job) {
  const Format format = format_of(job.output);
  Model model = cli::load(job.input, job.read);
  // Text PLY stays text. STL is binary unless asked, as its readers take numbers for float32
  // anyway.
  model.is_text = job.as_text.value_or(model.is_text && format == Format::ply &&
                                       format_of(job.input) == format);

  const Frame target = frame_of(format);
  if ((job.frame.metres_per_unit && !target.metres_per_unit) || (job.frame.up && !target.up))
    warn(fmt::format("{} has no unit or up axis, so --units and --up change nothing; see --scale",
                     name(format)));
  if (job.frame.metres_per_unit) model.frame.metres_per_unit = job.frame.metres_per_unit;
  if (job.frame.up) model.frame.up = job.frame.up;
  if (const std::string change = convert_frame(model, target, job.scale); !change.empty())
    warn(fmt::format("{}: {}", job.output.string(), change));
  return model;
}

void save(Model model, const Conversion& job) {
  const std::vector<std::string> dropped = save_model(std::move(model), job.output, job.glb);
  if (!dropped.empty())
    warn(fmt::format("{} does not keep: {}", job.output.string(), fmt::join(dropped, ", ")));
}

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
  const RepairReport report = repair(model, format, options);
  meter.clear();
  const std::size_t parts = model.parts.size();
  save(std::move(model), files);
  job.json ? print_json(files.input, files.output, options.goal, report)
           : print_text(files.input, files.output, options.goal, report, parts > 1);
  return report.ok() ? exit_ok : exit_defects;
}

int run_convert(const Conversion& job) {
  save(load(job), job);
  return exit_ok;
}

int run_export(const Conversion& job) {
  if (format_of(job.output) != Format::glb)
    throw Error(fmt::format("{}: export writes .glb; for other formats use 'hem convert'",
                            job.output.string()));
  return run_convert(job);
}

}  // namespace hem::cli
