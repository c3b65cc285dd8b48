#pragma once

// The geometric defects that a Mesh can have.

#include "hem/core/detect/tolerance.h"
#include "hem/core/mesh/mesh.h"

namespace hem {

/// The vertices that lie inside a border edge of the mesh; if `region` lists faces, of one of
/// those.
DefectList t_junctions(const Mesh& mesh, std::span<const Index> region = {});

/// The degenerate faces among `faces`, and the T-junctions that they have a part in. It looks only
/// near them.
Defects flaws_near(Mesh& mesh, std::span<const Index> faces);

/// The faces whose border edges come within `reach` of the given border half-edges, and perhaps
/// other faces on a border, ascending.
std::vector<Index> border_faces_near(Mesh& mesh, std::span<const Index> halfedges, double reach);

}  // namespace hem
