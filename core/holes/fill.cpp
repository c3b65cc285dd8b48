#include "hem/core/holes/fill.h"

#include <unordered_map>

#include "hem/core/base/sets.h"
#include "hem/core/detect/tolerance.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/holes/fairing.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// A rim whose cover has this share of its shell's area is that sheet's outer border.
constexpr double sheet_share = 0.75;

/// The same, for a two-sided shell.
constexpr double opening_share = 0.01;

/// A rim looks for its other side among about so many of the nearest. In a pile of cards, such as
/// hair, all are near.
constexpr Index most_rivals = 256;

/// The faces, sorted into the pieces that hang together through vertices or rims.
Partition pieces_along(const Soup& soup, std::span<const Rim> rims) {
  const Partition shells = components(soup);
  DisjointSets sets(shells.size());
  const auto shell = [&](Index side) { return shells.class_of[soup.faces.face_of(side)]; };
  for (const Rim& rim : rims)
    for (const Index side : rim.sides) sets.join(shell(side), shell(rim.sides[0]));
  return Partition::by_label(gather(sets.leaders(), shells.class_of), shells.size());
}

class Filler {
 public:
  Filler(const Soup& soup, const Lists& borders, const FillOptions& options,
         const Progress& progress)
      : soup_(soup),
        faces_(soup.faces),
        options_(options),
        progress_(progress),
        tolerance_(tolerance_for(soup)),
        corners_at_(corners_by_vertex(faces_.vertices(), soup.vertex_count())),
        rims_(find_rims(soup, borders)),
        shells_(pieces_along(soup, rims_)),
        members_(options.sheet_depth ? group_by(faces_.size(), shells_.size(),
                                                [&](Index f) { return shells_.class_of[f]; })
                                     : Lists{}),
        holes_(tabulate<Hole>(count(rims_), [](Index r) { return Hole{{r}}; })) {}

  Filling run() && {
    std::vector<std::uint8_t> is_outer = cover_holes();
    take_in_islands(is_outer);
    if (options_.sheet_depth) bridge_sheets(is_outer);
    leave_sheets_open(is_outer);
    try {
      smooth_all();
    } catch (const TooLarge&) {  // NOLINT(bugprone-empty-catch)
      // No smooth patch is known to be clear, so all stay flat.
    }

    Filling filling{Patch(soup_), {}, {}};
    for (const Hole& hole : holes_) {
      if (hole.cover) add(hole, filling.patch);
      for (const Index r : hole.rims)
        (hole.cover ? filling.filled : filling.open).push_back(rims_[r].sides);
    }
    return filling;
  }

 private:
  struct Hole {
    std::vector<Index> rims;       // its own and then those of its islands; none for an island
    std::optional<Cover> cover{};  // none if it stays open
  };

  Index shell_of(Index rim) const { return shells_.class_of[faces_.face_of(rims_[rim].sides[0])]; }

  /// The corner at each point of some rims.
  std::vector<Index> corners_along(std::span<const Index> rims) const {
    std::vector<Index> corners;
    for (const Index r : rims)
      for (const Index side : rims_[r].sides) corners.push_back(faces_.next(side));
    return corners;
  }

  EdgeExists edges_among(std::vector<Index> corners) const {
    return [this, corners = std::move(corners)](Index i, Index j) {
      Index a = faces_.vertex(corners[i]);
      Index b = faces_.vertex(corners[j]);
      if (corners_at_[a].size() > corners_at_[b].size()) std::swap(a, b);
      return std::ranges::any_of(corners_at_[a], [&](Index c) {
        return faces_.vertex(faces_.next(c)) == b || faces_.vertex(faces_.previous(c)) == b;
      });
    };
  }

  Cover cover_alone(Index r) const {
    const Rim& rim = rims_[r];
    if (rim.sides.size() == 3) return {rim.points, {{0, 1, 2}}};
    const EdgeExists edge_exists = edges_among(corners_along({&r, 1}));
    const bool is_flat = rim.is_flat(tolerance_.noise);
    std::optional<Cover> cover = is_flat ? cover_flat(rim, edge_exists) : std::nullopt;
    if (cover) return std::move(*cover);
    std::vector<Vec3> normals;
    for (const Index side : rim.sides)
      normals.push_back(soup_.area_vector(faces_.face_of(side)).normalized());
    if (!is_flat) cover = cover_notched(rim, normals, edge_exists, tolerance_.noise);
    if (!is_flat && !cover && rim.sides.size() > 100 && rim.warp < rim.radius / 4)
      cover = cover_from_the_front(std::array{&rim});
    return cover ? std::move(*cover) : cover_in_space(rim, normals, edge_exists);
  }

  /// Covers the rims that are holes. Returns 1 for those that are outer borders instead.
  std::vector<std::uint8_t> cover_holes() {
    const auto shell_areas = class_totals<double>(
        shells_, [&](Index face, double& total) { total += soup_.area_vector(face).norm(); });
    const auto two_sided_areas = class_totals<double>(shells_, [&](Index face, double& total) {
      if (!options_.is_two_sided.empty() && options_.is_two_sided[face] != 0)
        total += soup_.area_vector(face).norm();
    });
    const auto cover_where = [&](const auto& is_wanted) {
      run_tasks(count(rims_), [&](Index r) {
        tell(progress_, "measuring holes", static_cast<double>(r) / count(rims_));
        if (!holes_[r].cover && rims_[r].sides.size() <= options_.most_edges && is_wanted(r))
          holes_[r].cover = cover_alone(r);
      });
    };
    // The border of a flat sheet is known for one without the work of covering it.
    cover_where([&](Index r) {
      return !rims_[r].is_flat(tolerance_.noise) ||
             rims_[r].area.norm() < sheet_share * shell_areas[shell_of(r)];
    });
    const auto areas = tabulate<double>(count(rims_), [&](Index r) {
      return holes_[r].cover ? holes_[r].cover->area() : rims_[r].area.norm();
    });
    std::vector<double> largest(shells_.size());
    for (Index r = 0; r < count(rims_); ++r)
      largest[shell_of(r)] = std::max(largest[shell_of(r)], areas[r]);
    std::vector<std::uint8_t> is_outer = tabulate<std::uint8_t>(count(rims_), [&](Index r) {
      const Index shell = shell_of(r);
      if (two_sided_areas[shell] > shell_areas[shell] / 2)
        return areas[r] >= opening_share * shell_areas[shell];
      return areas[r] >= std::max(sheet_share * shell_areas[shell], 0.99 * largest[shell]) &&
             !(options_.sheet_depth && is_mouth(rims_[r], members_[shell]));
    });
    cover_where([&](Index r) { return is_outer[r] == 0; });
    return is_outer;
  }

  /// Whether a flat rim is the mouth of a tray: nearly all that its lid would cover lies well
  /// below, and faces away.
  bool is_mouth(const Rim& rim, std::span<const Index> faces) const {
    if (!rim.is_flat(tolerance_.noise)) return false;
    const Vec3 normal = rim.area.normalized();
    double below = 0;
    for (const Index face : faces)
      if ((rim.centre - soup_.centre(face)).dot(normal) > *options_.sheet_depth + rim.warp)
        below -= soup_.area_vector(face).dot(normal);
    return below > 0.95 * rim.area.norm();
  }

  /// Whether the shells of two rims, joined there, would have room between them.
  bool enclose_something(Index a, Index b) const {
    double volume = 0;
    for (const Index r : {a, b}) {
      for (const Index face : members_[shell_of(r)])
        volume += soup_.area_vector(face).dot(soup_.centre(face) - rims_[a].centre) / 3;
      if (shell_of(a) == shell_of(b)) break;
    }
    return volume > *options_.sheet_depth * rims_[a].area.norm();
  }

  /// A sheet whose border has a like rim close behind it is one side of a solid that lacks a band.
  void bridge_sheets(std::vector<std::uint8_t>& is_outer) {
    const Bvh tree(count(rims_), [&](Index r) { return Box(rims_[r].centre); });
    const auto is_single = [&](Index r) {
      return holes_[r].rims.size() == 1 &&
             (options_.is_two_sided.empty() ||
              options_.is_two_sided[faces_.face_of(rims_[r].sides[0])] == 0);
    };
    for (Index a = 0; a < count(rims_); ++a) {
      if (is_outer[a] == 0 || !is_single(a)) continue;
      const Rim& rim = rims_[a];
      std::pair best(rim.radius, none);
      Index seen = 0;
      // Returns how near the next must be to matter, with a little over for ties.
      const auto consider = [&](Index b) {
        const Vec3 offset = rims_[b].centre - rim.centre;
        if (is_single(b) && (rims_[b].area + rim.area).norm() < rim.area.norm() / 2 &&
            offset.dot(rim.area.normalized()) > -0.02 * rim.radius)
          best = std::min(best, {offset.norm(), b});
        return ++seen < most_rivals ? std::nextafter(1.001 * best.first * best.first, 1e300) : 0;
      };
      tree.nearest(rim.centre, consider(a), consider, [](Index) { return 0.0; });
      const Index b = best.second;
      if (b == none) continue;
      Cover band = cover_between(rim, rims_[b]);
      if (band.area() > rim.area.norm() || !enclose_something(a, b)) continue;
      holes_[a] = {{a, b}, std::move(band)};
      holes_[b] = {};
      is_outer[a] = is_outer[b] = 0;
    }
  }

  /// A rim that runs the other way inside a hole is an island's, unless that hole is an island too.
  void take_in_islands(const std::vector<std::uint8_t>& is_outer) {
    if (!std::ranges::contains(is_outer, 0)) return;
    const std::vector<Index> around = find_surrounding_rims(rims_, tolerance_.gap);
    const Lists within = group_by(count(rims_), count(rims_), [&](Index r) { return around[r]; });
    std::vector<Index> order =
        indices_where(count(rims_), [&](Index r) { return !within[r].empty(); });
    std::ranges::stable_sort(order, {}, [&](Index r) { return -rims_[r].area.norm(); });
    for (const Index r : order) {
      if (is_outer[r] != 0 || !holes_[r].cover) continue;
      std::vector<Index> members{r};
      std::vector<const Rim*> rims{&rims_[r]};
      for (const Index island : within[r]) {
        if (rims_[island].area.dot(rims_[r].area) >= 0) continue;
        members.push_back(island);
        rims.push_back(&rims_[island]);
      }
      std::optional<Cover> cover = rims.size() > 1 ? cover_from_the_front(rims) : std::nullopt;
      if (!cover) continue;
      for (const Index member : members) holes_[member] = {};
      holes_[r] = {std::move(members), std::move(cover)};
    }
  }

  void leave_sheets_open(const std::vector<std::uint8_t>& is_outer) {
    DisjointSets bodies(shells_.size());
    for (const Hole& hole : holes_)
      for (const Index r : hole.rims) bodies.join(shell_of(r), shell_of(hole.rims[0]));
    std::vector<bool> is_sheet(shells_.size());
    for (Index r = 0; r < count(rims_); ++r)
      if (is_outer[r] != 0 && !holes_[r].rims.empty()) is_sheet[bodies.find(shell_of(r))] = true;
    for (Index r = 0; r < count(rims_); ++r)
      if (options_.sheet_depth ? is_sheet[bodies.find(shell_of(r))] : is_outer[r] != 0)
        holes_[r].cover.reset();
  }

  /// A smooth patch bulges. One that would run into the rest of the soup, and so hide some of it,
  /// stays as it was.
  void smooth_all() {
    std::vector<Hole> smoothed(holes_.size());
    run_tasks(count(holes_), [&](Index h) {
      tell(progress_, "filling holes", static_cast<double>(h) / count(holes_));
      if (holes_[h].cover && !holes_[h].cover->is_creased && !rims_[h].is_flat(tolerance_.noise))
        smooth(smoothed[h] = holes_[h]);
    });
    const std::vector<Index> bulging = indices_where(count(holes_), [&](Index h) {
      return smoothed[h].cover && !smoothed[h].cover->blends.empty();
    });
    if (bulging.empty()) return;
    std::vector<Vec3> points = soup_.positions;
    std::vector<Triangle> triangles = vertex_triangles(soup_);
    const Index given = count(triangles);
    std::vector<Index> owners;
    for (const Index h : bulging) {
      const Cover& cover = *smoothed[h].cover;
      for (const Triangle& t : cover.triangles) {
        if (std::ranges::min(t) < cover.rim_size()) continue;
        triangles.push_back({count(points) + t[0], count(points) + t[1], count(points) + t[2]});
        owners.push_back(h);
      }
      points.append_range(cover.points);
    }
    const auto added = tabulate<Index>(count(owners), [&](Index i) { return given + i; });
    for (const auto& [low, high] : find_crossings_near(points, triangles, added, progress_))
      if (low < given && high >= given) smoothed[owners[high - given]].cover.reset();
    for (const Index h : bulging)
      if (smoothed[h].cover) holes_[h] = std::move(smoothed[h]);
  }

  void smooth(Hole& hole) const {
    const std::vector<Index> corners = corners_along(hole.rims);
    std::unordered_map<Index, Index> number;
    std::vector<Index> touching;
    std::vector<double> spacing;
    for (const Index corner : corners) {
      number.emplace(faces_.vertex(corner), count(spacing));
      const std::span<const Index> around = corners_at_[faces_.vertex(corner)];
      double total = soup_.side_vector(faces_.previous(corner)).norm();
      for (const Index c : around) {
        touching.push_back(faces_.face_of(c));
        total += soup_.side_vector(c).norm();
      }
      spacing.push_back(total / (count(around) + 1));
    }
    Collar collar;
    for (const Index face : as_set(std::move(touching)))
      append_corner_triangles(soup_, face, collar.triangles);
    for (Triangle& t : collar.triangles)
      for (Index& corner : t) {
        const auto [entry, is_new] =
            number.emplace(faces_.vertex(corner), count(corners) + count(collar.points));
        if (is_new) collar.points.push_back(soup_.corner_position(corner));
        corner = entry->second;
      }
    blend_in(*hole.cover, collar, std::move(spacing), edges_among(corners));
  }

  void add(const Hole& hole, Patch& patch) const {
    const Cover& cover = *hole.cover;
    std::vector<Patch::Corner> corners;
    std::vector<Index> parents;
    for (const Index corner : corners_along(hole.rims)) {
      corners.push_back({faces_.vertex(corner), corner});
      parents.push_back(faces_.face_of(corner));
    }
    for (std::vector<Weight> terms : cover.blends) {
      parents.push_back(parents[terms[0].element]);
      for (Weight& term : terms) term.element = corners[term.element].source;
      const Index source = patch.blend_corners(terms);
      for (Weight& term : terms) term.element = faces_.vertex(term.element);
      corners.push_back({patch.add_vertex(cover.points[corners.size()], std::move(terms)), source});
    }
    for (const Triangle& t : cover.triangles)
      patch.add_turned_face(parents[std::ranges::min(t)],
                            std::array{corners[t[0]], corners[t[1]], corners[t[2]]});
  }

  const Soup& soup_;
  const Faces& faces_;
  const FillOptions& options_;
  const Progress& progress_;
  Tolerance tolerance_;
  Lists corners_at_;
  std::vector<Rim> rims_;
  Partition shells_;
  Lists members_;            // of each shell, if a solid is wanted
  std::vector<Hole> holes_;  // one for each rim
};

}  // namespace

Filling fill_holes(const Soup& soup, const Lists& borders, const FillOptions& options,
                   const Progress& progress) {
  if (borders.empty()) return {Patch(soup), {}, {}};
  return Filler(soup, borders, options, progress).run();
}

}  // namespace hem
