#pragma once

// The edits of a Mesh. Each leaves an oriented manifold, or throws Refusal and changes nothing.
// Elements are passed in, and the new ones handed back. Corner values are blended within each face,
// so seams stay seams; flat-shaded faces stay flat, and other normals turn with the surface.

#include <optional>

#include "hem/core/edit/selection.h"

namespace hem::edit {

/// The refusal of an operator that finds nothing of its kind among what it was given.
class NothingToDo : public Refusal {
 public:
  using Refusal::Refusal;
};

// Edges

/// Turns each edge to the next corners of its two faces. It must not lie on a seam.
///
///     d---b      d---b
///     | / |  ->  | \ |
///     a---c      a---c
std::vector<Edge> flip(Mesh& mesh, std::span<const Edge> edges);

/// Puts a vertex into each edge, at this share of the way from `a`. Triangles are cut to it, and
/// larger polygons gain a corner.
std::vector<Index> split(Mesh& mesh, std::span<const Edge> edges, double share = 0.5);

/// Draws each edge together into its lower vertex: at its middle, or at the end that holds a border
/// or a seam in place. The topology stays.
std::vector<Index> collapse(Mesh& mesh, std::span<const Edge> edges);

/// Cuts across the ring of quads through an edge, `cuts` times at even spacing. Returns the cuts.
std::vector<Edge> loop_cut(Mesh& mesh, Edge edge, Index cuts = 1);

/// Replaces each edge by a strip that reaches `width` into its faces, and each vertex at which
/// strips meet by a polygon. Returns those faces.
std::vector<Index> bevel(Mesh& mesh, std::span<const Edge> edges, double width);

// Faces

/// Splits the face that two vertices share, between them.
Edge connect(Mesh& mesh, Index a, Index b);

/// Fans each face around a new vertex at its centre, raised by `height`. Returns those vertices.
std::vector<Index> poke(Mesh& mesh, std::span<const Index> faces, double height = 0);

/// Returns the triangles.
std::vector<Index> triangulate(Mesh& mesh, std::span<const Index> faces);

/// Joins triangles in pairs, squarest first, where that makes a convex quad that is bent by at most
/// `degrees` and has no seam. Returns the quads.
std::vector<Index> join_into_quads(Mesh& mesh, std::span<const Index> faces, double degrees = 40);

/// Each joins the faces around what it takes out into one polygon, and returns those. None crosses
/// a seam. A vertex with two edges only leaves its faces.
std::vector<Index> dissolve_vertices(Mesh& mesh, std::span<const Index> vertices);
std::vector<Index> dissolve_edges(Mesh& mesh, std::span<const Edge> edges);
std::vector<Index> dissolve_faces(Mesh& mesh, std::span<const Index> faces);

/// Deletes faces. Where the rest would touch only at a vertex, each side gets its own.
void delete_faces(Mesh& mesh, std::span<const Index> faces);

/// Adds a face on border or unused vertices, wound like its neighbours. It follows the border edges
/// among them, and otherwise their order.
Index add_face(Mesh& mesh, std::span<const Index> vertices);

/// Moves the faces by `distance` along their normals, and joins them to their old outline by quads.
void extrude(Mesh& mesh, std::span<const Index> faces, double distance);

/// Draws the outline of the faces in by `width`, and fills the margin with quads.
void inset(Mesh& mesh, std::span<const Index> faces, double width);

/// Reverses every shell that holds one of the faces, and returns all their faces.
std::vector<Index> reverse(Mesh& mesh, std::span<const Index> faces);

// Vertices

/// Undoes a collapse: the faces from the edge to `left` counter-clockwise to the edge to `right` go
/// to a new vertex, this share of the way into them. Two triangles close the gap.
Index split_vertex(Mesh& mesh, Index vertex, Index left, Index right, double share = 0.3);
/// The same, between the two edges that are most nearly opposite.
Index split_vertex(Mesh& mesh, Index vertex, double share = 0.3);

/// Makes two vertices one, midway. They must share an edge or a face, or lie on borders that can
/// close there.
Index merge(Mesh& mesh, Index a, Index b);

/// Moves vertices. Whole shells that are mirrored are reversed, so that they keep their outside.
void transform(Mesh& mesh, std::span<const Index> vertices, const Transform& by);

// Borders

/// Cuts the mesh open along edges. Returns those on one side of the cut.
std::vector<Edge> rip(Mesh& mesh, std::span<const Edge> edges);

/// Welds border edges to those that lie along them, splitting at T-junctions. `distance` is the
/// widest gap. Two edges alone are welded however far apart. Returns the closed edges.
std::vector<Edge> stitch(Mesh& mesh, std::span<const Edge> edges,
                         std::optional<double> distance = {});

/// Fills the holes that the edges border, as `repair` does, and returns the new faces.
std::vector<Index> fill(Mesh& mesh, std::span<const Edge> edges);

/// Joins two rims, or two stretches of border, by quads; by triangles if they differ in number.
std::vector<Index> bridge(Mesh& mesh, std::span<const Edge> edges);

/// Adds a quad to each border edge, `distance` wide in the plane of its face. Returns the far
/// edges.
std::vector<Edge> extrude(Mesh& mesh, std::span<const Edge> edges, double distance);

}  // namespace hem::edit
