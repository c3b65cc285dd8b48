#include "hem/core/soup/face_tree.h"

namespace hem {

Box face_bounds(const Soup& soup, Index face) {
  Box box;
  for (const Index vertex : soup.faces[face]) {
    if (!is_finite(soup.positions[vertex])) return {};
    box.extend(soup.positions[vertex]);
  }
  return box;
}

FaceTree::FaceTree(const Soup& soup)
    : tree_(soup.faces.size(), [&](Index face) { return face_bounds(soup, face); }) {
  reserve_large(next_, room_for_edits(soup.faces.size()));
  next_.resize(soup.faces.size(), none);
}

void FaceTree::update(const Soup& soup, Index face, Index neighbour) {
  const Index items = count(tree_.items());
  const auto host_of = [&](Index f) { return f < items ? f : hosts_[f - items]; };
  if (face == count(next_)) {
    const Index host = neighbour == none ? 0 : host_of(neighbour);
    hosts_.push_back(host);
    next_.push_back(std::exchange(next_[host], face));
  }
  tree_.grow(host_of(face), face_bounds(soup, face));
}

void FaceTree::truncate(Index faces) {
  while (count(next_) > faces) {
    next_[hosts_.back()] = next_.back();
    next_.pop_back();
    hosts_.pop_back();
  }
}

bool FaceTree::is_outgrown_by(Index faces) const {
  const Index items = count(tree_.items());
  return faces < items || faces - items > items / 2;
}

}  // namespace hem
