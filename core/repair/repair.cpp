#include "hem/core/repair/repair.h"

#include "hem/core/check/check.h"
#include "hem/core/io/fit.h"

namespace hem {
namespace {

/// How often saving may undo a repair before the result is left as it is.
constexpr int most_attempts = 4;

/// The outcome of repairing each part once.
struct Pass {
  Defects mended;
  Census before{.volume = 0};
  Census after{.volume = 0};
  bool settled = true;
};

Pass repair_parts(Model& model, const SurfaceOptions& options) {
  Pass pass;

  std::vector<SurfaceReport> reports(model.parts.size());
  run_tasks(count(reports),
            [&](Index i) { reports[i] = repair_surface(model.parts[i].soup, options); });
  for (Index i = 0; i < count(reports); ++i) {
    pass.before += reports[i].before;
    pass.after += reports[i].after;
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

RepairReport repair_surfaces(Model& model, Format format, SurfaceOptions surface) {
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
Precision precision_of(const Soup& soup, Format format) {
  if (format == Format::glb) return {true, float_origin(soup)};
  return {format == Format::stl || (format == Format::ply && soup.precision == Scalar::float32)};
}

RepairReport repair_solids(Model& model, Format format, const SolidOptions& options) {
  std::vector<SolidReport> reports(model.parts.size());
  run_tasks(count(reports), [&](Index i) {
    SolidOptions own = options;
    own.precision = precision_of(model.parts[i].soup, format);
    reports[i] = repair_solid(model.parts[i].soup, own);
  });
  RepairReport report{{}, {}, {}, {.volume = 0}, {.volume = 0}, {}};
  for (Index i = 0; i < count(reports); ++i) {
    report.mended.append(std::move(reports[i].mended), i);
    report.before += reports[i].before;
    report.after += reports[i].after;
    report.changes += reports[i].changes;
    report.was_stopped |= !reports[i].is_finished;
  }
  // The last round of repair is itself an exact check, of positions that saving should not change.
  const bool is_verified = !report.was_stopped && report.mended.empty();
  if (!as_saved(model, format) && is_verified) return report;
  CheckReport checked = check(model, {.goal = Goal::solid, .tolerance = options.tolerance});
  for (const DefectKind kind : defect_kinds)
    if (!is_note(kind)) report.remaining[kind] = std::move(checked.defects[kind]);
  return report;
}

}  // namespace

RepairReport repair(Model& model, Format format, const RepairOptions& options) {
  if (options.goal == Goal::solid && options.surface.steps != Steps{})
    throw Error("a solid needs all steps of repair; only a surface can do without some");
  SurfaceOptions surface = options.surface;
  std::optional<double> thickness = options.thickness;
  if ((options.merge_parts || format != Format::glb) && !model.instances.empty()) {
    const double scale = std::cbrt(std::abs(model.instances[0].transform.linear().determinant()));
    if (surface.tolerance) *surface.tolerance *= scale;
    if (thickness) *thickness *= scale;
    bake_instances(model);
  }
  if (!holds_parts(format) && model.parts.size() > 1) model.note_dropped("separate objects");
  if (options.merge_parts || !holds_parts(format)) merge_parts(model);
  return options.goal == Goal::surface
             ? repair_surfaces(model, format, surface)
             : repair_solids(model, format, {surface.tolerance, thickness, {}, options.progress});
}

}  // namespace hem
