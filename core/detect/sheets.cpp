#include "hem/core/detect/sheets.h"

namespace hem {
namespace {

/// The faces that hang together through twins that run opposite ways.
Partition find_regions(const Survey& survey, std::span<const Index> twin) {
  // All faces around a spot that is not suspect do, so such spots stand for their faces. There are
  // fewer of them, and they are joined without looking at any twin.
  const Faces& faces = survey.faces;
  const Index spots = survey.soup.vertex_count();
  DisjointSets sets(spots + (survey.suspect_spots().empty() ? 0 : faces.size()));
  std::vector<Index> node = tabulate<Index>(faces.size(), [&](Index face) {
    Index first = none;
    for (const Index side : faces.corners(face)) {
      sets.prefetch(survey.from(std::min(side + 24, faces.corner_count() - 1)));
      if (survey.is_suspect(survey.from(side))) continue;
      if (first == none)
        first = survey.from(side);
      else
        sets.join(first, survey.from(side));
    }
    return first != none || faces.degree(face) == 0 ? first : spots + face;
  });
  const std::vector<Index>& sides = survey.suspect_sides();
  parallel_for(count(sides), [&](Index i) {
    if (const Index other = twin[sides[i]];
        other < sides[i] && survey.from(other) != survey.from(sides[i]))
      sets.join(node[faces.face_of(sides[i])], node[faces.face_of(other)]);
  });
  parallel_for(faces.size(),
               [&](Index face) { node[face] = node[face] == none ? none : sets.find(node[face]); });
  return Partition::by_label(std::move(node), sets.size());
}

}  // namespace

Sheets::Sheets(const Survey& survey, std::vector<Index>& twin, std::vector<Index>& parted)
    : survey_(&survey) {
  const Faces& faces = survey.faces;
  std::vector<Index> disagreeing = filter(survey.suspect_sides(), [&](Index side) {
    return twin[side] < side && survey.from(side) == survey.from(twin[side]);
  });
  regions_ = find_regions(survey, twin);
  const auto totals = class_totals<Size>(regions_, [&](Index face, Size& total) {
    total.with += survey.size(face).area;
    total.volume += survey.size(face).cone;
  });
  nodes_ = tabulate<Node>(regions_.size(), [&](Index i) { return Node{i, 1, false, totals[i]}; });

  // What comes last is cut: cracks before shared edges, and short edges before long ones.
  const auto rank = [&](Index side) {
    return std::pair(faces.vertex(side) != faces.vertex(twin[side]) ||
                         faces.vertex(faces.next(side)) != faces.vertex(faces.next(twin[side])),
                     -survey.soup.side_vector(side).squaredNorm());
  };
  const std::vector<Node> unjoined = nodes_;
  if (std::ranges::all_of(disagreeing, [&](Index side) { return join(side, twin[side]); })) return;
  nodes_ = unjoined;
  std::ranges::stable_sort(disagreeing, {}, rank);
  for (const Index side : disagreeing) {
    if (join(side, twin[side])) continue;
    parted.push_back(side);
    twin[std::exchange(twin[side], none)] = none;
  }
}

Sheets::Root Sheets::root_of(Index face) const {
  Root found{regions_.class_of[face], false};
  for (; nodes_[found.root].parent != found.root; found.root = nodes_[found.root].parent)
    found.opposed ^= nodes_[found.root].opposes_parent;
  return found;
}

bool Sheets::join(Index side, Index other) {
  Root a = root_of(survey_->faces.face_of(side));
  Root b = root_of(survey_->faces.face_of(other));
  const bool opposed = (survey_->from(side) == survey_->from(other)) != (a.opposed != b.opposed);
  if (a.root == b.root) return !opposed;
  if (nodes_[a.root].size < nodes_[b.root].size) std::swap(a, b);
  Node& root = nodes_[a.root];
  Node& child = nodes_[b.root];
  child.parent = a.root;
  child.opposes_parent = opposed;
  root.size += child.size;
  root.total +=
      opposed ? Size{child.total.against, child.total.with, -child.total.volume} : child.total;
  return true;
}

double Sheets::dissent(Index sheet) const {
  return std::min(nodes_[sheet].total.with, nodes_[sheet].total.against) / area(sheet);
}

bool Sheets::is_reversed(Index face) const {
  const auto [root, opposed] = root_of(face);
  return opposed != (nodes_[root].total.against > nodes_[root].total.with);
}

double Sheets::volume(Index sheet) const {
  const Size& total = nodes_[sheet].total;
  return total.against > total.with ? -total.volume : total.volume;
}

Partition Sheets::partition() const {
  const Partition merged = Partition::by_label(
      tabulate<Index>(capacity(), [&](Index region) { return sheet_of(regions_.leaders[region]); }),
      capacity());
  Partition sheets;
  sheets.class_of = gather(merged.class_of, regions_.class_of);
  sheets.leaders = gather(regions_.leaders, merged.leaders);
  return sheets;
}

}  // namespace hem
