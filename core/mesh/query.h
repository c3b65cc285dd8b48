#pragma once

// Traversals and measures of a Mesh. Those in soup/measure.h (area, volume, bounds, components)
// work on `mesh.to_soup()`.

#include <span>
#include <unordered_map>
#include <vector>

#include "hem/core/mesh/mesh.h"

namespace hem {

/// The vertices and the faces around a vertex, in order.
std::vector<Index> neighbours(const Mesh& mesh, Index vertex);
std::vector<Index> faces_around(const Mesh& mesh, Index vertex);
/// The faces that touch any of some vertices, ascending.
std::vector<Index> faces_around(const Mesh& mesh, std::span<const Index> vertices);
/// A face's half-edges, in the order of its corners.
std::vector<Index> halfedges_of(const Mesh& mesh, Index face);

/// Of unit length; zero for a face without area.
Vec3 face_normal(const Mesh& mesh, Index face);

/// `face_normal` for those who ask at every corner: it works each large polygon's out only once. It
/// holds until the mesh changes, and serves one thread.
class FaceNormals {
 public:
  explicit FaceNormals(const Mesh& mesh) : mesh_(mesh) {}
  Vec3 operator()(Index face) const;

 private:
  const Mesh& mesh_;
  mutable std::unordered_map<Index, Vec3> known_;
};

/// The mean of the normals around a vertex, weighted by angle.
Vec3 vertex_normal(const Mesh& mesh, Index vertex);

/// The half-edges without a face, loop by loop.
Lists border_loops(const Mesh& mesh);

/// V - E + F, without unused vertices.
int euler_characteristic(const Mesh& mesh);

/// The number of handles, summed over all components.
int genus(const Mesh& mesh);

/// The barycentric coordinates of a point on a face, as weights of three of its corners. A polygon
/// counts as the triangles that it is drawn with.
std::array<Weight, 3> barycentric(const Mesh& mesh, Index face, const Vec3& point);
/// The same for some triangles of corners, in the one that holds the point deepest.
std::array<Weight, 3> barycentric(const Soup& soup, std::span<const Triangle> triangles,
                                  const Vec3& point);

/// The value of a channel, in any domain, at a point on a face; empty if it has none there.
std::vector<double> interpolate(const Mesh& mesh, const Channel& channel, Index face,
                                const Vec3& point);

}  // namespace hem
