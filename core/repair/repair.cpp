#include "hem/core/repair/repair.h"

#include "hem/core/check/check.h"
#include "hem/core/io/fit.h"
#include "hem/core/io/source.h"
#include "hem/core/process/improve.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// How often saving may undo a repair before the result is left as it is.
constexpr int most_attempts = 4;

/// The outcome of repairing each part once.
struct Pass {
  Defects mended;
  Census before, after;
  bool settled = true;
};

Pass repair_parts(Model& model, const SurfaceOptions& options) {
  Pass pass;

  std::vector<SurfaceReport> reports(model.parts.size());
  const std::vector<std::optional<double>> tolerances = in_parts(model, options.tolerance);
  run_tasks(count(reports), [&](Index i) {
    SurfaceOptions own = options;
    own.tolerance = tolerances[i];
    if (model.parts[i].is_support) own.fill_holes.reset();
    reports[i] = repair_surface(model.parts[i].soup, own);
  });
  pass.before = total_census(model, [&](Index i) { return reports[i].before; });
  pass.after = total_census(model, [&](Index i) { return reports[i].after; });
  for (Index i = 0; i < count(reports); ++i) {
    pass.mended.append(std::move(reports[i].mended), i);
    pass.settled = pass.settled && reports[i].settled;
  }
  return pass;
}

/// Cuts part coincident vertices, which saving as STL joins again however often they are made.
bool are_all_cuts(const Defects& defects) {
  return std::ranges::all_of(defect_kinds, [&](DefectKind kind) {
    return defects[kind].empty() || kind == DefectKind::non_orientable ||
           kind == DefectKind::non_manifold_edge || kind == DefectKind::non_manifold_vertex;
  });
}

RepairReport repair_as_surfaces(Model& model, Format format, SurfaceOptions surface) {
  Pass pass = repair_parts(model, surface);
  surface.fill_holes.reset();
  RepairReport report{std::move(pass.mended), {}, {}, pass.before, pass.after, {}};
  bool is_verified = pass.settled && surface.steps == Steps{};
  for (int attempt = 1; as_saved(model, format); ++attempt) {
    is_verified = false;
    if (attempt == most_attempts) break;
    Model again = model;
    pass = repair_parts(again, surface);
    report.after = pass.before;
    if (are_all_cuts(pass.mended) && (format == Format::stl || pass.mended.empty())) {
      is_verified = surface.steps == Steps{};
      if (is_verified) report.remaining = std::move(pass.mended);
      break;
    }
    model = std::move(again);
    report.after = pass.after;
    for (const DefectKind kind : defect_kinds)
      if (format != Format::stl ||
          (kind != DefectKind::non_manifold_edge && kind != DefectKind::non_manifold_vertex))
        report.mended_after_saving[kind].append(std::move(pass.mended[kind]), 0);
    is_verified = pass.settled && surface.steps == Steps{};
  }
  if (!is_verified) {
    Model again = model;
    pass = repair_parts(again, {.tolerance = surface.tolerance});
    report.after = pass.before;
    report.remaining = std::move(pass.mended);
  }
  return report;
}

/// STL's readers take its numbers for float32, even where they are text.
Precision precision_of(const Soup& soup, Format format, const Model& model) {
  if (format == Format::obj || format == Format::off) return {};
  return {format != Format::ply || soup.precision == Scalar::float32,
          saved_origin(soup, format, model)};
}

/// A support is mended as a surface, whatever the goal.
SolidReport repair_support(Soup& soup, const SolidOptions& options) {
  triangulate(soup);
  if (options.precision.is_float32) round_positions(soup, options.precision.origin);
  SurfaceReport report = repair_surface(soup, {.tolerance = options.tolerance});
  return {std::move(report.mended), {}, report.before, report.after, {}, false, report.settled};
}

RepairReport repair_solids(Model& model, Format format, const RepairOptions& options) {
  std::vector<SolidReport> reports(model.parts.size());
  const auto tolerances = in_parts(model, options.surface.tolerance);
  const auto thicknesses = in_parts(model, options.thickness);

  run_tasks(count(reports), [&](Index i) {
    Soup& soup = model.parts[i].soup;
    const SolidOptions own{tolerances[i], thicknesses[i], precision_of(soup, format, model),
                           options.progress};
    reports[i] = model.parts[i].is_support ? repair_support(soup, own) : repair_solid(soup, own);
  });
  RepairReport report;
  report.before = total_census(model, [&](Index i) { return reports[i].before; });
  report.after = total_census(model, [&](Index i) { return reports[i].after; });
  for (Index i = 0; i < count(reports); ++i) {
    report.mended.append(std::move(reports[i].mended), i);
    report.changes += reports[i].changes;
    report.was_stopped |= !reports[i].is_finished;
  }
  // The last round of repair is itself an exact check, of positions that saving should not change.
  const bool is_as_repaired = !as_saved(model, format) && !report.was_stopped;
  if (is_as_repaired && report.mended.empty()) return report;
  if (is_as_repaired && std::ranges::all_of(reports, &SolidReport::was_uncrossed)) {
    const CheckReport surface = check(model, {.tolerance = options.surface.tolerance});
    if (surface.ok() && surface.open_borders == 0) return report;
  }
  CheckReport checked = check(model, {.goal = Goal::solid, .tolerance = options.surface.tolerance});
  for (const DefectKind kind : defect_kinds)
    if (!is_note(kind)) report.remaining[kind] = std::move(checked.defects[kind]);
  return report;
}

/// In one solid with the part, a support would be plastic that cannot be broken off.
void leave_out_supports(Model& model) {
  for (Part& part : model.parts) {
    if (!part.is_support) continue;
    part = {};
    model.note_dropped("supports");
  }
}

}  // namespace

RepairReport repair(Model& model, Format format, const RepairOptions& options) {
  if ((options.goal == Goal::solid || options.improve) && options.surface.steps != Steps{})
    throw Error(
        "a solid needs all steps of repair, as does improving; only a surface can do without some");
  const bool merges = options.merge_parts || !holds_parts(format);
  const bool is_kept = keeps_source(model, format) && !(merges && model.instances.size() > 1);
  if (!is_kept) {
    if (merges && options.goal == Goal::solid) leave_out_supports(model);
    leave_source(model);
    if (!holds_parts(format) && model.instances.size() > 1) model.note_dropped("separate objects");
    if (!is_gltf(format)) bake_instances(model);
    if (merges) merge_parts(model);
  }
  const auto run = [&] {
    return options.goal == Goal::surface ? repair_as_surfaces(model, format, options.surface)
                                         : repair_solids(model, format, options);
  };
  RepairReport report = run();
  if (!options.improve || !report.ok() || report.was_stopped) return report;

  const auto tolerances = in_parts(model, options.improve == 0 ? std::nullopt : options.improve);
  for (Index i = 0; i < count(tolerances); ++i)
    report.improvements += improve(model.parts[i].soup, tolerances[i]);
  if (report.improvements == 0) return report;
  RepairReport again = run();
  report.mended_after_saving.append(std::move(again.mended), 0);
  report.remaining = std::move(again.remaining);
  report.after = again.after;
  return report;
}

}  // namespace hem
