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
  for (const auto& [face, old] : change.arrays.replaced) {
    append(vertices_, faces_.vertices().subspan(old.first, old.end - old.first));
    if (faces_.end_corner(face) > faces_.first_corner(face)) made_.push_back(face);
  }
  for (Index face = change.arrays.face_count; face < faces_.size(); ++face) made_.push_back(face);
  append(vertices_, faces_.vertices().subspan(change.arrays.corner_count));
  for (Index v = change.arrays.vertex_count; v < mesh.vertex_count(); ++v) vertices_.push_back(v);
  vertices_ = as_set(std::move(vertices_));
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
  std::erase_if(spokes_, [&](const Spoke& spoke) { return !mesh_.has_edge(spoke.halfedge / 2); });
  auto begin = spokes_.begin();
  for (const Index vertex : vertices_) {
    const auto end =
        std::find_if(begin, spokes_.end(), [&](const Spoke& s) { return s.from != vertex; });
    close_fan(vertex, {std::exchange(begin, end), end});
  }
}

void Mesh::Relinker::save_surroundings() {
  for (const auto& [face, old] : change_.arrays.replaced)
    change_.face_halfedges.push_back(index(kernel_.halfedge_handle(handle<FaceHandle>(face))));
  for (const Index vertex : vertices_) {
    if (vertex >= change_.arrays.vertex_count) break;
    if (!mesh_.has_vertex(vertex)) throw Refusal(fmt::format("vertex {} is deleted", vertex));
    const auto at = handle<VertexHandle>(vertex);
    change_.vertices.push_back({vertex, index(kernel_.halfedge_handle(at)), false});
    for (const HalfedgeHandle out : kernel_.voh_range(at)) {
      const Spoke spoke{vertex, index(kernel_.to_vertex_handle(out)), index(out)};
      spokes_.push_back(spoke);
      for (const Index h : {spoke.halfedge, twin(spoke.halfedge)})
        if (h == spoke.halfedge || !contains(vertices_, spoke.to))
          change_.halfedges.push_back(
              {h, mesh_.corner(h), kernel_.halfedge(handle<HalfedgeHandle>(h))});
    }
    std::sort(std::ranges::lower_bound(spokes_, vertex, {}, &Spoke::from), spokes_.end());
  }
}

void Mesh::Relinker::detach_old_faces() {
  for (const Index last : change_.face_halfedges)
    for (Index h = last; mesh_.corner(h) != none; h = mesh_.next(h)) {
      kernel_.set_boundary(handle<HalfedgeHandle>(h));
      mesh_.corner_of_[h] = none;
    }
}

/// The half-edge of each new corner.
std::vector<Index> Mesh::Relinker::find_or_add_halfedges() {
  const Index first = change_.arrays.corner_count;
  std::vector<Index> halfedges(faces_.corner_count() - first);
  std::vector<std::pair<std::pair<Index, Index>, Index>> missing;
  for (Index side = first; side < faces_.corner_count(); ++side) {
    const Index from = faces_.vertex(side);
    const Index to = faces_.vertex(faces_.next(side));
    const auto found = std::ranges::lower_bound(spokes_, Spoke{from, to, 0});
    if (found != spokes_.end() && found->from == from && found->to == to)
      halfedges[side - first] = found->halfedge;
    else
      missing.emplace_back(std::minmax(from, to), side);
  }
  std::ranges::sort(missing);
  const auto old_spokes = std::ssize(spokes_);
  for_each_run(
      missing, [](const auto& side) { return side.first; },
      [&](const auto sides) {
        const auto [low, high] = sides[0].first;
        const Index up =
            index(kernel_.new_edge(handle<VertexHandle>(low), handle<VertexHandle>(high)));
        spokes_.push_back({low, high, up});
        spokes_.push_back({high, low, twin(up)});
        for (const auto& [ends, side] : sides)
          halfedges[side - first] = faces_.vertex(side) == low ? up : twin(up);
      });
  mesh_.corner_of_.resize(kernel_.n_halfedges(), none);
  std::sort(spokes_.begin() + old_spokes, spokes_.end());
  std::inplace_merge(spokes_.begin(), spokes_.begin() + old_spokes, spokes_.end());
  return halfedges;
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

/// Leads the border past a vertex, and makes sure that all its faces form one fan.
void Mesh::Relinker::close_fan(Index vertex, std::span<const Spoke> spokes) {
  const auto at = handle<VertexHandle>(vertex);
  if (spokes.empty()) {
    kernel_.set_isolated(at);
    kernel_.status(at).set_deleted(!contains(mesh_.journal_->held, vertex));
    return;
  }
  const auto border =
      std::ranges::find(spokes, none, [&](const Spoke& s) { return mesh_.corner(s.halfedge); });
  const Index start = border == spokes.end() ? spokes[0].halfedge : border->halfedge;
  kernel_.set_halfedge_handle(at, handle<HalfedgeHandle>(start));
  std::size_t passed = 1;
  Index in = twin(start);
  for (; mesh_.corner(in) != none && mesh_.next(in) != start; ++passed) in = twin(mesh_.next(in));
  if (passed != spokes.size())
    throw Refusal(fmt::format("separate faces would touch at vertex {} alone", vertex));
  kernel_.set_next_halfedge_handle(handle<HalfedgeHandle>(in), handle<HalfedgeHandle>(start));
}

}  // namespace hem
