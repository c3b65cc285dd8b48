#pragma once

#include "hem/core/mesh/mesh.h"

namespace hem::test {

/// The first way in which a mesh's links, arrays and kernel disagree or are no manifold; empty if
/// there is none.
std::string fault_of(const Mesh& mesh);

/// Every number that a mesh has for its connectivity, deleted elements included.
std::vector<Index> links_of(const Mesh& mesh);

}  // namespace hem::test
