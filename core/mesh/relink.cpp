// OpenMesh's own operators accept bow-ties and abort on bad input, so links are set here directly.

#include <fmt/format.h>

#include "hem/core/base/sets.h"
#include "hem/core/mesh/journal.h"

namespace hem {

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

Mesh::Relinker::Relinker(Mesh& mesh, Change& change)
    : mesh_(mesh), kernel_(*mesh.kernel_), faces_(mesh.soup_.faces), change_(change) {
  append(ranks_, faces_.vertices().subspan(change.arrays.corner_count));
  for (const auto& [face, old] : change.arrays.replaced) {
    append(ranks_, faces_.vertices().subspan(old.first, old.end - old.first));
    if (faces_.degree(face) > 0) made_.push_back(face);
  }
  for (Index face = change.arrays.face_count; face < faces_.size(); ++face) made_.push_back(face);
  for (Index v = change.arrays.vertex_count; v < mesh.vertex_count(); ++v) ranks_.push_back(v);
  vertices_ = rank_all(ranks_);
  ranks_.resize(faces_.corner_count() - change.arrays.corner_count);
}

void Mesh::Relinker::run() {
  kernel_.resize(mesh_.vertex_count(), mesh_.edge_count(), faces_.size());
  save_surroundings();
  for (const Index face : made_)
    if (!is_simple_ring(faces_[face]))
      throw Refusal(faces_.degree(face) < 3 ? "a face would have fewer than three corners"
                                            : "a face would touch itself at a vertex");
  detach_old_faces();
  const std::vector<Index> halfedges = find_or_add_halfedges();
  for (const Index face : made_)
    attach(face, std::span(halfedges).subspan(
                     faces_.first_corner(face) - change_.arrays.corner_count, faces_.degree(face)));
  for (Index i = 0; const Star& star : stars()) close_fan(vertices_[i++], star);
}

void Mesh::Relinker::save_surroundings() {
  for (const auto& [face, old] : change_.arrays.replaced)
    change_.face_halfedges.push_back(index(kernel_.halfedge_handle(handle<FaceHandle>(face))));
  for (const Index vertex : vertices_) {
    if (vertex >= change_.arrays.vertex_count) {
      spokes_.push_back({});
      continue;
    }
    if (!mesh_.has_vertex(vertex)) throw Refusal(fmt::format("vertex {} is deleted", vertex));
    change_.vertices.push_back({vertex, mesh_.first_outgoing(vertex), false});
    std::vector<Index> spokes = mesh_.outgoing(vertex);
    for (const Index spoke : spokes)
      for (const Index h : {spoke, twin(spoke)})
        if (h == spoke || !contains(vertices_, mesh_.to(spoke)))
          change_.halfedges.push_back(
              {h, mesh_.corner(h), kernel_.halfedge(handle<HalfedgeHandle>(h))});
    std::ranges::sort(spokes, {}, [&](Index h) { return mesh_.to(h); });
    spokes_.push_back(spokes);
  }
}

void Mesh::Relinker::detach_old_faces() {
  for (const Index last : change_.face_halfedges)
    for (Index h = last; mesh_.corner(h) != none; h = mesh_.next(h)) {
      kernel_.set_boundary(handle<HalfedgeHandle>(h));
      mesh_.corner_of_[h] = none;
    }
}

/// The half-edge of each new corner. New edges are numbered in the order of their ends.
std::vector<Index> Mesh::Relinker::find_or_add_halfedges() {
  const Index first = change_.arrays.corner_count;
  const auto end_of = [&](Index side) { return ranks_[faces_.next(first + side) - first]; };
  const auto high_of = [&](Index side) { return std::max(ranks_[side], end_of(side)); };
  Lists sides = group_by(count(ranks_), count(vertices_),
                         [&](Index side) { return std::min(ranks_[side], end_of(side)); });
  std::vector<Index> halfedges(ranks_.size());
  for (Index low = 0; low < sides.size(); ++low) {
    const std::span own = std::span(sides.items).subspan(sides.starts[low], sides[low].size());
    std::ranges::sort(own, {}, high_of);
    for_each_run(own, high_of, [&](std::span<const Index> along) {
      const Index up = find_or_add_halfedge(low, high_of(along[0]));
      for (const Index side : along) halfedges[side] = ranks_[side] == low ? up : twin(up);
    });
  }
  mesh_.corner_of_.resize(kernel_.n_halfedges(), none);
  return halfedges;
}

/// Between two ranks, and only once for each pair.
Index Mesh::Relinker::find_or_add_halfedge(Index from, Index to) {
  const auto end_of = [&](Index h) { return mesh_.to(h); };
  const std::span<const Index> spokes = spokes_[from];
  const auto found = std::ranges::lower_bound(spokes, vertices_[to], {}, end_of);
  if (found != spokes.end() && end_of(*found) == vertices_[to]) return *found;
  append(new_starts_, std::array{from, to});
  return index(
      kernel_.new_edge(handle<VertexHandle>(vertices_[from]), handle<VertexHandle>(vertices_[to])));
}

void Mesh::Relinker::attach(Index face, std::span<const Index> halfedges) {
  auto before = handle<HalfedgeHandle>(halfedges.back());
  kernel_.set_halfedge_handle(handle<FaceHandle>(face), before);
  for (Index corner = faces_.first_corner(face); const Index h : halfedges) {
    if (mesh_.corner(h) != none)
      throw Refusal(
          fmt::format("edge {}-{} would have more than two faces, or two that face opposite ways",
                      mesh_.from(h), mesh_.to(h)));
    mesh_.corner_of_[h] = corner++;
    kernel_.set_face_handle(handle<HalfedgeHandle>(h), handle<FaceHandle>(face));
    kernel_.set_next_halfedge_handle(before, handle<HalfedgeHandle>(h));
    before = handle<HalfedgeHandle>(h);
  }
}

/// A star starts on the border if it has one, and at the lowest neighbour that this allows.
std::vector<Mesh::Relinker::Star> Mesh::Relinker::stars() const {
  std::vector<Star> all(vertices_.size());
  const auto order = [&](Index h) { return std::pair(mesh_.corner(h) != none, mesh_.to(h)); };
  const auto add = [&](Star& star, Index h) {
    if (star.edges++ == 0 || order(h) < order(star.first)) star.first = h;
  };
  for (Index i = 0; i < spokes_.size(); ++i)
    for (const Index h : spokes_[i])
      if (mesh_.has_edge(h / 2)) add(all[i], h);
  for (Index h = 2 * change_.edge_count; const Index start : new_starts_) add(all[start], h++);
  return all;
}

/// Leads the border past a vertex, and makes sure that all its faces form one fan.
void Mesh::Relinker::close_fan(Index vertex, const Star& star) {
  const auto at = handle<VertexHandle>(vertex);
  if (star.edges == 0) {
    kernel_.set_isolated(at);
    kernel_.status(at).set_deleted(!contains(mesh_.journal_->held, vertex));
    return;
  }
  const Index start = star.first;
  kernel_.set_halfedge_handle(at, handle<HalfedgeHandle>(start));
  Index passed = 1;
  Index in = twin(start);
  for (; mesh_.corner(in) != none && mesh_.next(in) != start; ++passed) in = twin(mesh_.next(in));
  if (passed != star.edges)
    throw Refusal(fmt::format("separate faces would touch at vertex {} alone", vertex));
  kernel_.set_next_halfedge_handle(handle<HalfedgeHandle>(in), handle<HalfedgeHandle>(start));
}

}  // namespace hem
