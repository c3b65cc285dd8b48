#include "hem/apps/cli/saving.h"

#include "hem/apps/cli/console.h"
#include "hem/core/base/error.h"
#include "hem/core/soup/positions.h"

namespace hem::cli {
namespace {

/// glTF keeps neither polygons nor which of the vertices in one place belong together.
bool may_be_read_otherwise(const Part& part) {
  const std::vector<Index> first = first_at_same_position(part.soup.positions);
  return !part.soup.faces.all_triangles() ||
         any_index(count(first), [&](Index v) { return first[v] != v; });
}

/// Reads a repaired glTF again, and mends it until it comes back sound.
void settle_saved(const Path& file, const RepairOptions& given, RepairReport& report) {
  constexpr int most_attempts = 3;
  const RepairOptions options{.goal = given.goal,
                              .surface = {.tolerance = given.surface.tolerance}};
  for (int attempt = 0;; ++attempt) {
    Model model = read_model(file);
    report.remaining = repair(model, format_of(file), options).mended;
    if (report.ok() || attempt == most_attempts || given.surface.steps != Steps{}) return;
    report.mended_after_saving.append(std::move(report.remaining), 0);
    write(std::move(model), {.input = file, .output = file});
  }
}

}  // namespace

int working_on(const Path& file, const std::function<int()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc& failure) {
    throw Error(file.string() + ": " + cause_of(failure));
  } catch (const TooLarge& failure) {
    throw Error(file.string() + ": " + failure.what());
  }
}

Model load(const Conversion& job) {
  if (job.output.empty()) throw Error("-o or --out-dir is missing");
  format_of(job.output);  // fails before any work is done
  Model model = cli::load(job.input, job.read);
  adapt(model, job);
  return model;
}

void save(Model model, const Conversion& job) {
  if (const std::string loss = write(std::move(model), job); !loss.empty()) warn(loss);
}

void save_repaired(Model model, const Conversion& job, const RepairOptions& options,
                   RepairReport& report) {
  const bool needs_rereading = is_gltf(format_of(job.output)) && report.ok() &&
                               std::ranges::any_of(model.parts, may_be_read_otherwise);
  save(std::move(model), job);
  if (needs_rereading) settle_saved(job.output, options, report);
}

}  // namespace hem::cli
