#include "hem/core/detect/stitching.h"

#include <optional>

#include "hem/core/base/sets.h"
#include "hem/core/detect/junctions.h"
#include "hem/core/detect/sheets.h"

namespace hem {
namespace {

/// The vertices of a side, whichever way it runs.
inline std::pair<Index, Index> ends(const Faces& faces, Index side) {
  const Index a = faces.vertex(side);
  const Index b = faces.vertex(faces.next(side));
  return {std::min(a, b), std::max(a, b)};
}

/// The corner of a side that lies at `spot`.
Index corner_at(const Survey& survey, Index side, Index spot) {
  return survey.from(side) == spot ? side : survey.faces.next(side);
}

/// Turns about `spot` from `side`, through its face and on across twins, whatever their winding.
/// Calls `visit(corner, far_side)` for each face. Returns the border side reached, or `none` if the
/// fan is closed.
template <class Visit>
Index walk_fan(const Survey& survey, std::span<const Index> twin, Index side, Index spot,
               const Visit& visit) {
  for (const Index start = side;;) {
    const Index corner = corner_at(survey, side, spot);
    const Index far_side = corner == side ? survey.faces.previous(corner) : corner;
    visit(corner, far_side);
    side = twin[far_side];
    if (side == none) return far_side;
    if (side == start) return none;
  }
}

class Stitcher {
 public:
  explicit Stitcher(const Survey& survey)
      : survey_(survey), faces_(survey.faces), adjacency_(survey.adjacency()) {}

  Stitching run() && {
    const std::vector<Index> hard_edges = pair_plain_edges();
    Lists junctions;
    for (const Index edge : hard_edges) sort_out(edge, junctions);
    sheets_.emplace(survey_, result_.twin, result_.one_sided_cuts);
    pair_at_junctions(survey_, junctions, *sheets_, result_.twin);

    if (!survey_.suspect_sides().empty())
      result_.fan = large_vector<Index>(faces_.corner_count(), none);
    parallel_for(count(survey_.suspect_spots()),
                 [&](Index i) { label_fans(survey_.suspect_spots()[i]); });
    if (separate_double_edges(hard_edges))
      sheets_.emplace(survey_, result_.twin, result_.one_sided_cuts);

    // A crack that stays open for the sake of orientation is no defect.
    std::erase_if(result_.one_sided_cuts, [&](Index side) { return !has_one_sharer(side); });
    result_.shells = sheets_->partition();
    result_.against_shell =
        tabulate<std::uint8_t>(faces_.size(), [&](Index f) { return sheets_->is_reversed(f); });
    for (const Index face : result_.shells.leaders) {
      const Index sheet = sheets_->sheet_of(face);
      result_.measures.push_back(
          {sheets_->area(sheet), sheets_->volume(sheet), sheets_->dissent(sheet)});
    }
    result_.border = filter(survey_.suspect_sides(),
                            [&](Index side) { return twin(side) == none && is_usable(side); });
    return std::move(result_);
  }

 private:
  /// An edge of the manifold: the sides that ascend and descend along it, once faces are wound
  /// like their sheets. One of them may be `none`.
  struct Edge {
    std::pair<Index, Index> fans;
    Index up, down;
    Index any() const { return std::min(up, down); }
  };

  Index twin(Index side) const { return result_.twin[side]; }
  bool is_usable(Index side) const { return !survey_.is_malformed(faces_.face_of(side)); }

  void link(Index a, Index b) {
    if (a != none) result_.twin[a] = b;
    if (b != none) result_.twin[b] = a;
  }

  /// Whether two sides that have an edge to themselves may be twins. Faces that lie on each other
  /// may only where they meet and part again, as the two sides of a very thin wall do at its top.
  bool may_pair(Index a, Index b) const {
    if (!survey_.are_stacked(a, b)) return true;
    const bool same_way = survey_.from(a) == survey_.from(b);
    const Index start = same_way ? b : faces_.next(b);
    const Index end = same_way ? faces_.next(b) : b;
    const Index apex = same_way ? faces_.previous(b) : faces_.next(start);
    if (ends(faces_, a) == ends(faces_, b))
      return faces_.vertex(faces_.previous(a)) != faces_.vertex(apex);
    const auto meet = [&](Index c, Index d) {
      return (survey_.soup.corner_position(c) - survey_.soup.corner_position(d)).norm() <=
             survey_.tolerance.noise;
    };
    return meet(a, start) && meet(faces_.next(a), end) && !meet(faces_.previous(a), apex);
  }

  bool has_one_sharer(Index side) const {
    Index sharers = 0;
    adjacency_.for_each_on_edge(side, [&](Index other) {
      sharers += static_cast<Index>(is_usable(other) && ends(faces_, other) == ends(faces_, side));
    });
    return sharers == 2;
  }

  /// Whether a side is paired with the only other one that shares its vertices.
  bool is_given(Index side) const {
    return twin(side) != none && ends(faces_, side) == ends(faces_, twin(side)) &&
           has_one_sharer(side);
  }

  /// Pairs the sides of edges that have just two. Returns one side of each edge that is not so
  /// plain.
  std::vector<Index> pair_plain_edges() {
    result_.twin =
        tabulate<Index>(faces_.corner_count(), [&](Index side) { return adjacency_.radial[side]; });
    return filter(survey_.suspect_sides(), [&](Index side) {
      const Index other = adjacency_.radial[side];
      const bool is_plain = adjacency_.is_pair(side) && is_usable(side) && is_usable(other) &&
                            may_pair(std::min(side, other), std::max(side, other));
      result_.twin[side] = is_plain ? other : none;
      return !is_plain && other < side;
    });
  }

  /// Keeps the pairs that indices give at an edge, and lists the other sides as a junction.
  void sort_out(Index edge, Lists& junctions) {
    std::vector<Index>& sides = scratch_;
    sides.clear();
    adjacency_.for_each_on_edge(edge, [&](Index side) {
      if (is_usable(side)) sides.push_back(side);
    });
    const auto ends_of = [&](Index side) { return ends(faces_, side); };
    std::ranges::sort(sides, {}, [&](Index side) { return std::pair(ends_of(side), side); });
    for_each_run(sides, ends_of, [&](std::span<Index> run) {
      if (run.size() == 2 && may_pair(run[0], run[1])) {
        link(run[0], run[1]);
      } else if (run.size() >= 2) {
        result_.crowded_edges.push_back(run);
      }
    });
    std::erase_if(sides, [&](Index side) { return twin(side) != none; });
    if (sides.size() >= 2) junctions.push_back(sides);
  }

  void label_fans(Index spot) {
    for (const Index first : adjacency_.corners_at[spot]) {
      if (result_.fan[first] != none) continue;
      const auto label = [&](Index corner, Index) { result_.fan[corner] = first; };
      if (walk_fan(survey_, result_.twin, first, spot, label) != none)
        walk_fan(survey_, result_.twin, faces_.previous(first), spot, label);
    }
  }

  void relabel_fans_at(Index side) {
    for (const Index spot : {survey_.from(side), survey_.to(side)}) {
      was_relabelled_[spot] = true;
      if (!survey_.is_suspect(spot)) continue;  // one cut does not part a closed fan
      for (const Index corner : adjacency_.corners_at[spot]) result_.fan[corner] = none;
      label_fans(spot);
    }
  }

  /// Two of the edges along one that would have the same two vertices.
  std::optional<std::pair<Edge, Edge>> find_double_edge(Index edge) const {
    thread_local std::vector<Edge> edges;
    edges.clear();
    adjacency_.for_each_on_edge(edge, [&](Index side) {
      if (!is_usable(side) || twin(side) < side) return;
      const bool up = survey_.ascends(side) != sheets_->is_reversed(faces_.face_of(side));
      edges.push_back({std::minmax(result_.fan[side], result_.fan[faces_.next(side)]),
                       up ? side : twin(side), up ? twin(side) : side});
    });
    std::ranges::sort(edges, {}, [](const Edge& e) { return std::pair(e.fans, e.any()); });
    const auto found = std::ranges::adjacent_find(edges, {}, &Edge::fans);
    if (found == edges.end()) return std::nullopt;
    return std::pair(found[0], found[1]);
  }

  /// Returns whether there were any. They are rare, so they are looked for in parallel first.
  bool separate_double_edges(std::span<const Index> edges) {
    const std::vector<Index> doubled =
        filter(edges, [&](Index edge) { return find_double_edge(edge).has_value(); });
    if (doubled.empty()) return false;
    was_relabelled_.resize(survey_.soup.vertex_count());
    for (const Index edge : edges)
      if (was_relabelled_[survey_.from(edge)] || was_relabelled_[survey_.to(edge)] ||
          contains(doubled, edge))
        separate_at(edge);
    return true;
  }

  /// Where a shell touches itself along an edge, the two edges there may end in the same fans.
  /// Swapping their partners splits those fans and opens nothing; failing that, a fan is cut.
  void separate_at(Index edge) {
    bool may_swap = true;
    while (const auto found = find_double_edge(edge)) {
      const auto [a, b] = *found;
      const auto allowed = [&](Index up, Index down) {
        return up == none || down == none || !survey_.are_stacked(up, down);
      };
      may_swap = may_swap && !is_given(a.any()) && !is_given(b.any()) && allowed(a.up, b.down) &&
                 allowed(b.up, a.down) &&
                 (std::max(a.up, b.down) != none || std::max(b.up, a.down) != none);
      if (may_swap) {
        link(a.up, b.down);
        link(b.up, a.down);
        relabel_fans_at(edge);
      } else {
        const Index cut = cheapest_cut(a.any(), b.any());
        link(twin(cut), none);
        link(cut, none);
        relabel_fans_at(cut);
      }
    }
  }

  /// A paired side in the fans at the ends of two sides: if there is one, one that closes a crack.
  Index cheapest_cut(Index a, Index b) const {
    Index cheapest = none;
    bool is_free = false;
    const auto consider = [&](Index, Index side) {
      if (is_free || twin(side) == none) return;
      is_free = !is_given(side);
      if (is_free || cheapest == none) cheapest = side;
    };
    consider(none, a);
    consider(none, b);
    for (const Index spot : {survey_.from(a), survey_.to(a)})
      for (const Index start : {a, twin(a)})
        if (start != none) walk_fan(survey_, result_.twin, start, spot, consider);
    return cheapest;
  }

  const Survey& survey_;
  const Faces& faces_;
  const Adjacency& adjacency_;
  std::optional<Sheets> sheets_;
  std::vector<bool> was_relabelled_;  // by spot
  std::vector<Index> scratch_;
  Stitching result_;
};

}  // namespace

Stitching stitch(const Survey& survey) { return Stitcher(survey).run(); }

std::vector<Index> find_cracks(const Survey& survey, const Stitching& stitching) {
  if (!survey.has_shared_spots()) return {};
  return filter(survey.loose_sides(), [&](Index side) {
    const Index twin = stitching.twin[side];
    return twin != none && (side < twin || !survey.is_loose(survey.from(twin))) &&
           ends(survey.faces, side) != ends(survey.faces, twin);
  });
}

std::vector<Index> find_non_manifold_vertices(const Survey& survey, const Stitching& stitching) {
  const Faces& faces = survey.faces;
  std::vector<std::uint8_t> on_cut(survey.soup.vertex_count());
  for (const std::vector<Index>* sides :
       {&stitching.crowded_edges.items, &stitching.one_sided_cuts})
    for (const Index side : *sides)
      on_cut[faces.vertex(side)] = on_cut[faces.vertex(faces.next(side))] = 1;

  std::vector<Index> found = collect<Index>(count(survey.suspect_spots()), [&](Index i, auto& out) {
    const std::span<const Index> corners = survey.adjacency().corners_at[survey.suspect_spots()[i]];
    if (std::ranges::all_of(corners, [&](Index c) { return stitching.fan[c] == corners[0]; }))
      return;
    std::vector<std::pair<Index, Index>> uses;  // vertex and fan
    for (const Index c : corners)
      if (!survey.is_malformed(faces.face_of(c)))
        uses.emplace_back(faces.vertex(c), stitching.fan[c]);
    std::ranges::sort(uses);
    for_each_run(uses, &std::pair<Index, Index>::first, [&](const auto run) {
      if (run.front() != run.back() && on_cut[run[0].first] == 0) out.push_back(run[0].first);
    });
  });
  std::ranges::sort(found);
  return found;
}

Lists find_border_loops(const Survey& survey, const Stitching& stitching) {
  Lists loops;
  std::vector<bool> seen(survey.faces.corner_count());
  for (const Index start : stitching.border) {
    if (seen[start]) continue;
    for (Index side = start, spot = survey.to(start); !seen[side];) {
      seen[side] = true;
      loops.items.push_back(side);
      // A crack that stays open may end amid a closed fan, which the survey need not have linked.
      side = survey.is_suspect(spot)
                 ? walk_fan(survey, stitching.twin, side, spot, [](Index, Index) {})
                 : survey.adjacency().radial[side];
      spot = survey.from(side) == spot ? survey.to(side) : survey.from(side);
    }
    loops.starts.push_back(count(loops.items));
  }
  return loops;
}

}  // namespace hem
