#include "hem/core/repair/surface.h"

#include <unordered_set>

#include "hem/core/detect/faces.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/holes/fill.h"
#include "hem/core/repair/mend_faces.h"
#include "hem/core/repair/restitch.h"
#include "hem/core/repair/scope.h"
#include "hem/core/repair/split_sides.h"
#include "hem/core/soup/deformation.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// Real models settle in under ten rounds; the limit only guards against a cycle.
constexpr int most_rounds = 50;

/// A copy with only what the detectors read.
Soup skeleton(const Soup& soup) {
  Soup copy{
      .positions = tabulate<Vec3>(soup.vertex_count(), [&](Index v) { return soup.positions[v]; }),
      .faces = soup.faces,
      .precision = soup.precision};
  for (const std::string_view name : {channel::material, channel::group})
    if (const Channel* labels = soup.attributes.find(name, Domain::face))
      copy.attributes.set(*labels);
  for (const Channel& channel : soup.attributes)
    if (deforms(channel)) copy.attributes.set(channel);
  return copy;
}

void measure(const Survey& survey, Census& census) {
  const Index faces = survey.faces.size();
  census.vertices = survey.soup.vertex_count();
  census.faces = faces;
  census.area = sum<double>(faces, [&](Index face) { return survey.size(face).area; });
  census.volume.reset();
  if (survey.is_balanced())
    census.volume = sum<double>(faces, [&](Index face) { return survey.size(face).cone; });
}

/// Each round surveys the soup and mends the most basic kind of defect that it finds, since that
/// kind can hide or mimic the later ones. The last round finds nothing, which verifies the result.
class SurfaceRepair {
 public:
  /// `writable` is called before the first change, for the soup to change: this one or a copy.
  SurfaceRepair(const Soup& soup, const SurfaceOptions& options, bool takes_notes,
                std::function<Soup&()> writable, Scope scope = {})
      : soup_(&soup),
        scope_(std::move(scope)),
        options_(options),
        steps_(options.steps),
        takes_notes_(takes_notes),
        writable_(std::move(writable)) {}

  SurfaceReport run() && {
    validate(*soup_);
    report_.settled = false;
    for (int round = 0; round < most_rounds; ++round) {
      tell(options_.progress, "mending the surface", 1 - 1 / (1 + round / 2.0));
      const Patch patch =
          round == 0 ? first_patch()
                     : next_patch(Survey(*soup_, tolerance(), focus_, report_.origins.faces));
      report_.settled = patch.empty();
      if (report_.settled) break;
      patch.mark_touched(soup_->faces, focus_.vertices);
      patch.apply(changeable(), &report_.origins);
    }
    if (changed_ == nullptr) {
      report_.before = report_.after;
    } else {
      drop_abandoned_vertices(*changed_, was_used_, report_.origins);
      report_.after.vertices = soup_->vertex_count();
    }
    return std::move(report_);
  }

 private:
  Ledger ledger() {
    return {report_.mended, *soup_, changed_ == nullptr ? nullptr : &report_.origins};
  }

  Soup& changeable() {
    if (changed_ == nullptr) {
      was_used_ = used_vertices(*soup_);
      report_.before.shells = component_count(*soup_);
      report_.origins = Origins::of(*soup_);
      soup_ = changed_ = &writable_();
    }
    return *changed_;
  }

  Tolerance tolerance() const { return tolerance_for(*soup_, options_.tolerance); }

  bool has_side(Index side) const {
    return scope_.has_vertex(report_.origins, soup_->faces.vertex(side)) &&
           scope_.has_vertex(report_.origins, soup_->faces.vertex(soup_->faces.next(side)));
  }

  std::vector<Index> faces_in_scope(DefectKind kind, std::vector<Index> faces) const {
    std::erase_if(faces, [&](Index face) {
      return !scope_.takes(kind) || !scope_.has_face(report_.origins, face);
    });
    return faces;
  }

  Patch first_patch() {
    Survey survey(*soup_, tolerance());
    measure(survey, report_.before);
    if (takes_notes_) take_notes(survey);
    Patch patch = steps_.non_finite ? mend_non_finite() : Patch(*soup_);
    if (patch.empty()) patch = next_patch(survey);
    focus_ = std::move(survey).focus();
    return patch;
  }

  Patch next_patch(const Survey& survey) {
    if (Patch patch = mend_faces(survey); !patch.empty()) return patch;
    Patch patch =
        steps_.cracks || !survey.has_shared_spots()
            ? mend_connectivity(survey)
            : mend_connectivity(Survey(*soup_, survey.tolerance, Survey::Match::by_index));
    if (patch.empty()) measure(survey, report_.after);
    return patch;
  }

  void take_notes(const Survey& survey) {
    ledger().add_vertices(DefectKind::unused_vertex, find_unused_vertices(survey));
    ledger().add_faces(DefectKind::sliver_face, find_sliver_faces(survey));
    ledger().add_faces(DefectKind::non_planar_face, find_non_planar_faces(survey));
  }

  /// The vertices themselves go at the end, with all that are abandoned.
  Patch mend_non_finite() {
    std::vector<Index> vertices = find_non_finite_vertices(*soup_);
    std::erase_if(vertices, [&](Index vertex) {
      return !scope_.takes(DefectKind::non_finite_vertex) ||
             !scope_.has_vertex(report_.origins, vertex);
    });
    if (vertices.empty()) return Patch(*soup_);
    ledger().add_vertices(DefectKind::non_finite_vertex, vertices);
    report_.before.volume.reset();
    Soup& soup = changeable();
    for (const Index vertex : vertices) was_used_[vertex] = 1;
    const auto is_bad = [&](Index vertex) { return contains(vertices, vertex); };
    std::erase_if(soup.points, is_bad);
    const Lists lines = std::exchange(soup.lines, {});
    for (Index i = 0; i < lines.size(); ++i) {
      const std::span<const Index> line = lines[i];
      for_each_run(line, is_bad, [&](std::span<const Index> stretch) {
        if (stretch.size() >= 2 && !is_bad(stretch[0])) soup.lines.push_back(stretch);
      });
    }
    return drop_corners_at(soup, vertices);
  }

  Patch mend_faces(const Survey& survey) {
    std::vector<Index> degenerate =
        steps_.degenerate
            ? faces_in_scope(DefectKind::degenerate_face, find_degenerate_faces(survey))
            : std::vector<Index>{};
    Patch patch = mend_degenerate_faces(survey, degenerate);
    // A face may take two rounds, but counts once.
    std::erase_if(degenerate, [&](Index face) {
      return !was_degenerate_.insert(changed_ == nullptr ? face : report_.origins.faces[face])
                  .second;
    });
    ledger().add_faces(DefectKind::degenerate_face, degenerate);
    if (!steps_.duplicates) return patch;

    // Those that the patch has just split are found again in the next round.
    const std::vector<Index> replaced = as_set(patch.removed_faces());
    std::vector<Index> duplicates =
        faces_in_scope(DefectKind::duplicate_face, find_duplicate_faces(survey));
    std::erase_if(duplicates, [&](Index face) { return contains(replaced, face); });
    ledger().add_faces(DefectKind::duplicate_face, duplicates);
    for (const Index face : duplicates) patch.remove_face(face);
    return patch;
  }

  Patch mend_connectivity(const Survey& survey) {
    Patch patch(*soup_);
    const Stitching stitching = stitch(survey);
    if (steps_.t_junctions && scope_.takes(DefectKind::t_junction)) {
      std::vector<TJunction> junctions = find_t_junctions(survey, stitching);
      std::erase_if(junctions, [&](const TJunction& t) {
        return !has_side(t.side) || !scope_.has_vertex(report_.origins, t.vertex);
      });
      ledger().add_t_junctions(junctions);
      split_sides(*soup_, junctions, patch);
      if (!patch.empty()) return patch;
    }

    std::vector<Index> cracks = find_cracks(survey, stitching);
    std::erase_if(cracks, [&](Index side) {
      return !scope_.takes(DefectKind::crack) ||
             !(has_side(side) || has_side(stitching.twin[side]));
    });
    ledger().add_cracks(stitching, cracks);
    if (steps_.non_manifold && scope_.takes(DefectKind::non_manifold_edge)) {
      ledger().add_cuts(survey, stitching, find_non_manifold_vertices(survey, stitching));
      const auto is_in_scope = [&](Index spot) {
        return std::ranges::any_of(survey.adjacency().corners_at[spot], [&](Index corner) {
          return scope_.has_vertex(report_.origins, survey.faces.vertex(corner));
        });
      };
      weld_and_cut(survey, stitching, filter(survey.loose_spots(), is_in_scope), patch);
    } else if (!cracks.empty()) {
      weld(survey, stitching, cracks, patch);
    }

    const Facing facing = find_facing(survey, stitching);
    if (steps_.orientation) {
      ledger().add_facing(stitching, facing);
      for (const Index face : faces_in_scope(DefectKind::flipped_face, facing.reversed))
        patch.reverse_face(face);
    }
    if (!std::exchange(has_counted_cavities_, true)) report_.before.cavities = facing.cavities;
    report_.after.shells = stitching.shells.size();
    report_.after.cavities = facing.cavities;
    if (!patch.empty()) return patch;
    report_.borders = find_border_loops(survey, stitching);
    if (!options_.fill_holes || std::exchange(has_filled_, true)) return patch;
    Lists rims;
    for (Index loop = 0; loop < report_.borders.size(); ++loop)
      if (std::ranges::all_of(report_.borders[loop], [&](Index side) { return has_side(side); }))
        rims.push_back(report_.borders[loop]);
    Filling filling = fill_holes(*soup_, rims, {*options_.fill_holes}, options_.progress);
    ledger().add_holes(filling.filled);
    return std::move(filling.patch);
  }

  const Soup* soup_;
  Scope scope_;
  Soup* changed_ = nullptr;
  const SurfaceOptions& options_;
  const Steps& steps_;
  bool takes_notes_;
  std::function<Soup&()> writable_;
  SurfaceReport report_;
  Survey::Focus focus_;
  std::vector<std::uint8_t> was_used_;        // by the input's vertex
  std::unordered_set<Index> was_degenerate_;  // the input's faces
  bool has_counted_cavities_ = false;
  bool has_filled_ = false;
};

SurfaceReport run_only(bool Steps::* step, Soup& soup, std::optional<double> tolerance = {}) {
  Steps steps{false, false, false, false, false, false, false};
  steps.*step = true;
  return repair_surface(soup, {steps, tolerance});
}

}  // namespace

SurfaceReport repair_surface(Soup& soup, const SurfaceOptions& options) {
  SurfaceReport report = SurfaceRepair(soup, options, false, [&]() -> Soup& { return soup; }).run();
  if (report.origins.vertices.empty()) report.origins = Origins::of(soup);
  return report;
}

SurfaceReport rehearse_surface_repair(const Soup& soup, const SurfaceOptions& options,
                                      std::optional<Soup>& mended) {
  return SurfaceRepair(soup, options, true,
                       [&]() -> Soup& { return mended.emplace(skeleton(soup)); })
      .run();
}

bool mend(Soup& soup, DefectKind kind, std::span<const Defect> defects) {
  const SurfaceOptions options{.fill_holes =
                                   kind == DefectKind::hole ? std::optional(none) : std::nullopt};
  const SurfaceReport report =
      SurfaceRepair(soup, options, false, [&]() -> Soup& { return soup; }, {kind, defects}).run();
  return !report.origins.vertices.empty();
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
