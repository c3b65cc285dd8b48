// OpenMesh's own operators accept bow-ties and abort on bad input, so links are set here directly.

#include <fmt/format.h>

#include "hem/core/base/sets.h"
#include "hem/core/mesh/journal.h"

namespace hem {

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

namespace {

[[noreturn]] void refuse_bow_tie(Index vertex) {
  throw Refusal(fmt::format("separate faces would touch at vertex {} alone", vertex));
}

}  // namespace

Mesh::Relinker::Relinker(Mesh& mesh, Change& change)
    : mesh_(mesh), kernel_(*mesh.kernel_), faces_(mesh.soup_.faces), change_(change) {
  ranks_.append_range(faces_.vertices().subspan(change.arrays.corner_count));
  for (const auto& [face, old] : change.arrays.replaced) {
    ranks_.append_range(faces_.vertices().subspan(old.first, old.end - old.first));
    if (faces_.degree(face) > 0) made_.push_back(face);
  }
  for (Index face = change.arrays.face_count; face < faces_.size(); ++face) made_.push_back(face);
  for (Index v = change.arrays.vertex_count; v < mesh.vertex_count(); ++v) ranks_.push_back(v);
  vertices_ = rank_all(ranks_);
  ranks_.resize(faces_.corner_count() - change.arrays.corner_count);
}

void Mesh::Relinker::run() {
  kernel_.resize(mesh_.vertex_count(), mesh_.edge_count(), faces_.size());
  for (const auto& [face, old] : change_.arrays.replaced)
    change_.face_halfedges.push_back(index(kernel_.halfedge_handle(handle<FaceHandle>(face))));
  save_vertices();
  for (const Index face : made_)
    if (!is_simple_ring(faces_[face]))
      throw Refusal(faces_.degree(face) < 3 ? "a face would have fewer than three corners"
                                            : "a face would touch itself at a vertex");
  const std::vector<Index> halfedges = find_or_add_halfedges();
  detach_old_faces();
  for (const Index face : made_)
    attach(face, std::span(halfedges).subspan(
                     faces_.first_corner(face) - change_.arrays.corner_count, faces_.degree(face)));
  find_borders();
  for (Index i = 0; i < count(stars_); ++i) close_fan(vertices_[i], stars_[i]);
}

Mesh::Relinker::Star& Mesh::Relinker::star_of(Index vertex) {
  return stars_[rank(vertices_, vertex)];
}

void Mesh::Relinker::save(Index halfedge) {
  if (halfedge / 2 < change_.edge_count)
    change_.halfedges.push_back(
        {halfedge, mesh_.corner(halfedge), kernel_.halfedge(handle<HalfedgeHandle>(halfedge))});
}

void Mesh::Relinker::save_vertices() {
  stars_.resize(vertices_.size());
  for (Index i = 0; i < count(vertices_) && vertices_[i] < change_.arrays.vertex_count; ++i) {
    const Index vertex = vertices_[i];
    if (!mesh_.has_vertex(vertex)) throw Refusal(fmt::format("vertex {} is deleted", vertex));
    const Index first = mesh_.first_outgoing(vertex);
    change_.vertices.push_back({vertex, first, false});
    if (first == none) continue;
    if (mesh_.corner(first) == none) stars_[i] = {first, mesh_.previous(first)};
    stars_[i].is_untouched = true;
  }
}

void Mesh::Relinker::detach_old_faces() {
  for (const Index last : change_.face_halfedges)
    for (Index h = last; mesh_.corner(h) != none; h = mesh_.next(h)) {
      save(h);
      star_of(mesh_.to(h)).is_untouched = false;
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
      const Index high = high_of(along[0]);
      Index up = mesh_.find_halfedge(vertices_[low], vertices_[high]);
      if (up == none) {
        up = index(kernel_.new_edge(handle<VertexHandle>(vertices_[low]),
                                    handle<VertexHandle>(vertices_[high])));
      } else if (mesh_.is_border_edge(up)) {
        save(mesh_.corner(up) == none ? up : twin(up));
        stars_[low].is_untouched = stars_[high].is_untouched = false;
      }
      for (const Index side : along) halfedges[side] = ranks_[side] == low ? up : twin(up);
    });
  }
  mesh_.corner_of_.resize(kernel_.n_halfedges(), none);
  return halfedges;
}

void Mesh::Relinker::attach(Index face, std::span<const Index> halfedges) {
  for (const Index h : halfedges)
    if (mesh_.corner(h) != none)
      throw Refusal(
          fmt::format("edge {}-{} would have more than two faces, or two that face opposite ways",
                      mesh_.from(h), mesh_.to(h)));
  auto before = handle<HalfedgeHandle>(halfedges.back());
  kernel_.set_halfedge_handle(handle<FaceHandle>(face), before);
  for (Index corner = faces_.first_corner(face); const Index h : halfedges) {
    Star& star = stars_[ranks_[corner - change_.arrays.corner_count]];
    ++star.gaps;
    star.some_gap = h;
    mesh_.corner_of_[h] = corner++;
    kernel_.set_face_handle(handle<HalfedgeHandle>(h), handle<FaceHandle>(face));
    kernel_.set_next_halfedge_handle(before, handle<HalfedgeHandle>(h));
    before = handle<HalfedgeHandle>(h);
  }
}

/// A half-edge that is open now was so before, has lost its face, or is new.
void Mesh::Relinker::find_borders() {
  const auto is_open = [&](Index h) { return mesh_.corner(h) == none && mesh_.has_edge(h / 2); };
  for (Star& star : stars_)
    for (Index* end : {&star.leaving, &star.arriving})
      if (*end != none && !is_open(*end)) *end = none;
  const auto enter = [&](Index h, Index vertex, Index Star::* end) {
    Star& star = star_of(vertex);
    if (star.*end == h) return;
    if (std::exchange(star.*end, h) != none) refuse_bow_tie(vertex);
    star.has_new_border = true;
  };
  const auto consider = [&](Index h) {
    if (!is_open(h)) return;
    enter(h, mesh_.from(h), &Star::leaving);
    enter(h, mesh_.to(h), &Star::arriving);
  };
  for (const Change::Halfedge& saved : change_.halfedges) consider(saved.halfedge);
  for (Index h = 2 * change_.edge_count; h < mesh_.halfedge_count(); ++h) consider(h);
}

/// Leads the border past a vertex, and chooses where its fan starts.
void Mesh::Relinker::close_fan(Index vertex, Star& star) {
  const auto at = handle<VertexHandle>(vertex);
  if (star.is_untouched) refuse_bow_tie(vertex);
  if (star.has_new_border) {
    save(star.arriving);
    save(star.leaving);
    kernel_.set_next_halfedge_handle(handle<HalfedgeHandle>(star.arriving),
                                     handle<HalfedgeHandle>(star.leaving));
    ++star.gaps;
    star.some_gap = star.leaving;
  }
  if (star.gaps == 0) {
    kernel_.set_isolated(at);
    kernel_.status(at).set_deleted(!contains(mesh_.journal_->held, vertex));
    return;
  }
  const Index lowest = check_fan(vertex, star);
  kernel_.set_halfedge_handle(at,
                              handle<HalfedgeHandle>(star.leaving == none ? lowest : star.leaving));
}

/// Every fan at the vertex has a new gap, so there is just one if a turn passes them all. That
/// spares most of a huge fan. Returns the half-edge to the lowest neighbour that was seen.
Index Mesh::Relinker::check_fan(Index vertex, const Star& star) const {
  constexpr Index usual_fan = 64;
  const auto is_new = [&](Index h) {
    return mesh_.corner(h) == none ? star.has_new_border
                                   : mesh_.corner(h) >= change_.arrays.corner_count;
  };
  Index start = star.some_gap;
  for (Index steps = 1; steps < star.gaps && is_new(twin(mesh_.previous(start))); ++steps)
    start = twin(mesh_.previous(start));
  Index lowest = start;
  Index passed = 0;
  for (Index h = start, steps = 0; passed < star.gaps || steps < usual_fan; ++steps) {
    passed += is_new(h) ? 1 : 0;
    if (mesh_.to(h) < mesh_.to(lowest)) lowest = h;
    h = mesh_.next(twin(h));
    if (h == start) break;
  }
  if (passed != star.gaps) refuse_bow_tie(vertex);
  return lowest;
}

}  // namespace hem
