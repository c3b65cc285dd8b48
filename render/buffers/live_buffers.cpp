#include "hem/render/buffers/live_buffers.h"

#include "hem/core/base/sets.h"
#include "hem/core/io/fit.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

/// Vertex slot 0 lies here, beyond any view, and unused triangles and lines are made of it.
constexpr float nowhere = 1e30F;

/// The stretches of a buffer that hold some slots. Near ones are joined, to spare calls.
void add_stretches(const std::vector<Index>& slots, Index start, Index width,
                   std::vector<LiveBuffers::Stretch>& out) {
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Index first = slots[i];
    while (i + 1 < slots.size() && slots[i + 1] - slots[i] <= 16) ++i;
    out.push_back({start + width * first, width * (slots[i] + 1 - first)});
  }
}

}  // namespace

Index LiveBuffers::Slots::take(Index owner, std::vector<Index>& free) {
  const Index slot = free.empty() ? used++ : free.back();
  if (!free.empty()) free.pop_back();
  if (owner >= count(first)) first.resize(owner + 1, none);
  next[slot] = std::exchange(first[owner], slot);
  written.push_back(slot);
  return slot;
}

template <class Visit>
void LiveBuffers::Slots::release(Index owner, const Visit& visit) {
  if (owner >= count(first)) return;
  for (Index slot = std::exchange(first[owner], none); slot != none; slot = next[slot]) visit(slot);
}

LiveBuffers::LiveBuffers(const Soup& soup, const FlattenOptions& options) : options_(options) {
  std::vector<Index> faces =
      indices_where(soup.faces.size(), [&](Index f) { return soup.faces.degree(f) > 0; });
  buffers_.origin = float_origin(soup);
  reserve_large(slot_of_corner_, room_for_edits(soup.faces.corner_count()));
  reserve_large(vertices_.first, room_for_edits(soup.vertex_count()));
  reserve_large(triangles_.first, room_for_edits(soup.faces.size()));
  vertices_.used = 1;
  rewrite(soup, std::move(faces), [](Index) { return true; });
  std::fill_n(buffers_.positions.begin(), 3, nowhere);
}

void LiveBuffers::update(const Mesh& mesh, const Touched& touched) {
  // Normals change at every touched vertex, so all faces there may get other split vertices.
  std::vector<Index> faces =
      faces_around(mesh, filter(touched.vertices, [&](Index v) { return mesh.has_vertex(v); }));
  for (const Index face : touched.faces) release_face(face);
  for (const Index face : faces) release_face(face);
  for (const Index vertex : touched.vertices)
    vertices_.release(vertex, [&](Index slot) { free_vertices_.push_back(slot); });
  rewrite(mesh.arrays(), std::move(faces),
          [&](Index vertex) { return contains(touched.vertices, vertex); });
}

void LiveBuffers::release_face(Index face) {
  triangles_.release(face, [&](Index slot) {
    const auto after = std::ranges::upper_bound(buffers_.ranges, 3 * slot, {}, &DrawRange::first);
    free_triangles_[after[-1].material].push_back(slot);
    std::fill_n(&buffers_.indices[std::size_t{3} * slot], 3, 0);
    std::fill_n(&buffers_.indices[edges().first + std::size_t{6} * slot], 6, 0);
    triangles_.written.push_back(slot);
  });
}

/// Flattens some faces alone. That is right for the stale vertices, whose faces are all among them.
void LiveBuffers::rewrite(const Soup& soup, std::vector<Index> faces,
                          const std::function<bool(Index)>& is_stale) {
  const Excerpt part = excerpt(soup, std::move(faces));
  const Faces& own = part.soup.faces;
  std::vector<Triangle> corners;
  const RenderBuffers fresh =
      flatten_in_order(part.soup, options_.normals, buffers_.origin, corners);
  const Adjacency adjacency(own, own.vertices(), part.soup.vertex_count());
  make_room(fresh);
  slot_of_corner_.resize(soup.faces.corner_count());

  std::vector<Index> copies(fresh.vertex_count(), none);
  const auto vertex_slot = [&](Index at) {
    const Index corner = part.corners[corners[at / 3][at % 3]];
    if (const Index vertex = soup.faces.vertex(corner); is_stale(vertex)) {
      Index& copy = copies[fresh.index(at)];
      if (copy == none) {
        copy = vertices_.take(vertex, free_vertices_);
        copy_vertex(fresh, fresh.index(at), copy);
      }
      slot_of_corner_[corner] = copy;
    }
    return slot_of_corner_[corner];
  };
  std::vector<DrawRange>& ranges = buffers_.ranges;
  for (const DrawRange& range : fresh.ranges) {
    std::vector<Index>& free = free_triangles_[range.material];
    for (Index at = range.first; at < range.first + range.size; at += 3) {
      if (free.empty()) {
        if (ranges.empty() || ranges.back().material != range.material)
          ranges.push_back({Primitive::triangles, range.material, 3 * triangles_.used, 0});
        ranges.back().size += 3;
      }
      const Triangle& sides = corners[at / 3];
      const std::size_t slot = triangles_.take(part.faces[own.face_of(sides[0])], free);
      const Triangle made{vertex_slot(at), vertex_slot(at + 1), vertex_slot(at + 2)};
      std::ranges::copy(made, &buffers_.indices[3 * slot]);
      for (Index k = 0; k < 3; ++k)
        if (own.next(sides[k]) == sides[(k + 1) % 3] && adjacency.is_last(sides[k]))
          std::ranges::copy(std::array{made[k], made[(k + 1) % 3]},
                            &buffers_.indices[edges().first + 6 * slot + 2 * k]);
    }
  }
}

void LiveBuffers::make_room(const RenderBuffers& fresh) {
  const auto grow = [&](Slots& slots, Index more) {
    if (slots.used + more <= slots.capacity() && slots.capacity() > 0) return false;
    slots.next.resize((slots.used + more) / 4 * 5 + 32);
    has_grown_ = true;
    return true;
  };
  const Index old_edges = edges().first;
  if (grow(triangles_, fresh.index_count() / 3)) {
    std::vector<Index> grown = large_vector<Index>(std::size_t{9} * triangles_.capacity());
    std::copy_n(buffers_.indices.begin(), old_edges, grown.begin());
    std::copy(buffers_.indices.begin() + old_edges, buffers_.indices.end(),
              grown.begin() + edges().first);
    buffers_.indices = std::move(grown);
  }
  grow(vertices_, fresh.vertex_count());
  const std::size_t room = vertices_.capacity();
  buffers_.positions.resize(3 * room);
  buffers_.normals.resize(3 * room);
  if (!fresh.uvs.empty()) buffers_.uvs.resize(2 * room);
  if (!fresh.colors.empty()) buffers_.colors.resize(4 * room);
}

void LiveBuffers::copy_vertex(const RenderBuffers& fresh, Index from, Index to) {
  const auto copy = [&](std::vector<float> RenderBuffers::* array, std::size_t width) {
    if (!(fresh.*array).empty())
      std::copy_n(&(fresh.*array)[width * from], width, &(buffers_.*array)[width * to]);
  };
  copy(&RenderBuffers::positions, 3);
  copy(&RenderBuffers::normals, 3);
  copy(&RenderBuffers::uvs, 2);
  copy(&RenderBuffers::colors, 4);
}

LiveBuffers::Stale LiveBuffers::take_stale() {
  Stale stale{std::exchange(has_grown_, false)};
  std::vector<Index> vertices = std::exchange(vertices_.written, {});
  std::vector<Index> triangles = std::exchange(triangles_.written, {});
  if (stale.is_all) return stale;
  triangles = as_set(std::move(triangles));
  add_stretches(as_set(std::move(vertices)), 0, 1, stale.vertices);
  add_stretches(triangles, 0, 3, stale.indices);
  add_stretches(triangles, edges().first, 6, stale.indices);
  return stale;
}

}  // namespace hem
