#include "hem/apps/bench/openmesh_peer.h"

#include <OpenMesh/Core/IO/MeshIO.hh>
#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>

namespace hem::bench {

std::size_t openmesh_read(const std::string& file) {
  OpenMesh::TriMesh_ArrayKernelT<> mesh;
  return OpenMesh::IO::read_mesh(mesh, file) ? mesh.n_faces() : 0;
}

}  // namespace hem::bench
