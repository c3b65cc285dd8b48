#include "hem/core/check/check.h"

#include <utility>

#include "hem/core/detect/ledger.h"
#include "hem/core/detect/overlaps.h"

namespace hem {
namespace {

struct Findings {
  Defects defects;
  Census census;
  Index open_borders = 0;
};

Findings check_part(const Soup& soup, const CheckOptions& options) {
  std::optional<Soup> mended;
  SurfaceReport report = rehearse_surface_repair(soup, {.tolerance = options.tolerance}, mended);
  Findings findings{std::move(report.mended), report.before, report.borders.size()};
  if (options.goal == Goal::surface) return findings;
  const Soup& surface = mended ? *mended : soup;
  const Origins* origins = mended ? &report.origins : nullptr;
  Ledger ledger(findings.defects, surface, origins);
  ledger.add_holes(report.borders);
  ledger.add_self_intersections(find_self_intersections(surface, report.borders, origins));
  return findings;
}

}  // namespace

std::string_view name(Severity severity) {
  return std::array{"error", "note", "ignored"}[std::to_underlying(severity)];
}

Severity CheckReport::severity(DefectKind kind) const {
  if (std::ranges::contains(options.ignored, kind)) return Severity::ignored;
  return is_note(kind) && !options.strict ? Severity::note : Severity::error;
}

bool CheckReport::ok() const {
  return std::ranges::all_of(defect_kinds, [&](DefectKind kind) {
    return defects[kind].empty() || severity(kind) != Severity::error;
  });
}

CheckReport check(const Model& model, const CheckOptions& options) {
  std::vector<Findings> findings(model.parts.size());
  const std::vector<std::optional<double>> tolerances = in_parts(model, options.tolerance);
  run_tasks(count(findings), [&](Index i) {
    const Part& part = model.parts[i];
    findings[i] =
        check_part(part.soup, {part.is_support ? Goal::surface : options.goal, tolerances[i]});
  });
  CheckReport report;
  report.options = options;
  report.bounds = bounds(model);
  report.census = total_census(model, [&](Index part) { return findings[part].census; });
  for (Index part = 0; part < count(findings); ++part) {
    report.defects.append(std::move(findings[part].defects), part);

    report.open_borders += findings[part].open_borders;
  }
  for (std::size_t i = 0; i < model.missing.size(); ++i)
    report.defects[DefectKind::missing_resource].push_back({0, Vec3::Zero(), {}, {}});
  return report;
}

}  // namespace hem
