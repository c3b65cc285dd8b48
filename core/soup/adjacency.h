#pragma once

#include <span>
#include <vector>

#include "hem/core/soup/faces.h"

namespace hem {

/// The corners at each vertex, ascending. `corner_vertex` gives the vertex of every corner.
Lists corners_by_vertex(std::span<const Index> corner_vertex, Index vertex_count);

/// Which corners meet at each vertex and which sides run along each edge, for any faces.
struct Adjacency {
  Lists corners_at;

  /// For each side, the next one on the same edge, whichever way it runs. They form a ring in
  /// ascending order: a border side is its own successor, and the two of a manifold edge swap.
  std::vector<Index> radial;

  /// For each vertex, 0 if it is unused or has one closed, consistently wound fan of three or more
  /// faces. Nothing more need be asked about those, and they are nearly all.
  std::vector<std::uint8_t> is_irregular;

  Adjacency() = default;

  /// `corner_vertex` stands in for the faces' own vertices, so that some can be counted as one.
  Adjacency(const Faces& faces, std::span<const Index> corner_vertex, Index vertex_count);

  /// Only for the vertices that have corners in `corners`, which must hold all of theirs. `radial`
  /// is filled for the sides that touch them.
  Adjacency(const Faces& faces, std::span<const Index> corner_vertex, Lists corners);

  bool is_alone(Index side) const { return radial[side] == side; }
  bool is_pair(Index side) const { return !is_alone(side) && radial[radial[side]] == side; }

  /// True for exactly one side of each edge.
  bool is_last(Index side) const { return radial[side] <= side; }

  /// Calls `visit` for each side on the edge of `side`, ending with that one.
  template <class Visit>
  void for_each_on_edge(Index side, const Visit& visit) const {
    Index other = side;
    do {
      other = radial[other];
      visit(other);
    } while (other != side);
  }
};

}  // namespace hem
