#include "hem/apps/bench/openmesh_peer.h"

// The readers must come before the mesh, and the tools after it.
#include <OpenMesh/Core/IO/MeshIO.hh>
#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <OpenMesh/Tools/Decimater/DecimaterT.hh>
#include <OpenMesh/Tools/Decimater/ModQuadricT.hh>
#include <OpenMesh/Tools/Subdivider/Uniform/LoopT.hh>

#include "hem/apps/bench/race.h"

namespace hem::bench {
namespace {

using PeerMesh = OpenMesh::TriMesh_ArrayKernelT<>;

void fill(PeerMesh& mesh, const Soup& triangles) {
  for (const Vec3& p : triangles.positions) mesh.add_vertex(PeerMesh::Point(p.x(), p.y(), p.z()));
  for (const auto [a, b, c] : triangles.faces.triangles())
    mesh.add_face(mesh.vertex_handle(a), mesh.vertex_handle(b), mesh.vertex_handle(c));
}

}  // namespace

std::size_t openmesh_read(const std::string& file) {
  PeerMesh mesh;
  return OpenMesh::IO::read_mesh(mesh, file) ? mesh.n_faces() : 0;
}

double openmesh_decimate(const Soup& triangles, std::size_t faces) {
  PeerMesh mesh;
  fill(mesh, triangles);
  return Track::call([&] {
           OpenMesh::Decimater::DecimaterT<PeerMesh> decimater(mesh);
           OpenMesh::Decimater::ModQuadricT<PeerMesh>::Handle quadrics;
           decimater.add(quadrics);
           decimater.module(quadrics).unset_max_err();
           decimater.initialize();
           decimater.decimate_to_faces(0, faces);
           mesh.garbage_collection();
         })()
      .seconds;
}

double openmesh_loop(const Soup& triangles, int levels) {
  PeerMesh mesh;
  fill(mesh, triangles);
  return Track::call([&] { OpenMesh::Subdivider::Uniform::LoopT<PeerMesh>()(mesh, levels); })()
      .seconds;
}

}  // namespace hem::bench
