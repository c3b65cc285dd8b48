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

class Finder {
 public:
  Finder(const Survey& survey, const Stitching& stitching)
      : survey_(survey), soup_(survey.soup), faces_(survey.faces), stitching_(stitching) {}

  std::vector<TJunction> run() const {
    const std::vector<Overlap> overlaps = find_overlaps();
    const std::vector<double> shared = shared_border(overlaps);
    std::vector<TJunction> junctions;
    for (const Overlap& overlap : overlaps) {
      const Index host = shell(overlap.junction.side);
      const Index guest = shell(overlap.guest);
      if (!overlap.same_way ||
          (host != guest && std::max(shared[host], shared[guest]) > surrounded_share &&
           !fold_onto_each_other(overlap.junction.side, overlap.guest)))
        junctions.push_back(overlap.junction);
    }
    // One for each side and spot, though both of the spot's border sides may follow the host.
    const auto place = [&](const TJunction& t) {
      return std::pair(t.side, survey_.spot_of(t.vertex));
    };
    std::ranges::stable_sort(junctions, {}, place);
    junctions.erase(std::ranges::unique(junctions, {}, place).begin(), junctions.end());
    std::ranges::sort(junctions);
    return junctions;
  }

 private:
  Index shell(Index side) const { return stitching_.shells.class_of[faces_.face_of(side)]; }
  bool is_reversed(Index side) const { return stitching_.against_shell[faces_.face_of(side)] != 0; }

  bool fold_onto_each_other(Index a, Index b) const {
    const auto inward = [&](Index side) -> Vec3 {
      return soup_.area_vector(faces_.face_of(side)).cross(soup_.side_vector(side)).normalized();
    };
    return inward(a).dot(inward(b)) > 0.99;
  }

  std::vector<Overlap> find_overlaps() const {
    const std::vector<Index>& border = stitching_.border;
    const auto corner_of = [&](Index end) {
      return end % 2 == 0 ? border[end / 2] : faces_.next(border[end / 2]);
    };
    const Lists ends_at = group_by(2 * count(border), soup_.vertex_count(),
                                   [&](Index end) { return survey_.from(corner_of(end)); });
    const std::vector<Index> spots =
        indices_where(ends_at.size(), [&](Index spot) { return !ends_at[spot].empty(); });
    const Bvh tree(count(spots), [&](Index i) { return Box(soup_.positions[spots[i]]); });

    return collect<Overlap>(count(border), [&](Index i, std::vector<Overlap>& out) {
      const Index host = border[i];
      const Vec3& start = soup_.corner_position(host);
      const Vec3 along = soup_.side_vector(host);
      // The widest gap that `measure` allows, and the way from a vertex to its spot.
      const auto [gap, noise] = survey_.tolerance;
      const double reach = std::clamp(along.norm() / 4, noise, gap) + 1e-14 * along.norm() +
                           (survey_.has_shared_spots() ? gap : 0);
      const double widest = reach * reach * along.squaredNorm();
      const double middle = along.squaredNorm() / 2;
      const double furthest = middle + reach * along.norm();
      const Index from = survey_.from(host);
      const Index to = survey_.to(host);
      tree.search_segment(start, along, reach, [&](Index item) {
        const Index spot = spots[item];
        const Vec3 offset = soup_.positions[spot] - start;
        if (std::abs(offset.dot(along) - middle) > furthest || spot == from || spot == to ||
            offset.cross(along).squaredNorm() > widest)
          return;
        if (touches(faces_.face_of(host), spot)) return;
        if (!follows_edge(soup_, spot, faces_.vertex(host), faces_.vertex(faces_.next(host))))
          return;
        for (const Index end : ends_at[spot])
          if (const auto overlap = measure(host, border[end / 2], corner_of(end)))
            out.push_back(*overlap);
      });
    });
  }

  bool touches(Index face, Index spot) const {
    const std::span<const Index> corners = survey_.adjacency().corners_at[spot];
    const auto found = std::ranges::lower_bound(corners, faces_.first_corner(face));
    return found != corners.end() && faces_.face_of(*found) == face;
  }

  /// The overlap, if `corner` of `guest` lies inside `host` and the guest follows the host from
  /// there.
  std::optional<Overlap> measure(Index host, Index guest, Index corner) const {
    const Vec3& start = soup_.corner_position(host);
    const double span = soup_.side_vector(host).norm();
    const Vec3 direction = soup_.side_vector(host) / span;
    const Vec3 near = soup_.corner_position(corner) - start;
    const Vec3 far = soup_.corner_position(corner == guest ? faces_.next(guest) : guest) - start;
    const double near_at = near.dot(direction);
    const double far_at = far.dot(direction);
    if (!(near_at > 0 && near_at < span) || far_at == near_at) return std::nullopt;

    const double parting_at = std::clamp(far_at, 0.0, span);
    const Vec3 parting = near + (far - near) * ((parting_at - near_at) / (far_at - near_at));
    const double length = std::abs(parting_at - near_at);
    const double gap = std::max(near.cross(direction).norm(), parting.cross(direction).norm());
    // Beyond mere rounding, the gap must be small beside the overlap and the host's face.
    const double noise = std::max(survey_.tolerance.noise, 1e-14 * span);
    if (gap > noise) {
      const double width = 2 * soup_.area_vector(faces_.face_of(host)).norm() / span;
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
  std::vector<double> shared_border(std::vector<Overlap> overlaps) const {
    if (std::ranges::none_of(overlaps, &Overlap::same_way)) return {};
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
};

}  // namespace

std::vector<TJunction> find_t_junctions(const Survey& survey, const Stitching& stitching) {
  return stitching.border.empty() ? std::vector<TJunction>{} : Finder(survey, stitching).run();
}

}  // namespace hem
