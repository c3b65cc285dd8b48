#include "hem/core/solid/unite.h"

#include "hem/core/geometry/triangle.h"
#include "hem/core/geometry/winding.h"
#include "hem/core/solid/arrangement.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// A shell is a cavity if the others enclose this share of its area, and wind the other way.
constexpr double cavity_share = 0.9;

/// Where a shell passes through itself, it encloses pockets that wind the wrong way. They count as
/// solid if they have this share of its area; smaller ones are folds, and go.
constexpr double pocket_share = 1e-3;

void add_turns(std::vector<Winding>& windings, Winding more) {
  const auto found = std::ranges::find(windings, more.shell, &Winding::shell);
  if (found == windings.end()) return windings.push_back(more);
  found->turns += more.turns;
}

/// Sorts the pieces of an arrangement into regions that have the same windings on either side, and
/// asks one exact probe for each. No region depends on another, so there is no radial sort.
class Uniter {
 public:
  Uniter(Skin& skin, const Partition& shells, Arrangement arrangement)
      : skin_(skin),
        shells_(shells),
        cut_(std::move(arrangement)),
        pieces_(cut_.pieces.triangles()) {}

  Union run(Inside inside) && {
    find_regions();
    probe_regions();
    if (inside == Inside::any_shell) judge_shells();
    return keep_boundary();
  }

 private:
  /// Pieces joined across edges that have no others, or else pieces that lie on each other.
  struct Region {
    std::vector<Index> stack;                   // one piece, and any on it
    std::array<std::vector<Winding>, 2> sides;  // in front of that piece and behind it
  };

  struct Shell {
    int facing = 1;
    bool is_cavity = false;
    bool has_pockets = false;
  };

  ExactPoint point(Index v) const {
    return v < skin_.soup.vertex_count() ? ExactPoint(skin_.soup.positions[v])
                                         : cut_.new_points[v - skin_.soup.vertex_count()];
  }

  const Vec3& position(Index v) const {
    return v < skin_.soup.vertex_count() ? skin_.soup.positions[v]
                                         : cut_.new_points[v - skin_.soup.vertex_count()].rounded();
  }

  double area(Index piece) const {
    return area_vector(3, [&](Index k) -> const Vec3& { return position(pieces_[piece][k]); })
        .norm();
  }

  Index shell_of(Index piece) const { return shells_.class_of[cut_.parents[piece]]; }

  /// 1 if two pieces on the same vertices are wound alike, else -1.
  int agreement(Index a, Index b) const { return are_wound_alike(pieces_[a], pieces_[b]) ? 1 : -1; }

  void find_regions() {
    const Faces& faces = cut_.pieces;
    const Adjacency adjacency(faces, faces.vertices(),
                              skin_.soup.vertex_count() + count(cut_.new_points));
    DisjointSets sets(faces.size());
    parallel_for(faces.corner_count(), [&](Index side) {
      if (adjacency.radial[side] < side && adjacency.is_pair(side))
        sets.join(side / 3, adjacency.radial[side] / 3);
    });
    const std::vector<Index>& cut = cut_.cut_pieces;
    const std::vector<Index> first =
        first_equal(count(cut), [&](Index i) { return sorted(pieces_[cut[i]]); });
    for (Index i = 0; i < count(cut); ++i) sets.join(cut[i], cut[first[i]]);
    partition_ = Partition(sets.leaders());
    regions_ = tabulate<Region>(partition_.size(),
                                [&](Index r) { return Region{{partition_.leaders[r]}, {}}; });
    for (Index i = 0; i < count(cut); ++i)
      if (first[i] != i) regions_[partition_.class_of[cut[i]]].stack.push_back(cut[i]);
  }

  void probe_regions() {
    auto windings =
        find_windings(skin_.soup.positions, skin_.triangles(), shells_,
                      tabulate<ExactPoint>(count(regions_), [&](Index r) {
                        const Triangle& t = pieces_[regions_[r].stack[0]];
                        return ExactPoint::centroid(point(t[0]), point(t[1]), point(t[2]));
                      }));
    parallel_for(count(regions_), [&](Index r) {
      auto& [stack, sides] = regions_[r];
      const int side = std::apply(probe_side, skin_.corners(cut_.parents[stack[0]]));
      sides = {windings[r], windings[r]};
      for (const Index piece : stack)
        add_turns(sides[side > 0 ? 1 : 0], {shell_of(piece), side * agreement(piece, stack[0])});
    });
  }

  void judge_shells() {
    const std::vector<double> volumes = shell_volumes(skin_.soup, shells_);
    const auto areas =
        class_totals<double>(partition_, [&](Index piece, double& total) { total += area(piece); });
    struct Tally {
      double all = 0, enclosed = 0, pockets = 0;
    };
    std::vector<Tally> tallies(shells_.size());
    for (Index r = 0; r < count(regions_); ++r)
      for (const Index piece : regions_[r].stack) {
        const Index shell = shell_of(piece);
        const double size = areas[r] / count(regions_[r].stack);
        for (const std::vector<Winding>& side : regions_[r].sides) {
          std::array<int, 2> turns{};  // of the other shells and of this one, where its inside is 1
          for (const Winding& w : side)
            turns[w.shell == shell ? 1 : 0] += volumes[shell] < 0 ? -w.turns : w.turns;
          tallies[shell].all += size / 2;
          if (turns[0] < 0) tallies[shell].enclosed += size / 2;
          if (turns[1] < 0) tallies[shell].pockets += size;
        }
      }
    verdicts_ = tabulate<Shell>(shells_.size(), [&](Index s) {
      const Tally& tally = tallies[s];
      return Shell{volumes[s] < 0 ? -1 : 1, tally.enclosed > cavity_share * tally.all,
                   tally.pockets > pocket_share * tally.all};
    });
  }

  bool is_inside(std::span<const Winding> windings) const {
    int total = 0;
    for (const auto& [shell, turns] : windings) {
      if (verdicts_.empty()) {
        total += turns;
      } else if (const Shell& verdict = verdicts_[shell];
                 verdict.has_pockets ? turns != 0 : turns * verdict.facing > 0) {
        total += verdict.is_cavity ? -1 : 1;
      }
    }
    return total > 0;
  }

  void note_flap(const Region& region, Union& result) const {
    const Index piece = region.stack[0];
    if (std::ranges::none_of(region.stack,
                             [&](Index other) { return agreement(other, piece) < 0; }))
      return;
    const auto& [a, b, c] = pieces_[piece];
    result.flaps.emplace_back(skin_.sources[cut_.parents[piece]],
                              triangle_height(position(a), position(b), position(c)));
  }

  Union keep_boundary() {
    Union result;
    enum class Fate : std::uint8_t { goes, stays, turns };
    std::vector<Fate> fates(regions_.size());
    for (Index r = 0; r < count(regions_); ++r) {
      const bool in_front = is_inside(regions_[r].sides[0]);
      const bool behind = is_inside(regions_[r].sides[1]);
      if (!in_front && !behind) note_flap(regions_[r], result);
      if (in_front && behind)
        result.buried.push_back(skin_.sources[cut_.parents[regions_[r].stack[0]]]);
      if (in_front == behind) continue;
      // Of pieces on each other, one stays: if it can, one that faces outward already.
      std::vector<Index>& stack = regions_[r].stack;
      const auto outward = std::ranges::find(
          stack, behind ? 1 : -1, [&](Index piece) { return agreement(piece, stack[0]); });
      fates[r] = outward == stack.end() ? Fate::turns : Fate::stays;
      if (outward != stack.end()) std::iter_swap(outward, stack.begin());
    }
    result.has_changed =
        !cut_.cut_pieces.empty() || std::ranges::count(fates, Fate::stays) < std::ssize(fates);
    if (!result.has_changed) return result;

    const std::vector<Index> kept = indices_where(count(pieces_), [&](Index piece) {
      const Index r = partition_.class_of[piece];
      return fates[r] != Fate::goes &&
             (regions_[r].stack.size() == 1 || regions_[r].stack[0] == piece);
    });
    std::vector<Index> parent_of_point(cut_.new_points.size());
    const Index old_count = skin_.soup.vertex_count();
    for (const Index piece : cut_.cut_pieces)
      for (const Index v : pieces_[piece])
        if (v >= old_count) parent_of_point[v - old_count] = cut_.parents[piece];
    for (Index i = 0; i < count(parent_of_point); ++i)
      skin_.add_vertex(cut_.new_points[i].rounded(), skin_.triangles()[parent_of_point[i]]);
    skin_.sources = gather(skin_.sources, gather(cut_.parents, kept));
    skin_.soup.faces = Faces::from_triangles(tabulate<Index>(3 * count(kept), [&](Index c) {
      const Index piece = kept[c / 3];
      return pieces_[piece][fates[partition_.class_of[piece]] == Fate::turns ? 2 - c % 3 : c % 3];
    }));
    return result;
  }

  Skin& skin_;
  const Partition& shells_;
  Arrangement cut_;
  std::span<const Triangle> pieces_;
  Partition partition_;
  std::vector<Region> regions_;
  std::vector<Shell> verdicts_;  // empty where all shells count together
};

}  // namespace

Union unite(Skin& skin, const Partition& shells, std::span<const Crossing> crossings, Inside inside,
            const Progress& progress) {
  Arrangement arrangement = arrange(skin.soup.positions, skin.triangles(), crossings, progress);
  tell(progress, "uniting");
  return Uniter(skin, shells, std::move(arrangement)).run(inside);
}

}  // namespace hem
