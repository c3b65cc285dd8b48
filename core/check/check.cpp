#include "hem/core/check/check.h"

#include "hem/core/detect/faces.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/repair/surface.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// A copy with only what the detectors read.
Soup skeleton(const Soup& soup) {
  Soup copy{
      .positions = tabulate<Vec3>(soup.vertex_count(), [&](Index v) { return soup.positions[v]; }),
      .faces = soup.faces,
      .precision = soup.precision};
  for (const std::string_view name : {channel::material, channel::group})
    if (const Channel* labels = soup.attributes.find(name, Domain::face))
      copy.attributes.set(*labels);
  return copy;
}

struct Findings {
  Defects defects;
  Census census;
  Index open_borders = 0;
};

Findings check_part(const Soup& soup, const CheckOptions& options) {
  Soup mended = skeleton(soup);
  SurfaceReport report = repair_surface(mended, {.tolerance = options.tolerance});
  Findings findings{std::move(report.mended), report.before, report.borders.size()};
  if (options.goal == Goal::solid)
    Ledger(findings.defects, mended, &report.origins).add_holes(report.borders);

  Ledger ledger(findings.defects, soup);
  ledger.add_vertices(DefectKind::unused_vertex, find_unused_vertices(soup));
  ledger.add_faces(DefectKind::sliver_face, find_sliver_faces(soup));
  if (!soup.faces.all_triangles())
    ledger.add_faces(DefectKind::non_planar_face,
                     find_non_planar_faces(soup, tolerance_for(soup, options.tolerance)));
  return findings;
}

}  // namespace

std::string_view name(Severity severity) {
  return std::array{"error", "note", "ignored"}[static_cast<std::size_t>(severity)];
}

Severity CheckReport::severity(DefectKind kind) const {
  if (std::ranges::count(options.ignored, kind) > 0) return Severity::ignored;
  return is_note(kind) && !options.strict ? Severity::note : Severity::error;
}

bool CheckReport::ok() const {
  return std::ranges::all_of(defect_kinds, [&](DefectKind kind) {
    return defects[kind].empty() || severity(kind) != Severity::error;
  });
}

CheckReport check(const Model& model, const CheckOptions& options) {
  std::vector<Findings> findings(model.parts.size());
  run_tasks(count(findings),
            [&](Index part) { findings[part] = check_part(model.parts[part].soup, options); });

  CheckReport report;
  report.options = options;
  report.bounds = bounds(model);
  double enclosed = 0;
  bool has_volume = true;
  for (Index part = 0; part < count(findings); ++part) {
    const Soup& soup = model.parts[part].soup;
    report.defects.append(std::move(findings[part].defects), part);
    report.vertices += soup.vertex_count();
    report.faces += soup.faces.size();
    report.components += findings[part].census.shells;
    report.open_borders += findings[part].open_borders;
    report.area += area(soup);
    has_volume = has_volume && findings[part].census.has_volume;
    if (has_volume) enclosed += volume(soup);
  }
  if (has_volume) report.volume = enclosed;
  for (std::size_t i = 0; i < model.missing.size(); ++i)
    report.defects[DefectKind::missing_resource].push_back({0, Vec3::Zero(), {}, {}});
  return report;
}

}  // namespace hem
