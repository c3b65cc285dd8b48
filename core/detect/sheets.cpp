#include "hem/core/detect/sheets.h"

namespace hem {

Sheets::Sheets(const Survey& survey, std::vector<Index>& twin, std::vector<Index>& parted)
    : survey_(&survey) {
  const Faces& faces = survey.faces;
  DisjointSets agreeing(faces.size());
  std::vector<Index> disagreeing = indices_where(faces.corner_count(), [&](Index side) {
    if (twin[side] > side) return false;
    if (survey.from(side) == survey.from(twin[side])) return true;
    agreeing.join(faces.face_of(side), faces.face_of(twin[side]));
    return false;
  });
  regions_ = Partition(agreeing.leaders());

  const auto areas = class_totals<Area>(regions_, [&](Index face, Area& total) {
    total.with += survey.soup.area_vector(face).norm();
  });
  nodes_ = tabulate<Node>(regions_.size(), [&](Index i) { return Node{i, 1, false, areas[i]}; });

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
  root.area += opposed ? Area{child.area.against, child.area.with} : child.area;
  return true;
}

double Sheets::dissent(Index sheet) const {
  return std::min(nodes_[sheet].area.with, nodes_[sheet].area.against) / area(sheet);
}

bool Sheets::is_reversed(Index face) const {
  const auto [root, opposed] = root_of(face);
  return opposed != (nodes_[root].area.against > nodes_[root].area.with);
}

Partition Sheets::partition() const {
  std::vector<Index> first_face(capacity(), none);
  for (const Index face : regions_.leaders)
    if (Index& first = first_face[sheet_of(face)]; first == none) first = face;
  return Partition(
      tabulate<Index>(survey_->faces.size(), [&](Index f) { return first_face[sheet_of(f)]; }));
}

}  // namespace hem
