#include "hem/core/mesh/mesh.h"

#include "hem/core/mesh/kernel.h"

namespace hem {
namespace {

/// An invalid handle becomes `none`.
Index index(OpenMesh::BaseHandle handle) { return static_cast<Index>(handle.idx()); }

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

}  // namespace

NotManifold::NotManifold(Defects found)
    : Error("not an oriented manifold: " + found.summary()),
      defects_(std::make_shared<const Defects>(std::move(found))) {}

Mesh::Mesh() = default;
Mesh::~Mesh() = default;

Mesh::Mesh(const Mesh& other)
    : soup_(other.soup_),
      kernel_(std::make_unique<Kernel>(other.kernel())),
      corner_of_(other.corner_of_) {}

Mesh::Mesh(Mesh&& other) noexcept { swap(other); }

Mesh& Mesh::operator=(Mesh other) noexcept {
  swap(other);
  return *this;
}

void Mesh::swap(Mesh& other) noexcept {
  std::swap(soup_, other.soup_);
  std::swap(kernel_, other.kernel_);
  std::swap(corner_of_, other.corner_of_);
}

const Kernel& Mesh::kernel() const {
  static const Kernel empty;
  return kernel_ ? *kernel_ : empty;
}

void Mesh::set_position(Index vertex, const Vec3& position) {
  if (vertex >= vertex_count()) throw Error("there is no vertex " + std::to_string(vertex));
  if (!is_finite(position)) throw Error("a position must be finite");
  soup_.positions[vertex] = position;
  kernel_->set_point(handle<VertexHandle>(vertex), position);
}

void Mesh::set_attribute(Channel channel) {
  validate(soup_, channel);
  soup_.attributes.set(std::move(channel));
}

Index Mesh::next(Index halfedge) const {
  return index(kernel_->next_halfedge_handle(handle<HalfedgeHandle>(halfedge)));
}

Index Mesh::previous(Index halfedge) const {
  return index(kernel_->prev_halfedge_handle(handle<HalfedgeHandle>(halfedge)));
}

Index Mesh::to(Index halfedge) const {
  return index(kernel_->to_vertex_handle(handle<HalfedgeHandle>(halfedge)));
}

Index Mesh::face(Index halfedge) const {
  return index(kernel_->face_handle(handle<HalfedgeHandle>(halfedge)));
}

Index Mesh::first_halfedge(Index face) const {
  return next(index(kernel_->halfedge_handle(handle<FaceHandle>(face))));
}

std::vector<Index> Mesh::outgoing(Index vertex) const {
  std::vector<Index> halfedges;
  for (const HalfedgeHandle halfedge : kernel_->voh_range(handle<VertexHandle>(vertex)))
    halfedges.push_back(index(halfedge));
  return halfedges;
}

Index Mesh::find_halfedge(Index start, Index end) const {
  return index(kernel_->find_halfedge(handle<VertexHandle>(start), handle<VertexHandle>(end)));
}

bool Mesh::is_border_vertex(Index vertex) const {
  const auto at = handle<VertexHandle>(vertex);
  return !kernel_->is_isolated(at) && kernel_->is_boundary(at);
}

}  // namespace hem
