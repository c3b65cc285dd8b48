#include "hem/core/repair/surface.h"

#include "hem/core/detect/faces.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/repair/mend_faces.h"
#include "hem/core/repair/restitch.h"
#include "hem/core/repair/split_sides.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// Real models settle in under ten rounds; the limit only guards against a cycle.
constexpr int most_rounds = 50;

/// Each round surveys the soup and mends the most basic kind of defect that it finds, since that
/// kind can hide or mimic the later ones. The last round finds nothing, which verifies the result.
class SurfaceRepair {
 public:
  SurfaceRepair(Soup& soup, const SurfaceOptions& options)
      : soup_(soup),
        options_(options),
        steps_(options.steps),
        ledger_(report_.mended, soup, &report_.origins) {}

  SurfaceReport run() && {
    report_.origins = Origins::of(soup_);
    report_.settled = false;
    if (steps_.non_finite) remove_non_finite();
    for (int round = 0; round < most_rounds && !report_.settled; ++round) {
      const Patch patch = next_patch(round == 0);
      report_.settled = patch.empty();
      if (!report_.settled) apply(patch);
    }
    if (was_used_.empty()) {
      report_.before.shells = report_.after.shells;
    } else {
      drop_abandoned_vertices();
    }
    return std::move(report_);
  }

 private:
  void apply(const Patch& patch) {
    if (was_used_.empty()) {
      was_used_ = used_vertices(soup_);
      report_.before.shells = components(soup_).size();
    }
    patch.apply(soup_, &report_.origins);
  }

  void remove_non_finite() {
    const std::vector<Index> vertices = find_non_finite_vertices(soup_);
    if (vertices.empty()) return;
    ledger_.add_vertices(DefectKind::non_finite_vertex, vertices);
    apply(drop_corners_at(soup_, vertices));
    const auto is_bad = [&](Index vertex) { return !is_finite(soup_.positions[vertex]); };
    for (const Index vertex : vertices) was_used_[vertex] = 1;
    std::erase_if(soup_.points, is_bad);
    const Lists lines = std::exchange(soup_.lines, {});
    for (Index i = 0; i < lines.size(); ++i) {
      const std::span<const Index> line = lines[i];
      for_each_run(line, is_bad, [&](std::span<const Index> stretch) {
        if (stretch.size() >= 2 && !is_bad(stretch[0])) soup_.lines.push_back(stretch);
      });
    }
  }

  Patch next_patch(bool is_first) {
    const Survey survey(soup_, tolerance_for(soup_, options_.tolerance));
    report_.after.has_volume = survey.is_balanced();
    if (is_first) report_.before.has_volume = report_.after.has_volume && was_used_.empty();
    if (steps_.degenerate)
      if (const std::vector<Index> faces = find_degenerate_faces(survey); !faces.empty())
        return mend_degenerate(survey, faces);
    if (steps_.duplicates)
      if (const std::vector<Index> faces = find_duplicate_faces(survey); !faces.empty()) {
        ledger_.add_faces(DefectKind::duplicate_face, faces);
        return drop_faces(soup_, faces);
      }
    if (steps_.cracks || !survey.has_shared_spots()) return mend_connectivity(survey);
    return mend_connectivity(Survey(soup_, survey.tolerance, Survey::Match::by_index));
  }

  Patch mend_degenerate(const Survey& survey, const std::vector<Index>& faces) {
    // A face may take two rounds, but counts once.
    std::vector<Index> fresh;
    for (const Index face : faces) {
      const Index origin = report_.origins.faces[face];
      if (origin >= was_degenerate_.size()) was_degenerate_.resize(origin + 1);
      if (std::exchange(was_degenerate_[origin], 1) == 0) fresh.push_back(face);
    }
    ledger_.add_faces(DefectKind::degenerate_face, fresh);
    return mend_degenerate_faces(survey, faces);
  }

  Patch mend_connectivity(const Survey& survey) {
    Patch patch(soup_);
    const Stitching stitching = stitch(survey);
    if (steps_.t_junctions) {
      const std::vector<TJunction> junctions = find_t_junctions(survey, stitching);
      ledger_.add_t_junctions(junctions);
      split_sides(soup_, junctions, patch);
      if (!patch.empty()) return patch;
    }

    const std::vector<Index> cracks = find_cracks(survey, stitching);
    ledger_.add_cracks(stitching, cracks);
    if (steps_.non_manifold) {
      ledger_.add_cuts(survey, stitching, find_non_manifold_vertices(survey, stitching));
      weld_and_cut(survey, stitching, patch);
    } else if (!cracks.empty()) {
      weld(survey, stitching, cracks, patch);
    }

    const Facing facing = find_facing(survey, stitching);
    if (steps_.orientation) {
      ledger_.add_facing(stitching, facing);
      for (const Index face :
           indices_where(soup_.faces.size(), [&](Index f) { return facing.reversed[f] != 0; }))
        patch.reverse_face(face);
    }
    if (!std::exchange(has_counted_cavities_, true)) report_.before.cavities = facing.cavities;
    report_.after.shells = stitching.shells.size();
    report_.after.cavities = facing.cavities;
    if (patch.empty()) report_.borders = find_border_loops(survey, stitching);
    return patch;
  }

  /// Removes the vertices that repair left without a use.
  void drop_abandoned_vertices() {
    const std::vector<std::uint8_t> used = used_vertices(soup_);
    const std::vector<Index> kept = indices_where(soup_.vertex_count(), [&](Index v) {
      return used[v] != 0 || was_used_[report_.origins.vertices[v]] == 0;
    });
    if (kept.size() == used.size()) return;
    keep_vertices(soup_, kept);
    report_.origins.vertices = gather(report_.origins.vertices, kept);
  }

  Soup& soup_;
  const SurfaceOptions& options_;
  const Steps& steps_;
  SurfaceReport report_;
  Ledger ledger_;
  std::vector<std::uint8_t> was_used_;        // by the input's vertex; empty until the first change
  std::vector<std::uint8_t> was_degenerate_;  // by the input's face
  bool has_counted_cavities_ = false;
};

SurfaceReport run_only(bool Steps::* step, Soup& soup, std::optional<double> tolerance = {}) {
  Steps steps{false, false, false, false, false, false, false};
  steps.*step = true;
  return repair_surface(soup, {steps, tolerance});
}

}  // namespace

SurfaceReport repair_surface(Soup& soup, const SurfaceOptions& options) {
  validate(soup);
  return SurfaceRepair(soup, options).run();
}

SurfaceReport remove_non_finite_vertices(Soup& soup) { return run_only(&Steps::non_finite, soup); }
SurfaceReport remove_degenerate_faces(Soup& soup) { return run_only(&Steps::degenerate, soup); }
SurfaceReport remove_duplicate_faces(Soup& soup) { return run_only(&Steps::duplicates, soup); }
SurfaceReport cut_non_manifold(Soup& soup) { return run_only(&Steps::non_manifold, soup); }
SurfaceReport orient_faces(Soup& soup) { return run_only(&Steps::orientation, soup); }

SurfaceReport close_cracks(Soup& soup, std::optional<double> tolerance) {
  return run_only(&Steps::cracks, soup, tolerance);
}

SurfaceReport split_t_junctions(Soup& soup, std::optional<double> tolerance) {
  return run_only(&Steps::t_junctions, soup, tolerance);
}

}  // namespace hem
