#pragma once

#include "hem/core/mesh/mesh.h"

namespace hem::edit {

/// An edge, named by its two vertices.
struct Edge {
  Index a, b;

  /// With the lower vertex first.
  Edge sorted() const { return a < b ? *this : Edge{b, a}; }
  auto operator<=>(const Edge&) const = default;
};

enum class Element : std::uint8_t { vertex, edge, face };

/// Elements of one kind, each once, in the order in which they were picked.
struct Selection {
  Element kind = Element::face;
  std::vector<Index> indices{};  ///< vertices or faces
  std::vector<Edge> edges{};

  static Selection of_vertices(std::vector<Index> vertices) {
    return {Element::vertex, std::move(vertices)};
  }
  static Selection of_edges(std::vector<Edge> edges) {
    return {Element::edge, {}, std::move(edges)};
  }
  static Selection of_faces(std::vector<Index> faces) { return {Element::face, std::move(faces)}; }

  Index size() const { return count(indices) + count(edges); }
  bool empty() const { return size() == 0; }
  /// Each takes elements of the same kind.
  void add(const Selection& more);
  void remove(const Selection& fewer);

  bool operator==(const Selection&) const = default;
};

/// The vertices of what is selected.
std::vector<Index> vertices_of(const Soup& soup, const Selection& selection);
/// The edges of selected faces, or those between selected vertices.
std::vector<Edge> edges_of(const Mesh& mesh, const Selection& selection);
/// The faces that selected vertices or edges surround.
std::vector<Index> faces_of(const Mesh& mesh, const Selection& selection);
Selection converted(const Mesh& mesh, const Selection& selection, Element kind);

/// The edges of some faces, ascending.
std::vector<Edge> edges_of_faces(const Soup& soup, std::span<const Index> faces);

/// The edges that go straight on from one, through vertices of four edges or along a border.
std::vector<Edge> edge_loop(const Mesh& mesh, Edge edge);
/// The edges that lie opposite one through a row of quads, in order and all running one way. If the
/// row closes, the first edge comes again at the end.
std::vector<Edge> edge_ring(const Mesh& mesh, Edge edge);
/// The whole borders that pass through any of the vertices.
std::vector<Edge> borders_through(const Mesh& mesh, std::span<const Index> vertices);
/// The faces of the shells that hold any of the vertices.
std::vector<Index> shells_through(const Mesh& mesh, std::span<const Index> vertices);

/// With all that touches it.
Selection grown(const Mesh& mesh, const Selection& selection);
/// Without what touches the rest of the mesh.
Selection shrunk(const Mesh& mesh, const Selection& selection);

/// The half-edge from `a` to `b`. Throws Refusal if there is none.
Index halfedge_of(const Mesh& mesh, Edge edge);
inline Edge edge_of(const Mesh& mesh, Index halfedge) {
  return {mesh.from(halfedge), mesh.to(halfedge)};
}

}  // namespace hem::edit
