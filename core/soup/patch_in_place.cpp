#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/soup/directions.h"
#include "hem/core/soup/patch.h"

namespace hem {

Checkpoint::Checkpoint(const Soup& soup)
    : vertex_count(soup.vertex_count()),
      face_count(soup.faces.size()),
      corner_count(soup.faces.corner_count()) {
  for (const Channel& channel : soup.attributes) row_counts.push_back(channel.row_count());
}

void Checkpoint::restore(Soup& soup) const {
  for (const auto& [face, corners] : replaced) soup.faces.restore(face, corners);
  for (const auto& [vertex, position] : moved) soup.positions[vertex] = position;
  soup.faces.truncate(face_count, corner_count);
  soup.positions.resize(vertex_count);
  auto rows = row_counts.begin();
  for (Channel& channel : soup.attributes) {
    channel.rows.resize(soup.element_count(channel.domain));
    channel.values.resize(std::size_t{*rows++} * channel.width);
  }
}

void Patch::validate(const Soup& soup) const {
  const Faces& faces = soup.faces;
  if (vertex_count_ != soup.vertex_count() || corner_count_ != faces.corner_count())
    throw Error("the patch was made for another state of the mesh");
  const auto require = [](const auto& items, const auto& holds) {
    if (!std::ranges::all_of(items, holds))
      throw Error("the patch names an element that is not there");
  };
  const Index all_vertices = vertex_count_ + count(copied_);
  const auto is_face = [&](Index face) { return face < faces.size() && faces.degree(face) > 0; };
  require(copied_, [&](Index vertex) { return vertex < vertex_count_; });
  require(moves_, [&](const Move& move) { return move.vertex < all_vertices; });
  for (const Blended& made : blended_)
    require(made.terms, [&](const Weight& term) { return term.element < vertex_count_; });
  require(relinks_, [&](const Corner& c) {
    return c.vertex < all_vertices && c.source < corner_count_ &&
           c.source - faces.first_corner(faces.face_of(c.source)) <
               faces.degree(faces.face_of(c.source));
  });
  require(added_corners_, [&](const Corner& c) {
    return c.vertex < all_vertices && c.source < corner_count_ + count(blend_starts_) - 1 &&
           (c.side == none || c.side < corner_count_);
  });
  require(blend_terms_, [&](const Weight& term) { return term.element < corner_count_; });
  require(reversed_, is_face);
  require(removed_, is_face);
  require(parents_, [&](Index face) { return face == none || is_face(face); });
  if (!std::ranges::all_of(moves_, is_finite, &Move::position) ||
      !std::ranges::all_of(blended_, is_finite, &Blended::position))
    throw Error("a position must be finite");
}

std::vector<Index> Patch::apply_in_place(Soup& soup, Checkpoint& before) const {
  Faces& faces = soup.faces;
  copy_vertices(soup, nullptr);
  for (const Move& move : moves_)
    if (move.vertex < vertex_count_)
      before.moved.push_back({move.vertex, soup.positions[move.vertex]});
  for (const auto& [vertex, position] : moves_) soup.positions[vertex] = position;

  // Each changed face gets a copy of its corners, which relinking and reversing may overwrite.
  const std::vector<Index> removed = as_set(removed_);
  std::vector<Index> changed = removed;
  changed.append_range(reversed_);
  for (const Corner& relink : relinks_) changed.push_back(faces.face_of(relink.source));
  changed = as_set(std::move(changed));
  before.replaced.reserve(changed.size());  // so that no face is replaced without a record
  std::vector<Corner> made;
  std::vector<Index> ring;
  for (const Index face : changed) {
    ring.clear();
    if (!contains(removed, face))
      for (const Index corner : faces.corners(face)) {
        ring.push_back(faces.vertex(corner));
        made.push_back({ring.back(), corner, corner});
      }
    before.replaced.push_back({face, faces.replace(face, ring)});
  }
  for (const Corner& relink : relinks_) {
    const auto& [face, old] = before.replaced[rank(changed, faces.face_of(relink.source))];
    if (faces.degree(face) > 0)
      faces.vertices()[faces.first_corner(face) + relink.source - old.first] = relink.vertex;
  }

  std::vector<Index> added;
  for (const Index parent : parents_) {
    ring.clear();
    for (Index i = added_starts_[added.size()]; i < added_starts_[added.size() + 1]; ++i) {
      ring.push_back(added_corners_[i].vertex);
      made.push_back(added_corners_[i]);
    }
    const bool takes_place = parent != none && faces.degree(parent) == 0;
    added.push_back(takes_place ? parent : faces.size());
    if (takes_place) {
      faces.replace(parent, ring);
      continue;
    }
    faces.push_back(ring);
    for (Channel& channel : soup.attributes)
      if (channel.domain == Domain::face)
        channel.rows.push_back(parent == none ? none : channel.rows[parent]);
  }

  for (Channel& channel : soup.attributes) {
    std::vector<Index>& rows = channel.rows;
    if (channel.domain == Domain::edge)
      for (const Corner& c : made) rows.push_back(c.side == none ? none : rows[c.side]);
    if (channel.domain != Domain::corner) continue;
    const std::vector<Index> blended = add_blends(channel);
    for (const Corner& c : made)
      rows.push_back(c.source < corner_count_ ? rows[c.source] : blended[c.source - corner_count_]);
  }
  reverse_faces(soup,
                filter(as_set(reversed_), [&](Index face) { return !contains(removed, face); }));
  fit_directions(soup, gather(added, turned_));
  return added;
}

}  // namespace hem
