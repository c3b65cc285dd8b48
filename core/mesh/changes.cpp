// The changes that a Mesh allows, and rolling them back.

#include <fmt/format.h>

#include "hem/core/base/sets.h"
#include "hem/core/mesh/all_or_nothing.h"
#include "hem/core/mesh/journal.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/deformation.h"
#include "hem/core/soup/directions.h"
#include "hem/core/soup/face_tree.h"

namespace hem {

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

namespace {

std::vector<Index> moved_vertices(const Checkpoint& before) {
  return tabulate<Index>(count(before.moved), [&](Index i) { return before.moved[i].vertex; });
}

}  // namespace

void Mesh::begin_edits() {
  if (journal_) return;
  if (!kernel_) kernel_ = std::make_unique<Kernel>();
  std::vector<Index> held = soup_.lines.items;
  held.append_range(soup_.points);
  journal_ = std::make_unique<Journal>(
      Journal{.held = as_set(std::move(held)), .tolerance = tolerance_for(soup_)});
  try {
    kernel_->request_vertex_status();
    kernel_->request_halfedge_status();
    kernel_->request_edge_status();
    kernel_->request_face_status();
    add_corner_channels();
    soup_.faces.unpack();
  } catch (...) {
    kernel_->release_vertex_status();  // OpenMesh counts even a request that ran out of memory
    kernel_->release_halfedge_status();
    kernel_->release_edge_status();
    kernel_->release_face_status();
    soup_.attributes.remove_if([&](const Channel& c) {
      return c.domain == Domain::corner && std::ranges::contains(journal_->lent, c.name);
    });
    journal_.reset();
    throw;
  }
}

/// Making one when a seam first appears would cost that edit the whole mesh's size.
void Mesh::add_corner_channels() {
  const auto may_get_seams = [&](const Channel& channel) {
    return soup_.attributes.find(channel.name) == &channel && !deforms(channel) &&
           (channel.domain == Domain::vertex ||
            (channel.domain == Domain::face && holds_directions(channel)));
  };
  for (const std::string& name : channel_names(soup_, may_get_seams)) {
    journal_->lent.push_back(name);
    corner_channel(soup_, *soup_.attributes.find(name));
  }
}

Mesh::Change& Mesh::begin_change() {
  return journal_->changes.emplace_back(Change{Checkpoint(soup_), edge_count()});
}

std::vector<Index> Mesh::apply(const Patch& patch) {
  patch.validate(soup_);
  return all_or_nothing(*this, [&] {
    Change& change = begin_change();
    std::vector<Index> added = patch.apply_in_place(soup_, change.arrays);
    Relinker(*this, change).run();
    if (!std::ranges::all_of(added, [&](Index face) { return has_face(face); }))
      throw Refusal("a face would have no corners");
    copy_to_kernel(change);
    update_tree(change, added, patch.parents());
    return added;
  });
}

void Mesh::set_position(Index vertex, const Vec3& position) {
  if (!has_vertex(vertex)) throw Error(fmt::format("there is no vertex {}", vertex));
  Patch patch(soup_);
  patch.move_vertex(vertex, position);
  apply(patch);
}

void Mesh::remove_vertices(std::span<const Index> vertices) {
  begin_edits();
  for (const Index vertex : vertices)
    if (!has_vertex(vertex) || first_outgoing(vertex) != none || contains(journal_->held, vertex))
      throw Refusal(fmt::format("vertex {} is not an unused one", vertex));
  all_or_nothing(*this, [&] {
    Change& change = begin_change();
    for (const Index vertex : vertices) {
      change.vertices.push_back({vertex, none, false});
      kernel_->status(handle<VertexHandle>(vertex)).set_deleted(true);
    }
  });
}

void Mesh::set_attribute(Channel channel) {
  validate(soup_, channel);
  all_or_nothing(*this, [&] {
    begin_change().channels = Change::Channels{soup_.attributes, journal_->lent};
    if (channel.domain != Domain::edge && std::erase(journal_->lent, channel.name) > 0)
      soup_.attributes.remove_if(
          [&](const Channel& c) { return c.name == channel.name && c.domain == Domain::corner; });
    soup_.attributes.set(std::move(channel));
    add_corner_channels();
  });
}

void Mesh::set_values(std::string_view channel, std::span<const Index> corners,
                      std::span<const double> numbers) {
  begin_edits();
  Channel* const values = soup_.attributes.find(channel, Domain::corner);
  if (values == nullptr || values->width == 0 || numbers.size() != corners.size() * values->width ||
      std::ranges::any_of(corners, [&](Index c) { return c >= soup_.faces.corner_count(); }))
    throw Error(fmt::format("these are no values for corners in '{}'", channel));
  all_or_nothing(*this, [&] {
    Change& change = begin_change();
    change.channel = channel;
    change.rows.reserve(corners.size());
    Index row = none;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const std::span<const double> value = numbers.subspan(i * values->width, values->width);
      if (row == none || !std::ranges::equal(value, values->row(row))) row = values->add_row(value);
      change.rows.push_back({corners[i], std::exchange(values->rows[corners[i]], row)});
    }
  });
}

/// Sets the points and the marks of deletion for what a change touched, made or rolled back.
void Mesh::copy_to_kernel(const Change& change) {
  const auto copy_point = [&](Index v) {
    kernel_->set_point(handle<VertexHandle>(v), position(v));
  };
  for (const Checkpoint::Vertex& moved : change.arrays.moved) copy_point(moved.vertex);
  for (Index v = change.arrays.vertex_count; v < vertex_count(); ++v) copy_point(v);
  for (const Checkpoint::Face& replaced : change.arrays.replaced)
    kernel_->status(handle<FaceHandle>(replaced.face)).set_deleted(!has_face(replaced.face));
  for (const Change::Halfedge& saved : change.halfedges) {
    const bool is_deleted = !has_edge(saved.halfedge / 2);
    for (const Index h : {saved.halfedge, twin(saved.halfedge)})
      kernel_->status(handle<HalfedgeHandle>(h)).set_deleted(is_deleted);
    kernel_->status(handle<OpenMesh::EdgeHandle>(saved.halfedge / 2)).set_deleted(is_deleted);
  }
}

void Mesh::update_tree(const Change& change, std::span<const Index> added,
                       std::span<const Index> parents) try {
  const Checkpoint& before = change.arrays;
  if (tree_ && (tree_->is_outgrown_by(face_count()) ||
                before.moved.size() + before.replaced.size() > 64 + face_count() / 8))
    tree_.reset();
  if (!tree_) return;
  tree_->truncate(face_count());
  for (std::size_t i = 0; i < added.size(); ++i) tree_->update(soup_, added[i], parents[i]);
  for (const Checkpoint::Face& replaced : before.replaced)
    tree_->update(soup_, replaced.face, none);
  for (const Index face : faces_around(*this, moved_vertices(before)))
    tree_->update(soup_, face, none);
} catch (const std::bad_alloc&) {
  tree_.reset();  // it can be built again, and rolling back must not fail
}

Index Mesh::revision() const { return journal_ ? count(journal_->changes) : 0; }

void Mesh::roll_back(Index revision) {
  for (; this->revision() > revision; journal_->changes.pop_back()) {
    Change& change = journal_->changes.back();
    if (change.channels) {
      soup_.attributes = std::move(change.channels->attributes);
      journal_->lent = std::move(change.channels->lent);
    }
    Channel* const values = soup_.attributes.find(change.channel, Domain::corner);
    for (const auto& [corner, row] : std::views::reverse(change.rows)) values->rows[corner] = row;
    change.arrays.restore(soup_);
    kernel_->resize(vertex_count(), change.edge_count, face_count());
    corner_of_.resize(std::size_t{2} * change.edge_count);
    for (const auto& [halfedge, corner, links] : std::views::reverse(change.halfedges)) {
      kernel_->halfedge(handle<HalfedgeHandle>(halfedge)) = links;
      corner_of_[halfedge] = corner;
    }
    for (const auto& [vertex, halfedge, is_deleted] : change.vertices) {
      kernel_->set_halfedge_handle(handle<VertexHandle>(vertex), handle<HalfedgeHandle>(halfedge));
      kernel_->status(handle<VertexHandle>(vertex)).set_deleted(is_deleted);
    }
    for (std::size_t i = 0; i < change.face_halfedges.size(); ++i)
      kernel_->set_halfedge_handle(handle<FaceHandle>(change.arrays.replaced[i].face),
                                   handle<HalfedgeHandle>(change.face_halfedges[i]));
    copy_to_kernel(change);
    update_tree(change, {}, {});
  }
}

Touched Mesh::touched_since(Index revision) const {
  Touched touched;
  if (revision >= this->revision()) return touched;
  const std::span<const Change> changes = std::span(journal_->changes).subspan(revision);
  std::vector<Index> moved;
  for (const Change& change : changes) {
    for (const Checkpoint::Face& replaced : change.arrays.replaced)
      touched.faces.push_back(replaced.face);
    moved.append_range(moved_vertices(change.arrays));
    for (const Change::Row& row : change.rows)
      touched.faces.push_back(soup_.faces.face_of(row.corner));
    for (const Change::Vertex& saved : change.vertices) touched.vertices.push_back(saved.vertex);
  }
  touched.faces.append_range(faces_around(*this, as_set(std::move(moved))));
  const bool is_all =
      std::ranges::any_of(changes, [](const Change& c) { return c.channels.has_value(); });
  for (Index face = is_all ? 0 : changes[0].arrays.face_count; face < face_count(); ++face)
    touched.faces.push_back(face);
  touched.faces = as_set(std::move(touched.faces));
  for (const Index face : touched.faces) touched.vertices.append_range(vertices(face));
  touched.vertices = as_set(std::move(touched.vertices));
  return touched;
}

const FaceTree& Mesh::tree() {
  if (!tree_) tree_ = std::make_unique<FaceTree>(soup_);
  return *tree_;
}

const Tolerance& Mesh::tolerance() {
  begin_edits();
  return journal_->tolerance;
}

}  // namespace hem
