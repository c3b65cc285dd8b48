#pragma once

// How the operators keep corner values right.

#include "hem/core/mesh/mesh.h"

namespace hem::edit {

/// Applies a patch, and keeps flat-shaded faces flat. Returns the added faces.
std::vector<Index> commit(Mesh& mesh, const Patch& patch);

/// Moves vertices, which ascend, and turns normals with the surface. Where all faces that share one
/// move whole, it goes by `rigid`.
void move_vertices(Mesh& mesh, const std::vector<Index>& vertices, std::span<const Vec3> positions,
                   const Eigen::Matrix3d& rigid = Eigen::Matrix3d::Identity());

/// The values at a vertex's new place, as one face beside it would have them.
struct Sample {
  Index like;  ///< the face's old corner at the vertex
  std::vector<Weight> blend;
};

/// A vertex that has slid over the surface, with its best samples first.
struct Slide {
  Index vertex;
  std::vector<Sample> samples;
};

/// What the faces of some half-edges that leave one vertex have at a point, for a new vertex there.
Slide slide_to(const Mesh& mesh, std::span<const Index> spokes, const Vec3& point,
               Index new_vertex);

/// Gives each corner at those vertices, channel by channel, the first sample that was like it. So
/// corners that agreed still do, and no value crosses a seam.
void resample(Mesh& mesh, std::span<const Slide> slides);

/// What parts the two faces of an edge, such as "a UV seam"; empty if nothing does. Normals do not
/// count.
std::string seam_along(const Mesh& mesh, Index halfedge);

/// Whether the normals differ across an edge between two faces.
bool is_sharp(const Mesh& mesh, Index halfedge);

}  // namespace hem::edit
