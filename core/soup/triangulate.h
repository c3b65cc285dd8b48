#pragma once

#include <vector>

#include "hem/core/soup/patch.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// The triangles of all faces, in their order, each as three corners of its face. No diagonal
/// doubles an edge or another face's diagonal unless the polygon leaves no choice.
std::vector<Triangle> corner_triangles(const Soup& soup);

/// The same triangles, each as three vertices.
std::vector<Triangle> vertex_triangles(const Soup& soup);

/// Appends the triangles of one face, as corners, without regard to its neighbours.
void append_corner_triangles(const Soup& soup, Index face, std::vector<Triangle>& triangles);

/// The same, avoiding the edges that exist already.
void append_corner_triangles(const Soup& soup, Index face, const EdgeExists& edge_exists,
                             std::vector<Triangle>& triangles);

/// Adds such triangles to a patch, each as a child of its face.
void add_triangles(const Faces& faces, std::span<const Triangle> triangles, Patch& patch);

/// Replaces every polygon by its triangles. Faces with fewer than three corners go.
Patch triangulation(const Soup& soup);
void triangulate(Soup& soup);

}  // namespace hem
