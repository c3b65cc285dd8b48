#pragma once

#include <string>
#include "hem/core/soup/soup.h"

namespace hem::bench {

/// Reads a file with OpenMesh into its quickest kind of mesh, and returns the number of faces.
std::size_t openmesh_read(const std::string& file);

// Each returns the seconds of the work alone, without building the mesh.
double openmesh_decimate(const Soup& triangles, std::size_t faces);
double openmesh_loop(const Soup& triangles, int levels);

}  // namespace hem::bench
