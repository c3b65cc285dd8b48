#pragma once

// What the operators share.

#include <fmt/format.h>

#include "hem/core/base/sets.h"
#include "hem/core/edit/operators.h"
#include "hem/core/edit/values.h"
#include "hem/core/mesh/all_or_nothing.h"
#include "hem/core/mesh/query.h"
#include "hem/core/repair/split_sides.h"

namespace hem::edit {

using Corner = Patch::Corner;

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> reason, Values&&... values) {
  throw Refusal(fmt::format(reason, std::forward<Values>(values)...));
}

// Each returns a set, and refuses if it is empty or names what the mesh does not have.
std::vector<Index> checked_vertices(const Mesh& mesh, std::span<const Index> vertices);
std::vector<Index> checked_faces(const Mesh& mesh, std::span<const Index> faces);
/// The set of both half-edges of each edge.
std::vector<Index> checked_halfedges(const Mesh& mesh, std::span<const Edge> edges);

/// The set of those of the edges' half-edges that have no face.
std::vector<Index> open_halfedges(const Mesh& mesh, std::span<const Edge> edges);

/// Refuses an edge that does not lie between two faces.
void require_two_faces(const Mesh& mesh, Index halfedge);
/// Refuses also one along which a seam runs.
void require_seamless(const Mesh& mesh, Index halfedge);
/// Refuses if one of the faces lies back to back with another.
void require_volume(const Mesh& mesh, std::span<const Index> faces);

/// The corner at the start of a half-edge, for a new face that keeps that side.
inline Corner kept(const Mesh& mesh, Index halfedge) {
  return same_corner(mesh.arrays().faces, mesh.corner(halfedge));
}
/// The corners of a face from the start of one half-edge to the start of another, both included.
/// The side that leaves the last is new.
std::vector<Corner> corners_between(const Mesh& mesh, Index first, Index last);

inline Vec3 vector_of(const Mesh& mesh, Index halfedge) {
  return mesh.position(mesh.to(halfedge)) - mesh.position(mesh.from(halfedge));
}
/// The unit vector that points from a half-edge into its face.
Vec3 inward(const Mesh& mesh, const FaceNormals& normals, Index halfedge);

/// The next half-edge that leaves the same vertex, counter-clockwise.
inline Index turned(const Mesh& mesh, Index halfedge) {
  return Mesh::twin(mesh.previous(halfedge));
}

/// Neighbouring faces around a vertex, as the half-edges that leave it, counter-clockwise.
using Fan = std::vector<Index>;

/// The fans of the faces at a vertex that pass `is_member`, parted at borders and at each edge for
/// which `is_cut(halfedge)`.
std::vector<Fan> fans_at(const Mesh& mesh, Index vertex,
                         const std::function<bool(Index)>& is_member,
                         const std::function<bool(Index)>& is_cut);

/// The step that goes one unit along each of two unit vectors.
inline Vec3 mitre(const Vec3& u, const Vec3& v) { return (u + v) / std::max(1 + u.dot(v), 0.02); }

/// The point `width` inside both of the edges that bound a fan.
Vec3 inset_point(const Mesh& mesh, const FaceNormals& normals, const Fan& fan, double width);

/// Where a corner is to go.
struct Place {
  Index corner;
  Vec3 point;
};

/// Refuses, for this cause, if moving some corners turns one of their faces or sides around.
void require_unfolded(const Mesh& mesh, std::vector<Place> places, std::string_view cause);

}  // namespace hem::edit
