#pragma once

// The OpenMesh type behind Mesh::kernel(). Include this only to run algorithms of your own on it.

#pragma GCC diagnostic push
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // Eigen points start uninitialised
#endif
#include <OpenMesh/Core/Mesh/PolyMesh_ArrayKernelT.hh>

// This must come after a mesh header.
#include <OpenMesh/Core/Geometry/EigenVectorT.hh>
#pragma GCC diagnostic pop

#include "hem/core/base/index.h"
#include "hem/core/geometry/vec.h"

namespace hem {

struct KernelTraits : OpenMesh::DefaultTraits {
  using Point = Vec3;
  using Normal = Vec3;
};

/// Its handles have the same numbers as the Mesh's vertices, half-edges and faces.
struct Kernel : OpenMesh::PolyMesh_ArrayKernelT<KernelTraits> {};

/// The handle of an element, as in `handle<OpenMesh::VertexHandle>(3)`.
template <class Handle>
Handle handle(Index index) {
  return Handle(static_cast<int>(index));
}

/// The number of an element; `none` for an invalid handle.
inline Index index(OpenMesh::BaseHandle of) { return static_cast<Index>(of.idx()); }

}  // namespace hem
