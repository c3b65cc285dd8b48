#include "hem/core/detect/t_junctions.h"

#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/deformation.h"

namespace hem {
namespace {

/// The share of its border that a shell must have in common with others to be reversed for them.
constexpr double surrounded_share = 0.4;

/// A stretch along which a guest side, ending at a T-junction, follows the host side.
struct Overlap {
  TJunction junction;
  Index guest;
  double length;
  bool same_way;
};

/// A border side, as a line to measure along.
struct Host {
  Index side;
  Vec3 start, direction;
  double span;
};

struct Spot {
  Index vertex;
  Vec3 position;
};

class Finder {
 public:
  Finder(const Survey& survey, const Stitching& stitching)
      : survey_(survey),
        soup_(survey.soup),
        faces_(survey.faces),
        stitching_(stitching),
        ends_at_(group_by(2 * count(stitching.border), soup_.vertex_count(),
                          [&](Index end) { return survey.from(corner_of(end)); })),
        spots_(indices_where(ends_at_.size(), [&](Index spot) { return !ends_at_[spot].empty(); })),
        tree_(count(spots_), [&](Index i) { return Box(soup_.positions[spots_[i]]); }) {}

  std::vector<TJunction> run() const {
    const std::vector<Overlaps> blocks = find_overlaps();
    const std::vector<double> shared = shared_border(blocks);
    std::vector<std::vector<TJunction>> found(blocks.size());
    run_tasks(count(blocks), [&](Index i) { found[i] = junctions_of(blocks[i], shared); });
    return joined(found);
  }

 private:
  /// The overlaps of some hosts: by host, ascending, and within that spot by spot.
  using Overlaps = std::vector<Overlap>;

  std::vector<TJunction> junctions_of(const Overlaps& overlaps,
                                      std::span<const double> shared) const {
    const auto counts = [&](const Overlap& overlap) {
      if (!overlap.same_way) return true;
      const Index host = shell(overlap.junction.side);
      const Index guest = shell(overlap.guest);
      return host != guest && std::max(shared[host], shared[guest]) > surrounded_share &&
             !fold_onto_each_other(overlap.junction.side, overlap.guest);
    };
    // One for each side and spot, though both of the spot's border sides may follow the host.
    const auto place = [&](const Overlap& o) {
      return std::pair(o.junction.side, survey_.spot_of(o.junction.vertex));
    };
    std::vector<TJunction> junctions;
    for_each_run(overlaps, place, [&](std::span<const Overlap> run) {
      if (const auto first = std::ranges::find_if(run, counts); first != run.end())
        junctions.push_back(first->junction);
    });
    for_each_run(junctions, &TJunction::side, std::ranges::sort);
    return junctions;
  }

  Index shell(Index side) const { return stitching_.shells.class_of[faces_.face_of(side)]; }
  bool is_reversed(Index side) const { return stitching_.against_shell[faces_.face_of(side)] != 0; }

  bool fold_onto_each_other(Index a, Index b) const {
    const auto inward = [&](Index side) -> Vec3 {
      return soup_.area_vector(faces_.face_of(side)).cross(soup_.side_vector(side)).normalized();
    };
    return inward(a).dot(inward(b)) > 0.99;
  }

  Spot spot_at(Index item) const { return {spots_[item], soup_.positions[spots_[item]]}; }

  Index corner_of(Index end) const {
    const Index side = stitching_.border[end / 2];
    return end % 2 == 0 ? side : faces_.next(side);
  }

  /// The widest gap that `measure` allows, and the way from a vertex to its spot.
  double reach_of(double length) const {
    const auto [gap, noise] = survey_.tolerance;
    return std::clamp(length / 4, noise, gap) + 1e-14 * length +
           (survey_.has_shared_spots() ? gap : 0);
  }

  std::vector<Overlaps> find_overlaps() const {
    const std::span<const Index> border = stitching_.border;
    constexpr Index team_size = 8;
    std::vector<Overlaps> found(block_count(count(border)));
    for_each_block(count(border), [&](Index block, Index begin, Index end) {
      std::vector<Spot> near;
      for (Index i = begin; i < end; i += team_size) {
        const std::span<const Index> team = border.subspan(i, std::min(team_size, end - i));
        const bool are_gathered = gather_near(team, near);
        for (const Index host : team)
          find_along(host, are_gathered ? &near : nullptr, found[block]);
      }
    });
    return found;
  }

  /// Sides that follow each other in a file mostly lie together, so one search can serve them all.
  /// False if it would find too many spots.
  bool gather_near(std::span<const Index> sides, std::vector<Spot>& near) const {
    constexpr std::size_t most_spots = 48;
    Box around;
    double longest = 0;
    for (const Index side : sides) {
      around.extend(soup_.corner_position(side)).extend(soup_.corner_position(faces_.next(side)));
      longest = std::max(longest, soup_.side_vector(side).squaredNorm());
    }
    if (around.sizes().squaredNorm() > count(sides) * count(sides) * longest) return false;
    const double reach = reach_of(std::sqrt(longest));
    around = Box(around.min().array() - reach, around.max().array() + reach);
    near.clear();
    std::size_t seen = 0;
    tree_.search([&](const Box& box) { return seen <= 4 * most_spots && touch(box, around); },
                 [&](Index item) {
                   ++seen;
                   if (const Spot spot = spot_at(item); touch(Box(spot.position), around))
                     near.push_back(spot);
                 });
    return seen <= 4 * most_spots && near.size() <= most_spots;
  }

  /// `near` holds all the spots that may lie on the host; if it is null, they are searched for.
  void find_along(Index host, const std::vector<Spot>* near, Overlaps& found) const {
    const Vec3& start = soup_.corner_position(host);
    const Vec3 along = soup_.side_vector(host);
    const double span = along.norm();
    const Host line{host, start, along / span, span};
    const double reach = reach_of(span);
    const Index from = survey_.from(host);
    const Index to = survey_.to(host);
    const auto consider = [&](const Spot& spot) {
      const Vec3 offset = spot.position - start;
      // Tested as one, since a branch on either alone would often be mispredicted.
      const double aside = offset.cross(line.direction).squaredNorm() - reach * reach;
      const double beyond = std::abs(offset.dot(line.direction) - span / 2) - span / 2 - reach;
      if (std::max(aside, beyond) <= 0 && spot.vertex != from && spot.vertex != to)
        find_at(line, spot.vertex, found);
    };
    if (near != nullptr)
      std::ranges::for_each(*near, consider);
    else
      tree_.search_segment(start, along, reach, [&](Index item) { consider(spot_at(item)); });
  }

  /// For a spot that lies on the host.
  void find_at(const Host& line, Index spot, Overlaps& found) const {
    if (leads_to(line, spot) ||
        !follows_edge(soup_, spot, faces_.vertex(line.side), faces_.vertex(faces_.next(line.side))))
      return;
    for (const Index end : ends_at_[spot])
      if (const auto overlap = measure(line, stitching_.border[end / 2], corner_of(end)))
        found.push_back(*overlap);
  }

  /// Whether the host's own faces reach the spot, straight across from the host. What lies between
  /// the two is then a narrow strip of surface, and no gap.
  bool leads_to(const Host& line, Index spot) const {
    if (touches(faces_.face_of(line.side), spot)) return true;
    const Vec3& target = soup_.positions[spot];
    const double distance = (target - line.start).cross(line.direction).squaredNorm();
    if (distance == 0) return false;
    constexpr int most_sides = 64;
    Index side = line.side;
    for (int seen = 0; seen < most_sides; ++seen) {
      side = faces_.next(side);
      const Vec3 a = soup_.corner_position(side) - target;
      const Vec3 b = soup_.corner_position(faces_.next(side)) - target;
      const double a_at = a.dot(line.direction);
      const double b_at = b.dot(line.direction);
      if ((a_at < 0) == (b_at < 0)) continue;
      if ((a + (b - a) * (a_at / (a_at - b_at))).squaredNorm() > distance) return false;
      side = stitching_.twin[side];
      if (side == none) return false;
      if (touches(faces_.face_of(side), spot)) return true;
    }
    return false;
  }

  bool touches(Index face, Index spot) const {
    const std::span<const Index> corners = survey_.adjacency().corners_at[spot];
    const auto found = std::ranges::lower_bound(corners, faces_.first_corner(face));
    return found != corners.end() && faces_.face_of(*found) == face;
  }

  /// The overlap, if `corner` of `guest` lies inside the host and the guest follows the host from
  /// there.
  std::optional<Overlap> measure(const Host& line, Index guest, Index corner) const {
    const auto& [host, start, direction, span] = line;
    const Vec3 near = soup_.corner_position(corner) - start;
    const Vec3 far = soup_.corner_position(corner == guest ? faces_.next(guest) : guest) - start;
    const double near_at = near.dot(direction);
    const double far_at = far.dot(direction);
    if (!(near_at > 0 && near_at < span) || far_at == near_at) return std::nullopt;

    const double parting_at = std::clamp(far_at, 0.0, span);
    const Vec3 parting = near + (far - near) * ((parting_at - near_at) / (far_at - near_at));
    const double length = std::abs(parting_at - near_at);
    const double gap = std::sqrt(
        std::max(near.cross(direction).squaredNorm(), parting.cross(direction).squaredNorm()));
    // Beyond mere rounding, the gap must be small beside the overlap and the host's face.
    const double noise = std::max(survey_.tolerance.noise, 1e-14 * span);
    if (gap > noise) {
      const double width = 2 * survey_.size(faces_.face_of(host)).area / span;
      if (gap > std::min({survey_.tolerance.gap, length / 4, width / 2})) return std::nullopt;
    } else if (std::abs(far_at - near_at) < 0.7 * (far - near).norm() &&
               far.cross(direction).norm() > noise) {
      return std::nullopt;  // it only crosses the host, close to its end
    }
    const bool forward = (far_at > near_at) == (corner == guest);
    return Overlap{{host, near_at / span, faces_.vertex(corner)},
                   guest,
                   length,
                   forward == (is_reversed(host) == is_reversed(guest))};
  }

  /// For each shell, the share of its border's length that lies in overlaps.
  std::vector<double> shared_border(const std::vector<Overlaps>& blocks) const {
    if (std::ranges::none_of(blocks | std::views::join, &Overlap::same_way)) return {};
    Overlaps overlaps = joined(blocks);
    const auto sides = [](const Overlap& o) -> std::pair<Index, Index> {
      return std::minmax(o.junction.side, o.guest);
    };
    std::ranges::sort(overlaps, {}, sides);
    std::vector<double> shared(stitching_.shells.size());
    std::vector<double> total(stitching_.shells.size());
    for_each_run(overlaps, sides, [&](std::span<Overlap> run) {
      const double length = std::ranges::max(run, {}, &Overlap::length).length;
      shared[shell(run[0].junction.side)] += length;
      shared[shell(run[0].guest)] += length;
    });
    for (const Index side : stitching_.border) total[shell(side)] += soup_.side_vector(side).norm();
    for (std::size_t i = 0; i < shared.size(); ++i) shared[i] /= total[i];
    return shared;
  }

  const Survey& survey_;
  const Soup& soup_;
  const Faces& faces_;
  const Stitching& stitching_;
  Lists ends_at_;  // each spot: 2i for the start of the i-th border side, 2i + 1 for its end
  std::vector<Index> spots_;  // those that have any
  Bvh tree_;
};

}  // namespace

std::vector<TJunction> find_t_junctions(const Survey& survey, const Stitching& stitching) {
  return stitching.border.empty() ? std::vector<TJunction>{} : Finder(survey, stitching).run();
}

}  // namespace hem
