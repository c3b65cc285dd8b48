#pragma once

#include <string>

namespace hem::bench {

/// Reads a file with OpenMesh into its quickest kind of mesh, and returns the number of faces.
std::size_t openmesh_read(const std::string& file);

}  // namespace hem::bench
