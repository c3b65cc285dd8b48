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

using Converter = std::function<Result(const Conversion&, const AwaitTurn&)>;

/// Runs `work` on the one input and its `-o`, or on each input and its output in `--out-dir`.
int for_each_conversion(const Batch& batch, Conversion files, const Converter& work) {
  if (!batch.out_dir.empty())
    return run_batch(batch, true, [&](const Item& item, const AwaitTurn& await_turn) {
      Conversion own = files;
      own.input = item.input;
      own.output = item.output;
      return work(own, await_turn);
    });
  if (std::error_code absent;
      batch.inputs.size() > 1 || std::filesystem::is_directory(batch.inputs[0], absent))
    throw Error("many files or a folder need --out-dir");
  files.input = batch.inputs[0];
  return working_on(files.input, [&] {
    const Result result = work(files, [] {});
    result.print();
    return result.status;
  });
}

/// Of two textures with one name, the later gets a number. Which is later must not be left to
/// chance.
bool must_save_in_turn(const Model& model, const Path& output) {
  const Format format = format_of(output);
  return format != Format::glb && format != Format::three_mf &&
         std::ranges::any_of(model.materials,
                             [](const Material& m) { return !m.textures.empty(); });
}

/// Whether the buffers will have the vertices of a glTF input as they are.
bool only_reorders(const ConvertJob& job) {
  const FlattenOptions& flatten = job.conversion.buffers.flatten;
  return job.conversion.is_export && job.lods.empty() && !job.stats && !flatten.attributes &&
         !flatten.maps && flatten.normals.prefer_file && flatten.topology < Topology::lines;
}

}  // namespace

int run_check(const CheckJob& job) {
  return run_batch(job.batch, job.json, [&](const Item& item, const AwaitTurn&) -> Result {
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
  const auto repair_one = [&](const Conversion& files, const AwaitTurn& await_turn) -> Result {
    Model model = load(files);
    RepairOptions options = job.options;
    options.goal = job.goal.value_or(default_goal(format_of(files.output)));
    Meter meter(job.time_limit, !is_batch);
    options.progress = std::ref(meter);
    RepairReport report = repair(model, format_of(files.output), options);
    meter.clear();
    const bool has_parts = model.parts.size() > 1;
    if (must_save_in_turn(model, files.output)) await_turn();
    save_repaired(std::move(model), files, options, report);
    return {report.ok() ? exit_ok : exit_defects,
            [=, json = job.json || is_batch, goal = options.goal, report = std::move(report)] {
              json ? print_json(files.input, files.output, goal, report)
                   : print_text(files.input, files.output, goal, report, has_parts);
            }};
  };
  return for_each_conversion(job.batch, job.conversion, repair_one);
}

int run_convert(const ConvertJob& job) {
  const auto convert_one = [&](const Conversion& files, const AwaitTurn& await_turn) -> Result {
    const bool writes = !files.output.empty() || !job.stats;
    if (files.is_export && !files.output.empty() && !holds_buffers(format_of(files.output)))
      throw Error(fmt::format(
          "{}: export writes .glb, .gltf, .bin or .json; for other formats use 'hem convert'",
          files.output.string()));
    Model model = writes ? load(files) : cli::load(files.input, files.read);
    const ExportStats stats = job.stats ? compare_forms(model, files.buffers) : ExportStats();
    std::string levels;
    if (writes) {
      if (must_save_in_turn(model, files.output)) await_turn();
      if (job.lods.empty())
        save(std::move(model), files);
      else
        levels = save_lods(std::move(model), files, job.lods);
    }
    return {exit_ok, [=, &job] {
              if (!job.batch.out_dir.empty())
                return print_json_done(files.input, files.output, job.lods.size(), false);
              fmt::print("{}", levels);
              if (job.stats) print_text(files.input, stats);
            }};
  };
  Batch batch = job.batch;
  batch.levels = job.lods.size();
  Conversion conversion = job.conversion;
  conversion.read.may_stay_split = only_reorders(job);
  return for_each_conversion(batch, std::move(conversion), convert_one);
}

}  // namespace hem::cli
