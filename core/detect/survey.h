#pragma once

#include <vector>

#include "hem/core/detect/tolerance.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// What the detectors share: the soup's adjacency once vertices in one place count as one *spot*.
///
/// Vertices share a spot if their positions are equal, or if they lie on open edges and are within
/// the tolerance and much closer than their neighbours. A spot is named by its lowest vertex.
/// Sharing a spot joins nothing; it only makes faces candidates for joining.
///
/// A survey describes the soup until that changes.
class Survey {
 public:
  enum class Match : std::uint8_t { by_position, by_index };

  Survey(const Soup& surveyed, Tolerance within, Match match = Match::by_position);

  const Soup& soup;
  const Faces& faces;
  const Tolerance tolerance;

  const Adjacency& adjacency() const { return adjacency_; }

  bool has_shared_spots() const { return !spots_.empty(); }
  Index spot_of(Index vertex) const { return spots_.empty() ? vertex : spots_[vertex]; }

  /// The spots at which a side starts and ends.
  Index from(Index side) const { return corner_spots_[side]; }
  Index to(Index side) const { return corner_spots_[faces.next(side)]; }

  /// Whether a side runs from its lower spot to its higher one.
  bool ascends(Index side) const { return from(side) < to(side); }

  /// Whether a face is no simple ring: it has under three corners, visits a spot twice, or has a
  /// vertex that is not finite. Such a face cannot be joined to others.
  bool is_malformed(Index face) const { return malformed_[face] != 0; }

  /// Whether two sides on one edge belong to faces that lie on top of each other.
  bool are_stacked(Index side, Index other) const;

  /// Whether every edge is walked as often one way as the other, so that there is a volume.
  bool is_balanced() const;

 private:
  void connect();
  bool gather_near_misses();
  void mark_malformed();

  std::vector<Index> spots_;  // empty if each vertex is its own
  std::vector<Index> own_corner_spots_;
  std::span<const Index> corner_spots_;
  Adjacency adjacency_;
  std::vector<std::uint8_t> malformed_;
};

}  // namespace hem
