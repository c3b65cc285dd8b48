#include "hem/core/soup/patch.h"

#include <algorithm>

namespace hem {
namespace {

/// The corner channel that overrides a vertex or face channel, made from it if there is none yet.
Channel& corner_channel(Soup& soup, const Channel& coarse) {
  if (Channel* existing = soup.attributes.find(coarse.name, Domain::corner)) return *existing;
  Channel fine = coarse;
  fine.domain = Domain::corner;
  fine.rows = tabulate<Index>(soup.faces.corner_count(),
                              [&](Index corner) { return soup.row_at_corner(coarse, corner); });
  return soup.attributes.set(std::move(fine));
}

std::vector<std::string> names_of(const Soup& soup, const auto& wanted) {
  std::vector<std::string> names;
  for (const Channel& channel : soup.attributes)
    if (wanted(channel)) names.push_back(channel.name);
  return names;
}

std::vector<std::string> direction_names(const Soup& soup) {
  return names_of(soup, [&](const Channel& channel) {
    return channel.blend == Blend::direction && channel.width == 3 &&
           soup.attributes.find(channel.name) == &channel;
  });
}

/// Keeps the directions that point nearly along a face's normal, turns those that point nearly
/// against it, and gives the other corners the normal itself.
void fit_directions(Soup& soup, const std::string& name, std::span<const Index> faces) {
  Channel& directions = corner_channel(soup, *soup.attributes.find(name));
  for (const Index face : faces) {
    const Vec3 normal = soup.area_vector(face).normalized();
    for (Index c = soup.faces.first_corner(face); c < soup.faces.first_corner(face + 1); ++c) {
      if (directions.rows[c] == none) continue;
      const Vec3 given(directions.at(c).data());
      const double cosine = given.normalized().dot(normal);
      const Vec3 fitted = cosine < -0.9 ? Vec3(Vec3::Zero() - given) : normal;
      if (cosine < 0.9) directions.rows[c] = directions.add_row({fitted.data(), 3});
    }
  }
}

bool opposes(const Soup& soup, const Channel& directions, Index face) {
  Vec3 total = Vec3::Zero();
  for (Index c = soup.faces.first_corner(face); c < soup.faces.first_corner(face + 1); ++c)
    if (const Index row = soup.row_at_corner(directions, c); row != none)
      total += Vec3(directions.row(row).data());
  return total.dot(soup.area_vector(face)) < 0;
}

void turn_opposed_directions(Soup& soup, const std::string& name, std::span<const Index> faces) {
  const Channel& given = *soup.attributes.find(name);
  const std::vector<Index> opposed =
      indices_where(count(faces), [&](Index i) { return opposes(soup, given, faces[i]); });
  if (opposed.empty()) return;
  Channel& directions = corner_channel(soup, given);
  std::vector<Index> turned(directions.row_count(), none);
  for (const Index i : opposed)
    for (Index c = soup.faces.first_corner(faces[i]); c < soup.faces.first_corner(faces[i] + 1);
         ++c) {
      Index& row = directions.rows[c];
      if (row == none) continue;
      if (turned[row] == none) {
        const Vec3 opposite = Vec3::Zero() - Vec3(directions.row(row).data());
        turned[row] = directions.add_row({opposite.data(), 3});
      }
      row = turned[row];
    }
}

}  // namespace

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

void Patch::add_turned_face(Index parent, std::span<const Corner> corners) {
  turned_.push_back(count(parents_));
  add_face(parent, corners);
}

void Patch::add_face(Index parent, std::span<const Corner> corners) {
  parents_.push_back(parent);
  added_corners_.insert(added_corners_.end(), corners.begin(), corners.end());
  added_starts_.push_back(count(added_corners_));
}

Index Patch::blend_corners(std::span<const Weight> corners) {
  blend_terms_.insert(blend_terms_.end(), corners.begin(), corners.end());
  blend_starts_.push_back(count(blend_terms_));
  return corner_count_ + count(blend_starts_) - 2;
}

bool Patch::empty() const {
  return copied_.empty() && relinks_.empty() && reversed_.empty() && removed_.empty() &&
         parents_.empty();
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
  for (const Corner& relink : relinks_) {
    marks[relink.vertex] = 1;
    mark_face(faces.face_of(relink.source));
  }
}

void Patch::apply(Soup& soup, Origins* origins) const {
  copy_vertices(soup, origins);
  move_seams_to_corners(soup);
  for (const Corner& relink : relinks_) soup.faces.vertices()[relink.source] = relink.vertex;
  if (!reversed_.empty()) reverse_faces(soup);
  if (!removed_.empty() || !parents_.empty()) replace_faces(soup, origins);
}

std::span<const Weight> Patch::blend(Index source) const {
  const Index number = source - corner_count_;
  return {blend_terms_.data() + blend_starts_[number],
          blend_terms_.data() + blend_starts_[number + 1]};
}

void Patch::copy_vertices(Soup& soup, Origins* origins) const {
  const auto append_copies = [&](auto& values) {
    if (values.capacity() < values.size() + copied_.size())
      reserve_large(values, values.size() + copied_.size());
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
    return channel.domain == Domain::vertex && (std::ranges::any_of(relinks_, disagrees) ||
                                                std::ranges::any_of(added_corners_, disagrees));
  };
  for (const std::string& name : names_of(soup, gets_seam))
    corner_channel(soup, *soup.attributes.find(name, Domain::vertex));
}

void Patch::reverse_faces(Soup& soup) const {
  const auto reverse = [&](std::span<Index> per_corner, Index fixed) {
    parallel_for(count(reversed_), [&](Index i) {
      const auto ring = per_corner.subspan(soup.faces.first_corner(reversed_[i]),
                                           soup.faces.degree(reversed_[i]));
      if (!ring.empty()) std::reverse(ring.begin() + fixed, ring.end());
    });
  };
  reverse(soup.faces.vertices(), 1);
  for (Channel& channel : soup.attributes) {
    if (channel.domain == Domain::corner) reverse(channel.rows, 1);
    if (channel.domain == Domain::edge) reverse(channel.rows, 0);
  }
  for (const std::string& name : direction_names(soup))
    turn_opposed_directions(soup, name, reversed_);
}

void Patch::replace_faces(Soup& soup, Origins* origins) const {
  const Faces& old = soup.faces;
  const Index old_count = old.size();

  // The new order of faces: old indices, or `old_count` plus the number of an added face.
  std::vector<std::uint8_t> stays(old_count, 1);
  for (const Index face : removed_) stays[face] = 0;
  std::vector<Index> children = tabulate<Index>(count(parents_), std::identity{});
  std::ranges::stable_sort(children, {}, [&](Index added) { return parents_[added]; });
  std::vector<Index> order;
  reserve_large(order, old_count + children.size());
  for (Index face = 0, child = 0; face < old_count; ++face) {
    if (stays[face] != 0) order.push_back(face);
    for (; child < count(children) && parents_[children[child]] == face; ++child)
      order.push_back(old_count + children[child]);
  }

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
      return before[order[i] < old_count ? order[i] : parents_[order[i] - old_count]];
    });
  };

  for (Channel& channel : soup.attributes) {
    std::vector<Index>& rows = channel.rows;
    if (channel.domain == Domain::face) rows = per_face(rows);
    if (channel.domain == Domain::edge)
      rows =
          per_corner(rows, [&](const Corner& c) { return c.side == none ? none : rows[c.side]; });
    if (channel.domain == Domain::corner) {
      std::vector<Index> blended(blend_starts_.size() - 1);
      for (Index i = 0; i < count(blended); ++i)
        blended[i] = channel.add_blend(blend(corner_count_ + i));
      rows = per_corner(rows, [&](const Corner& c) {
        return c.source < corner_count_ ? rows[c.source] : blended[c.source - corner_count_];
      });
    }
  }
  if (origins != nullptr) origins->faces = per_face(origins->faces);
  polygons.items = per_corner(old.vertices(), [](const Corner& c) { return c.vertex; });
  soup.faces = Faces(std::move(polygons));
  for (const std::string& name :
       turned_.empty() ? std::vector<std::string>{} : direction_names(soup))
    fit_directions(soup, name, indices_where(count(order), [&](Index i) {
                     return order[i] >= old_count &&
                            std::ranges::binary_search(turned_, order[i] - old_count);
                   }));
}

}  // namespace hem
