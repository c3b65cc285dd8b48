#pragma once

#include <vector>

#include "hem/core/base/partition.h"
#include "hem/core/detect/survey.h"

namespace hem {

/// The oriented manifold that a soup was meant to be, as a pairing of its sides.
///
/// Cracks, non-manifold edges and vertices, one-sidedness and flipped faces are all differences
/// between this and the soup's own indices, so one decision settles them all, and a cut that it
/// makes is never taken for a crack. Two sides that alone share their vertices always stay a pair,
/// unless no winding suits them. Malformed faces are left out.
struct Stitching {
  /// For each side, the one that it is joined to; `none` on a border.
  std::vector<Index> twin;

  /// For each corner at a suspect spot, the lowest corner of its fan: those that are to share a
  /// vertex.
  std::vector<Index> fan;

  /// The faces by shell.
  Partition shells;

  /// For each face, 1 if it is wound against the larger share of its shell's area.
  std::vector<std::uint8_t> against_shell;

  struct Shell {
    double area;
    double volume;   ///< if it is closed, and wound like the larger share of its area
    double dissent;  ///< the share of its area that is wound against the rest
  };
  std::vector<Shell> measures;

  /// The sides that have no twin, ascending.
  std::vector<Index> border;

  /// One side of each edge that is cut because its surface has only one side.
  std::vector<Index> one_sided_cuts;

  /// The sides of each edge that more than two faces share, or two that lie on each other.
  Lists crowded_edges;
};

Stitching stitch(const Survey& survey);

/// One side of each pair that is joined but does not share its vertices yet.
std::vector<Index> find_cracks(const Survey& survey, const Stitching& stitching);

/// The vertices at which separate fans meet, other than at the ends of edges that are cut.
std::vector<Index> find_non_manifold_vertices(const Survey& survey, const Stitching& stitching);

/// The loops of the border, each as sides in order.
Lists find_border_loops(const Survey& survey, const Stitching& stitching);

}  // namespace hem
