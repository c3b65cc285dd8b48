#include "hem/apps/cli/conversion.h"

#include <fmt/format.h>

#include "hem/apps/cli/console.h"
#include "hem/core/check/check.h"
#include "hem/core/io/fit.h"
#include "hem/core/io/format.h"
#include "hem/core/io/source.h"

namespace hem::cli {

void adapt(Model& model, const Conversion& job) {
  const Format format = format_of(job.output);
  // Text PLY stays text. STL is binary unless asked, as its readers take numbers for float32
  // anyway.
  model.is_text = job.as_text.value_or(model.is_text && format == Format::ply &&
                                       format_of(job.input) == format);

  const Frame target = saved_frame(model, format, job.buffers);
  if ((job.frame.metres_per_unit && !target.metres_per_unit) || (job.frame.up && !target.up))
    warn(fmt::format("{} has no {}, so --{} changes nothing; see --scale", name(format),
                     target.up ? "unit" : "unit or up axis",
                     job.frame.metres_per_unit ? "units" : "up"));
  if (job.frame.metres_per_unit) model.frame.metres_per_unit = job.frame.metres_per_unit;
  if (job.frame.up) model.frame.up = job.frame.up;
  const std::string change = convert_to_saved_frame(model, format, job.buffers, job.scale);
  if (!change.empty()) warn(fmt::format("{}: {}", job.output.string(), change));
}

std::string write(Model model, const Conversion& job) {
  ExportOptions options = job.buffers;
  if (!job.is_export && keeps_source(model, format_of(job.output)))
    options.flatten.order = Order::given;
  const std::vector<std::string> dropped = save_model(std::move(model), job.output, options);
  return dropped.empty()
             ? ""
             : fmt::format("{} does not keep: {}", job.output.string(), fmt::join(dropped, ", "));
}

std::vector<std::string> write_edited(Model model, const Conversion& job) {
  if (std::ranges::all_of(model.parts, [](const Part& part) { return part.soup.faces.empty(); }))
    throw Error(fmt::format("{}: no face is left to write", job.output.string()));
  adapt(model, job);
  Model saved = model;
  std::vector<std::string> notes{write(std::move(model), job)};
  const Format format = format_of(job.output);
  as_saved(saved, format);
  CheckReport report = check(saved, {.goal = default_goal(format)});
  for (const DefectKind kind : defect_kinds)
    if (is_note(kind)) report.defects[kind] = {};
  if (!report.ok())
    notes.push_back(fmt::format("{} has {}, which 'hem repair' mends", job.output.string(),
                                report.defects.summary()));
  std::erase(notes, "");
  return notes;
}

}  // namespace hem::cli
