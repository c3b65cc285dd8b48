#include "hem/core/soup/adjacency.h"

namespace hem {

Lists corners_by_vertex(std::span<const Index> corner_vertex, Index vertex_count) {
  return group_by(count(corner_vertex), vertex_count, [&](Index c) { return corner_vertex[c]; });
}

Adjacency::Adjacency(const Faces& faces, std::span<const Index> corner_vertex, Index vertex_count)
    : corners_at(corners_by_vertex(corner_vertex, vertex_count)),
      radial(large_vector<Index>(corner_vertex.size())) {
  // Each edge is linked at its lower vertex, by sorting the sides there by their other end.
  for_each_block(vertex_count, [&](Index, Index begin, Index end) {
    std::vector<std::uint64_t> sides;
    for (Index vertex = begin; vertex < end; ++vertex) {
      const std::span<const Index> corners = corners_at[vertex];
      if (sides.size() < 2 * corners.size()) sides.resize(2 * corners.size());
      std::size_t size = 0;
      for (const Index corner : corners) {
        const Index before = faces.previous(corner);
        const std::uint64_t to = corner_vertex[faces.next(corner)];
        const std::uint64_t from = corner_vertex[before];
        if (to == vertex) radial[corner] = corner;
        sides[size] = to << 32 | corner;
        size += to > vertex ? 1 : 0;
        sides[size] = from << 32 | before;
        size += from > vertex ? 1 : 0;
      }
      std::sort(sides.data(), sides.data() + size);
      for (std::size_t i = 0, first = 0; i < size; ++i) {
        const bool last = i + 1 == size || sides[i + 1] >> 32 != sides[i] >> 32;
        radial[static_cast<Index>(sides[i])] = static_cast<Index>(sides[last ? first : i + 1]);
        if (last) first = i + 1;
      }
    }
  });
}

}  // namespace hem
