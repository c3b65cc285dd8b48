#pragma once

#include <memory>
#include <vector>

#include "hem/core/base/error.h"
#include "hem/core/detect/defect.h"
#include "hem/core/soup/soup.h"

namespace hem {

struct Kernel;

/// Thrown by `build` for a soup that is no oriented manifold.
class NotManifold : public Error {
 public:
  explicit NotManifold(Defects found);

  /// What stands in the way, located.
  const Defects& defects() const { return *defects_; }

 private:
  std::shared_ptr<const Defects> defects_;
};

/// A half-edge mesh: always a consistently oriented 2-manifold with finite positions. It may have
/// borders and unused vertices, but no bow-ties.
///
/// Vertices, faces and corners keep the numbers that they had in the soup. Half-edges `2e` and
/// `2e + 1` make edge `e`; those on the outside of a border have no face and form loops.
class Mesh {
 public:
  Mesh();
  Mesh(const Mesh& other);
  Mesh(Mesh&& other) noexcept;  ///< leaves `other` empty
  Mesh& operator=(Mesh other) noexcept;
  ~Mesh();

  /// Positions, faces, corners and attributes: the view that all code for soups reads.
  const Soup& soup() const { return soup_; }

  /// The OpenMesh kernel; see kernel.h.
  const Kernel& kernel() const;

  Index vertex_count() const { return soup_.vertex_count(); }
  Index face_count() const { return soup_.faces.size(); }
  Index halfedge_count() const { return count(corner_of_); }
  Index edge_count() const { return halfedge_count() / 2; }

  const Vec3& position(Index vertex) const { return soup_.positions[vertex]; }

  /// Throws Error unless the vertex exists and the position is finite.
  void set_position(Index vertex, const Vec3& position);

  /// Adds or replaces a channel. Throws Error unless it has one entry for each element.
  void set_attribute(Channel channel);

  static Index twin(Index halfedge) { return halfedge ^ 1; }
  Index next(Index halfedge) const;
  Index previous(Index halfedge) const;
  Index from(Index halfedge) const { return to(twin(halfedge)); }
  Index to(Index halfedge) const;

  /// `none` on the outside of a border.
  Index face(Index halfedge) const;

  /// The corner at the start of a half-edge; `none` on the outside of a border.
  Index corner(Index halfedge) const { return corner_of_[halfedge]; }

  /// The half-edge that leaves a face's first corner.
  Index first_halfedge(Index face) const;

  /// The half-edges that leave a vertex, in order around it, starting on its border if it has one.
  std::vector<Index> outgoing(Index vertex) const;

  /// The half-edge from one vertex to another, or `none`.
  Index find_halfedge(Index start, Index end) const;

  bool is_border_vertex(Index vertex) const;

 private:
  friend Mesh build(Soup soup);

  void swap(Mesh& other) noexcept;

  Soup soup_;
  std::unique_ptr<Kernel> kernel_;  // by pointer, since OpenMesh copies when asked to move
  std::vector<Index> corner_of_;
};

/// The mesh of a soup, with every face and vertex under its old number. Throws NotManifold if the
/// soup is no oriented manifold; `repair_surface` makes it one. Geometric defects are let through.
Mesh build(Soup soup);

}  // namespace hem
