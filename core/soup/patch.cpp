#include "hem/core/soup/patch.h"

#include <algorithm>

#include "hem/core/soup/deformation.h"
#include "hem/core/soup/directions.h"

namespace hem {

Origins Origins::of(const Soup& soup) {
  return {tabulate<Index>(soup.vertex_count(), std::identity{}),
          tabulate<Index>(soup.faces.size(), std::identity{})};
}

void drop_abandoned_vertices(Soup& soup, const std::vector<std::uint8_t>& was_used,
                             Origins& origins) {
  const std::vector<std::uint8_t> used = used_vertices(soup);
  const std::vector<Index> kept = indices_where(soup.vertex_count(), [&](Index v) {
    return used[v] != 0 || was_used[origins.vertices[v]] == 0;
  });
  if (kept.size() == used.size()) return;
  keep_vertices(soup, kept);
  origins.vertices = gather(origins.vertices, kept);
}

Index Patch::copy_vertex(Index vertex) {
  copied_.push_back(vertex);
  return vertex_count_ + count(copied_) - 1;
}

Index Patch::add_vertex(const Vec3& position, std::vector<Weight> vertices) {
  const Index vertex = copy_vertex(std::ranges::max(vertices, {}, &Weight::weight).element);
  blended_.push_back({vertex, position, std::move(vertices)});
  return vertex;
}

void Patch::relink_each(std::span<const Index> corners,
                        const std::function<Index(Index)>& vertex_for) {
  const std::size_t first = relinks_.size();
  reserve_large(relinks_, first + corners.size());
  relinks_.resize(first + corners.size());
  parallel_for(count(corners),
               [&](Index i) { relinks_[first + i] = {vertex_for(corners[i]), corners[i]}; });
}

void Patch::reserve(Index faces, Index corners, Index blends) {
  const auto add_room = [](auto& values, std::size_t more) {
    reserve_large(values, values.size() + more);
  };
  add_room(parents_, faces);
  add_room(added_starts_, faces);
  add_room(added_corners_, corners);
  add_room(blend_starts_, blends);
  add_room(blend_terms_, std::size_t{2} * blends);
}

void Patch::add_turned_face(Index parent, std::span<const Corner> corners) {
  turned_.push_back(count(parents_));
  add_face(parent, corners);
}

void Patch::add_face(Index parent, std::span<const Corner> corners) {
  parents_.push_back(parent);
  added_corners_.append_range(corners);
  added_starts_.push_back(count(added_corners_));
}

Index Patch::blend_corners(std::span<const Weight> corners) {
  blend_terms_.append_range(corners);
  blend_starts_.push_back(count(blend_terms_));
  return corner_count_ + count(blend_starts_) - 2;
}

bool Patch::empty() const {
  return copied_.empty() && relinks_.empty() && reversed_.empty() && removed_.empty() &&
         parents_.empty() && moves_.empty();
}

void Patch::mark_touched(const Faces& faces, std::vector<std::uint8_t>& marks) const {
  marks.resize(vertex_count_ + copied_.size(), 1);
  std::vector<bool> is_marked(faces.size());
  const auto mark_face = [&](Index face) {
    if (is_marked[face]) return;
    is_marked[face] = true;
    for (const Index vertex : faces[face]) marks[vertex] = 1;
  };
  std::ranges::for_each(reversed_, mark_face);
  std::ranges::for_each(removed_, mark_face);
  for (const Corner& corner : added_corners_) marks[corner.vertex] = 1;
  for (const Move& move : moves_) marks[move.vertex] = 1;
  for (const Corner& relink : relinks_) {
    marks[relink.vertex] = 1;
    mark_face(faces.face_of(relink.source));
  }
}

void Patch::apply(Soup& soup, Origins* origins) const {
  copy_vertices(soup, origins);
  for (const auto& [vertex, position] : moves_) soup.positions[vertex] = position;
  move_seams_to_corners(soup);
  for (const Corner& relink : relinks_) soup.faces.vertices()[relink.source] = relink.vertex;
  if (!reversed_.empty()) reverse_faces(soup, reversed_);
  if (!removed_.empty() || !parents_.empty()) replace_faces(soup, origins);
}

std::span<const Weight> Patch::blend(Index source) const {
  const Index number = source - corner_count_;
  return {blend_terms_.data() + blend_starts_[number],
          blend_terms_.data() + blend_starts_[number + 1]};
}

std::vector<Index> Patch::add_blends(Channel& channel) const {
  std::vector<Index> rows(blend_starts_.size() - 1);
  for (Index i = 0; i < count(rows); ++i) rows[i] = channel.add_blend(blend(corner_count_ + i));
  return rows;
}

Patch Patch::in_terms_of(const Soup& whole, const Excerpt& excerpt) const {
  Patch patch = *this;
  patch.vertex_count_ = whole.vertex_count();
  patch.corner_count_ = whole.faces.corner_count();
  // New vertices and blended corners are numbered on from the old ones.
  const auto through = [](const std::vector<Index>& origins, Index total) {
    return [&origins, total](Index& i) {
      if (i != none) i = i < count(origins) ? origins[i] : i - count(origins) + total;
    };
  };
  const auto vertex = through(excerpt.vertices, patch.vertex_count_);
  const auto corner = through(excerpt.corners, patch.corner_count_);
  std::ranges::for_each(patch.copied_, vertex);
  std::ranges::for_each(patch.moves_, vertex, &Move::vertex);
  for (Blended& made : patch.blended_) {
    vertex(made.vertex);
    std::ranges::for_each(made.terms, vertex, &Weight::element);
  }
  for (std::vector<Corner>* corners : {&patch.relinks_, &patch.added_corners_}) {
    std::ranges::for_each(*corners, vertex, &Corner::vertex);
    std::ranges::for_each(*corners, corner, &Corner::source);
    std::ranges::for_each(*corners, corner, &Corner::side);
  }
  std::ranges::for_each(patch.blend_terms_, corner, &Weight::element);
  for (std::vector<Index>* faces : {&patch.reversed_, &patch.removed_, &patch.parents_})
    std::ranges::for_each(*faces, through(excerpt.faces, 0));
  return patch;
}

void Patch::copy_vertices(Soup& soup, Origins* origins) const {
  const auto append_copies = [&](auto& values) {
    if (values.capacity() < values.size() + copied_.size())
      reserve_large(values, values.size() + std::max(copied_.size(), values.size() / 8));
    for (const Index vertex : copied_) values.push_back(values[vertex]);
  };
  append_copies(soup.positions);
  for (Channel& channel : soup.attributes)
    if (channel.domain == Domain::vertex) append_copies(channel.rows);
  if (origins != nullptr) append_copies(origins->vertices);
  for (const auto& [vertex, position, terms] : blended_) {
    soup.positions[vertex] = position;
    for (Channel& channel : soup.attributes)
      if (channel.domain == Domain::vertex) channel.rows[vertex] = channel.add_blend(terms);
  }
}

bool Patch::disagrees_with_vertex(const Soup& soup, const Channel& channel,
                                  const Corner& corner) const {
  if (corner.source < corner_count_)
    return !channel.same_rows(channel.rows[corner.vertex],
                              soup.row_at_corner(channel, corner.source));
  std::vector<Weight> vertices(blend(corner.source).begin(), blend(corner.source).end());
  for (Weight& term : vertices) term.element = soup.faces.vertex(term.element);
  return !std::ranges::equal(channel.interpolate(vertices), channel.at(corner.vertex),
                             [](double a, double b) { return std::abs(a - b) <= 1e-6; });
}

void Patch::move_seams_to_corners(Soup& soup) const {
  const auto gets_seam = [&](const Channel& channel) {
    const auto disagrees = [&](const Corner& c) { return disagrees_with_vertex(soup, channel, c); };
    return channel.domain == Domain::vertex && !deforms(channel) &&
           (std::ranges::any_of(relinks_, disagrees) ||
            std::ranges::any_of(added_corners_, disagrees));
  };
  for (const std::string& name : channel_names(soup, gets_seam))
    corner_channel(soup, *soup.attributes.find(name, Domain::vertex));
}

void Patch::reverse_faces(Soup& soup, std::span<const Index> faces) {
  const auto reverse = [&](std::span<Index> per_corner, Index fixed) {
    parallel_for(count(faces), [&](Index i) {
      const auto ring =
          per_corner.subspan(soup.faces.first_corner(faces[i]), soup.faces.degree(faces[i]));
      if (!ring.empty()) std::reverse(ring.begin() + fixed, ring.end());
    });
  };
  reverse(soup.faces.vertices(), 1);
  for (Channel& channel : soup.attributes) {
    if (channel.domain == Domain::corner) reverse(channel.rows, 1);
    if (channel.domain == Domain::edge) reverse(channel.rows, 0);
  }
  turn_opposed_directions(soup, faces);
}

/// Old indices, or `old_count` plus the number of an added face.
std::vector<Index> Patch::order_of_faces(Index old_count) const {
  std::vector<std::uint8_t> stays(old_count + 1, 1);
  stays[old_count] = 0;  // the parent of those that have none
  for (const Index face : removed_) stays[face] = 0;
  const Lists children = group_by(count(parents_), old_count + 1, [&](Index added) {
    return std::min(parents_[added], old_count);
  });
  const std::vector<Index> staying = offsets(old_count + 1, [&](Index f) { return stays[f]; });
  std::vector<Index> order = large_vector<Index>(staying.back() + parents_.size());
  parallel_for(old_count + 1, [&](Index face) {
    Index at = staying[face] + children.starts[face];
    if (stays[face] != 0) order[at++] = face;
    for (const Index added : children[face]) order[at++] = old_count + added;
  });
  return order;
}

void Patch::replace_faces(Soup& soup, Origins* origins) const {
  const Faces& old = soup.faces;
  const Index old_count = old.size();
  const std::vector<Index> order = order_of_faces(old_count);

  Lists polygons;
  polygons.starts = offsets(count(order), [&](Index i) {
    const Index added = order[i] - old_count;
    return order[i] < old_count ? old.degree(order[i])
                                : added_starts_[added + 1] - added_starts_[added];
  });
  const auto per_corner = [&](std::span<const Index> before, const auto& of_added) {
    std::vector<Index> after = large_vector<Index>(polygons.starts.back());
    parallel_for(count(order), [&](Index i) {
      const bool is_old = order[i] < old_count;
      Index from = is_old ? old.first_corner(order[i]) : added_starts_[order[i] - old_count];
      for (Index to = polygons.starts[i]; to < polygons.starts[i + 1]; ++to, ++from)
        after[to] = is_old ? before[from] : of_added(added_corners_[from]);
    });
    return after;
  };
  const auto per_face = [&](const std::vector<Index>& before) {
    return tabulate<Index>(count(order), [&](Index i) {
      const Index face = order[i] < old_count ? order[i] : parents_[order[i] - old_count];
      return face == none ? none : before[face];
    });
  };

  for (Channel& channel : soup.attributes) {
    std::vector<Index>& rows = channel.rows;
    if (channel.domain == Domain::face) rows = per_face(rows);
    if (channel.domain == Domain::edge)
      rows =
          per_corner(rows, [&](const Corner& c) { return c.side == none ? none : rows[c.side]; });
    if (channel.domain == Domain::corner) {
      const std::vector<Index> blended = add_blends(channel);
      rows = per_corner(rows, [&](const Corner& c) {
        return c.source < corner_count_ ? rows[c.source] : blended[c.source - corner_count_];
      });
    }
  }
  if (origins != nullptr) origins->faces = per_face(origins->faces);
  polygons.items = per_corner(old.vertices(), [](const Corner& c) { return c.vertex; });
  soup.faces = Faces(std::move(polygons));
  if (turned_.empty() || std::ranges::none_of(soup.attributes, holds_directions)) return;
  std::vector<bool> is_turned(old_count + parents_.size());
  for (const Index added : turned_) is_turned[old_count + added] = true;
  fit_directions(soup, indices_where(count(order), [&](Index i) { return is_turned[order[i]]; }));
}

}  // namespace hem
