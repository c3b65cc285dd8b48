#pragma once

#include <memory>
#include <vector>

#include "hem/core/base/error.h"
#include "hem/core/detect/defect.h"
#include "hem/core/soup/patch.h"

namespace hem {

struct Kernel;
class FaceTree;
struct Tolerance;

/// Thrown by an edit that cannot be made, with a reason that is fit to show. Nothing has changed.
class Refusal : public Error {
 public:
  using Error::Error;
};

/// The faces whose corners, values or vertices' positions have changed, and their vertices before
/// and after. Both ascend.
struct Touched {
  std::vector<Index> faces, vertices;
};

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
///
/// Edits never renumber a vertex, edge or face: they append, or mark as deleted. A changed face
/// gets new corners. Every edit can be rolled back, and costs time and memory in proportion to what
/// it touches, once the first has readied the arrays.
class Mesh {
 public:
  Mesh();
  Mesh(const Mesh& other);
  Mesh(Mesh&& other) noexcept;  ///< leaves `other` empty
  Mesh& operator=(Mesh other) noexcept;
  ~Mesh();

  /// The mesh as a soup, to measure, flatten or save. What is deleted is left out, and the rest
  /// keeps its order. `origins` gets the numbers that its elements have here.
  Soup to_soup(Origins* origins = nullptr) const;
  /// Positions, faces, corners and attributes under the mesh's own numbers. After an edit this
  /// holds faces without corners and corners without faces, so look things up in it but do not scan
  /// it.
  const Soup& arrays() const { return soup_; }
  /// The OpenMesh kernel; see kernel.h.
  const Kernel& kernel() const;

  // The counts include what is deleted.
  Index vertex_count() const { return soup_.vertex_count(); }
  Index face_count() const { return soup_.faces.size(); }
  Index halfedge_count() const { return count(corner_of_); }
  Index edge_count() const { return halfedge_count() / 2; }

  bool has_vertex(Index vertex) const;
  bool has_edge(Index edge) const {
    return edge < edge_count() && (corner(2 * edge) != none || corner(2 * edge + 1) != none);
  }
  bool has_face(Index face) const { return face < face_count() && soup_.faces.degree(face) > 0; }

  const Vec3& position(Index vertex) const { return soup_.positions[vertex]; }
  /// The vertices of a face, in order.
  std::span<const Index> vertices(Index face) const { return soup_.faces[face]; }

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
  /// The first of those; `none` for a vertex without faces.
  Index first_outgoing(Index vertex) const;

  /// The half-edge from one vertex to another, or `none`. It costs the lesser of their valences.
  Index find_halfedge(Index start, Index end) const;

  bool is_border_vertex(Index vertex) const;
  bool is_border_edge(Index halfedge) const {
    return corner(halfedge) == none || corner(twin(halfedge)) == none;
  }

  /// Applies a patch that was made for `arrays()`, and returns the number of each added face. The
  /// first child of a removed face takes its number, and vertices that lose their last face are
  /// deleted. Throws Refusal if the result would be no oriented manifold.
  std::vector<Index> apply(const Patch& patch);
  /// Throws Error unless the vertex exists and the position is finite.
  void set_position(Index vertex, const Vec3& position);
  /// Deletes vertices that nothing uses. Throws Refusal for any other.
  void remove_vertices(std::span<const Index> vertices);
  /// Adds or replaces a channel. Throws Error unless it has one entry for each element.
  void set_attribute(Channel channel);
  /// Gives each corner its row of `numbers`, in a corner channel. Once edits have begun, each
  /// vertex channel has one.
  void set_values(std::string_view channel, std::span<const Index> corners,
                  std::span<const double> numbers);

  /// How many of the changes above are in force.
  Index revision() const;
  /// Takes back all changes since that revision, exactly.
  void roll_back(Index revision);
  Touched touched_since(Index revision) const;

  /// Readies the arrays for edits, which the first of them does otherwise.
  void begin_edits();
  /// The faces by place. It is built when first asked for, and holds until the next change.
  const FaceTree& tree();
  /// The tolerance for cracks, from when edits began.
  const Tolerance& tolerance();

 private:
  friend Mesh build(Soup&& soup);

  struct Change;
  struct Journal;
  class Relinker;

  void swap(Mesh& other) noexcept;
  Change& begin_change();
  void add_corner_channels();
  void copy_to_kernel(const Change& change);
  void update_tree(const Change& change, std::span<const Index> added,
                   std::span<const Index> parents);

  Soup soup_;
  std::unique_ptr<Kernel> kernel_;  // by pointer, since OpenMesh copies when asked to move
  std::vector<Index> corner_of_;
  std::unique_ptr<Journal> journal_;  // once edits have begun
  std::unique_ptr<FaceTree> tree_;
};

/// The mesh of a soup, with every face and vertex under its old number. Throws NotManifold if the
/// soup is no oriented manifold; `repair_surface` makes it one. Geometric defects are let through.
Mesh build(const Soup& soup);
/// The same without a copy. If it throws, the soup is as it was.
Mesh build(Soup&& soup);

}  // namespace hem
