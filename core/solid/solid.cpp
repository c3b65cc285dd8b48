#include "hem/core/solid/solid.h"

#include "hem/core/base/sets.h"
#include "hem/core/detect/ledger.h"
#include "hem/core/holes/fill.h"
#include "hem/core/solid/contacts.h"
#include "hem/core/solid/settle.h"
#include "hem/core/solid/slabs.h"
#include "hem/core/solid/write_back.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

class SolidRepair {
 public:
  SolidRepair(Soup& soup, const SolidOptions& options) : soup_(soup), options_(options) {}

  SolidReport run() && {
    const Index vertices = soup_.vertex_count();
    const std::vector<std::uint8_t> was_used = used_vertices(soup_);
    try {
      const Lists borders = mend_surface();
      close(borders);
      unite_shells();
      report_.is_finished = true;
    } catch (const Cancelled&) {
      report_.is_finished = false;
    }
    if (skin_) write_back(*skin_, soup_, report_.origins);
    if (has_changed_) drop_abandoned_vertices(soup_, was_used, report_.origins);
    if (has_changed_ || vertices != soup_.vertex_count()) take_census();
    return std::move(report_);
  }

 private:
  Ledger ledger() { return {report_.mended, soup_, &report_.origins}; }

  void apply(const Patch& patch) {
    if (patch.empty()) return;
    patch.apply(soup_, &report_.origins);
    has_changed_ = true;
  }

  SurfaceReport repair_again() {
    SurfaceReport surface = repair_surface(soup_, {.tolerance = options_.tolerance});
    report_.origins = {gather(report_.origins.vertices, surface.origins.vertices),
                       gather(report_.origins.faces, surface.origins.faces)};
    return surface;
  }

  /// Makes the soup a manifold of triangles, with one side to each sheet, and returns its borders.
  Lists mend_surface() {
    SurfaceReport surface = repair_surface(soup_, {.tolerance = options_.tolerance});
    report_.mended = std::move(surface.mended);
    report_.origins = std::move(surface.origins);
    report_.before = surface.before;
    report_.after = surface.after;
    const Box box = bounds(soup_);
    grain_ = options_.precision.grain(box);
    thickness_ = std::max(
        options_.thickness.value_or(box.isEmpty() ? 0 : 5e-4 * box.diagonal().norm()), 16 * grain_);

    if (!soup_.faces.all_triangles()) {
      round_positions();  // first, or it could turn thin triangles over
      apply(triangulation(soup_));
    }
    if (surface.after.shells > 1 || !surface.borders.empty()) drop_backs();
    return has_changed_ ? repair_again().borders : std::move(surface.borders);
  }

  void drop_backs() {
    Patch patch(soup_);
    for (const auto& [front, back] : find_two_sided(soup_)) {
      was_two_sided_.resize(report_.before.faces);
      was_two_sided_[report_.origins.faces[front]] = 1;
      patch.remove_face(back);
    }
    apply(patch);
  }

  /// Fills the holes, and turns what is still open into slabs.
  void close(const Lists& borders) {
    if (borders.empty()) return;
    ledger().add_holes(borders);
    round_positions();  // so that the patches are made for the rims that are saved
    FillOptions wanted{.sheet_depth = 2 * thickness_};
    if (!was_two_sided_.empty())
      wanted.is_two_sided = gather(was_two_sided_, report_.origins.faces);
    const Filling filling = fill_holes(soup_, borders, wanted, options_.progress);
    std::vector<Index> open_vertices;
    for (const Index side : filling.open.items) open_vertices.push_back(soup_.faces.vertex(side));
    apply(filling.patch);
    if (open_vertices.empty()) return;

    tell(options_.progress, "thickening sheets");
    const Partition shells = components(soup_);
    std::vector<bool> is_on_border(soup_.vertex_count());
    for (const Index vertex : open_vertices) is_on_border[vertex] = true;
    std::vector<std::uint8_t> is_open(shells.size());
    for (Index c = 0; c < soup_.faces.corner_count(); ++c)
      if (is_on_border[soup_.faces.vertex(c)]) is_open[shells.class_of[c / 3]] = 1;
    is_open = gather(is_open, shells.class_of);
    Patch patch(soup_);
    for (const Index face : indices_where(count(is_open), [&](Index f) { return is_open[f] != 0; }))
      patch.remove_face(face);
    thicken(
        find_visible_sheets(soup_, shells, is_open, std::min(thickness_, tolerance_for(soup_).gap)),
        patch);
  }

  void thicken(std::span<const Index> faces, Patch& patch) {
    const Slabs slabs = add_slabs(soup_, faces, thickness_, grain_, patch);
    linings_.append_range(slabs.backs);
    report_.changes.sheets_thickened += slabs.sheets;
    if (slabs.sheets > 0) report_.changes.thickness = thickness_;
    apply(patch);
  }

  void round_positions() {
    if (!options_.precision.is_float32) return;
    const double moved = hem::round_positions(soup_, options_.precision.origin);
    report_.changes.moved = std::max(report_.changes.moved, moved);
  }

  /// Returns the flaps that the union would lose. There is no skin if nothing needs doing.
  std::vector<Index> first_union(bool takes_notes) {
    round_positions();
    Skin skin(soup_, options_.precision);
    Partition shells = components(soup_);
    const bool has_welded = skin.weld();
    const std::vector<Index> flat = skin.flat_triangles();
    skin.drop(flat);
    // A void behind a sheet is a shell of its own, which has yet to go.
    const bool is_sound = !has_welded && flat.empty() && (linings_.empty() || shells.size() == 1) &&
                          !(has_changed_ && has_contacts(skin));
    const std::vector<Crossing> crossings =
        find_crossings(skin.soup.positions, skin.triangles(), options_.progress);
    if (is_sound && crossings.empty() && shells.size() == 1 && (!has_changed_ || volume(soup_) > 0))
      return {};
    if (takes_notes) note(skin, crossings);

    for (Skin::Vertex& vertex : skin.vertices) vertex.is_fresh = false;
    shells = Partition::by_label(gather(shells.class_of, skin.sources), shells.size());
    const Union united = unite(skin, shells, crossings, Inside::any_shell, options_.progress);
    if (united.has_changed || !is_sound) skin_ = std::move(skin);
    if (takes_notes && crossings.empty())
      ledger().add_faces(DefectKind::self_intersection, united.buried);
    std::vector<Index> flaps;
    for (const auto& [face, width] : united.flaps)
      if (width > thickness_) flaps.push_back(face);
    return as_set(std::move(flaps));
  }

  void note(const Skin& skin, std::span<const Crossing> crossings) {
    Lists pairs;
    for (const auto& [a, b] : crossings)
      pairs.push_back(std::array{skin.sources[a], skin.sources[b]});
    ledger().add_self_intersections(pairs);
  }

  void unite_shells() {
    if (const std::vector<Index> flaps = first_union(true); !flaps.empty()) {
      skin_.reset();
      Patch patch(soup_);
      thicken(flaps, patch);
      first_union(false);
    }
    report_.was_uncrossed = !skin_;
    if (!skin_) return;
    has_changed_ = true;
    std::vector<std::uint8_t> is_back(soup_.vertex_count());
    for (const Index vertex : linings_) is_back[vertex] = 1;
    const auto is_lining = tabulate<std::uint8_t>(soup_.faces.size(), [&](Index face) {
      return is_back[std::ranges::max(soup_.faces[face])];
    });
    const Rebuilding rebuilding = settle(*skin_, is_lining, options_.progress);
    report_.changes.shells_rebuilt = rebuilding.shells;
    double drift = rebuilding.distance;
    for (const Index vertex : skin_->soup.faces.vertices())
      drift = std::max(drift, skin_->vertices[vertex].drift);
    report_.changes.moved += drift;
  }

  void take_census() {
    const Partition shells = components(soup_);
    const std::vector<double> volumes = shell_volumes(soup_, shells);
    report_.after = {
        soup_.vertex_count(),
        soup_.faces.size(),
        shells.size(),
        static_cast<Index>(std::ranges::count_if(volumes, [](double v) { return v < 0; })),
        area(soup_),
        std::reduce(volumes.begin(), volumes.end())};
  }

  Soup& soup_;
  const SolidOptions& options_;
  SolidReport report_;
  bool has_changed_ = false;  // since the surface was first repaired
  double grain_ = 0;
  double thickness_ = 0;
  std::vector<Index> linings_;               // the vertices on the backs of slabs
  std::vector<std::uint8_t> was_two_sided_;  // by the input's face; empty if none was
  std::optional<Skin> skin_;
};

}  // namespace

void SolidChanges::operator+=(const SolidChanges& other) {
  sheets_thickened += other.sheets_thickened;
  thickness = std::max(thickness, other.thickness);
  shells_rebuilt += other.shells_rebuilt;
  moved = std::max(moved, other.moved);
}

SolidReport repair_solid(Soup& soup, const SolidOptions& options) {
  return SolidRepair(soup, options).run();
}

}  // namespace hem
