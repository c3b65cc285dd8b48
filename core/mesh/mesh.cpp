#include "hem/core/mesh/mesh.h"

#include "hem/core/mesh/journal.h"
#include "hem/core/soup/face_tree.h"

namespace hem {

using OpenMesh::FaceHandle;
using OpenMesh::HalfedgeHandle;
using OpenMesh::VertexHandle;

NotManifold::NotManifold(Defects found)
    : Error("not an oriented manifold: " + found.summary()),
      defects_(std::make_shared<const Defects>(std::move(found))) {}

Mesh::Mesh() = default;
Mesh::~Mesh() = default;

Mesh::Mesh(const Mesh& other)
    : soup_(other.soup_),
      kernel_(std::make_unique<Kernel>(other.kernel())),
      corner_of_(other.corner_of_),
      journal_(other.journal_ ? std::make_unique<Journal>(*other.journal_) : nullptr) {}

Mesh::Mesh(Mesh&& other) noexcept
    : soup_(std::move(other.soup_)),
      kernel_(std::move(other.kernel_)),
      corner_of_(std::move(other.corner_of_)),
      journal_(std::move(other.journal_)),
      tree_(std::move(other.tree_)) {
  // Even an empty soup takes a few bytes, and undoing a step must get by without them.
  try {
    other.soup_ = {};
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

Mesh& Mesh::operator=(Mesh other) noexcept {
  swap(other);
  return *this;
}

void Mesh::swap(Mesh& other) noexcept {
  std::swap(soup_, other.soup_);
  std::swap(kernel_, other.kernel_);
  std::swap(corner_of_, other.corner_of_);
  std::swap(journal_, other.journal_);
  std::swap(tree_, other.tree_);
}

const Kernel& Mesh::kernel() const {
  static const Kernel empty;
  return kernel_ ? *kernel_ : empty;
}

bool Mesh::has_vertex(Index vertex) const {
  return vertex < vertex_count() &&
         (!journal_ || !kernel_->status(handle<VertexHandle>(vertex)).deleted());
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
  halfedges.reserve(8);  // most vertices have no more
  for (const HalfedgeHandle halfedge : kernel_->voh_range(handle<VertexHandle>(vertex)))
    halfedges.push_back(index(halfedge));
  return halfedges;
}

Index Mesh::first_outgoing(Index vertex) const {
  return index(kernel_->halfedge_handle(handle<VertexHandle>(vertex)));
}

Index Mesh::find_halfedge(Index start, Index end) const {
  if (std::max(start, end) >= vertex_count()) return none;
  const Index first_out = first_outgoing(start);
  const Index first_back = first_outgoing(end);
  if (first_out == none || first_back == none) return none;
  Index out = first_out;
  Index back = first_back;
  do {
    if (to(out) == end) return out;
    if (to(back) == start) return twin(back);
    out = next(twin(out));
    back = next(twin(back));
  } while (out != first_out && back != first_back);
  return none;
}

bool Mesh::is_border_vertex(Index vertex) const {
  const auto at = handle<VertexHandle>(vertex);
  return !kernel_->is_isolated(at) && kernel_->is_boundary(at);
}

}  // namespace hem
