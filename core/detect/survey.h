#pragma once

#include <vector>

#include "hem/core/detect/tolerance.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// What the detectors share: the soup's adjacency once vertices in one place count as one *spot*.
///
/// Vertices share a spot if their positions are equal, or if they lie on open edges and are within
/// the tolerance and much closer than their neighbours, but only if they deform alike. A spot is
/// named by its lowest vertex. Sharing one joins nothing; it only makes faces candidates for that.
///
/// A survey describes the soup until that changes.
class Survey {
 public:
  enum class Match : std::uint8_t { by_position, by_index };

  /// What one pass over the faces measures. Forms are read far more often, so they lie apart.
  struct Shapes {
    struct Size {
      double area;
      double cone;  ///< the signed volume of the cone over the face, from a point that all share
    };
    enum class Form : std::uint8_t { plain, thin, malformed };

    std::vector<Size> sizes;
    std::vector<Form> forms;
  };

  /// What a survey leaves for later ones of the same soup, so that they need look only where there
  /// were defects or changes.
  struct Focus {
    std::vector<std::uint8_t> vertices;  ///< 1 for those; whoever changes the soup adds to them
    Shapes shapes;                       ///< of the faces that the soup had at first
    Vec3 apex;
  };

  Survey(const Soup& surveyed, Tolerance within, Match match = Match::by_position);

  /// The same survey for less work. `face_origins` gives each face's place in `focus.shapes`.
  Survey(const Soup& surveyed, Tolerance within, Focus& focus, std::span<const Index> face_origins);

  /// Ends a whole survey.
  Focus focus() &&;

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
  bool is_malformed(Index face) const { return shapes_.forms[face] == Form::malformed; }

  /// Whether a well-formed face is over a thousand times as long as wide, or has no area.
  bool is_thin(Index face) const { return shapes_.forms[face] == Form::thin; }

  const Shapes::Size& size(Index face) const { return shapes_.sizes[face]; }

  /// A spot is suspect unless it lies amid a closed, consistent fan of well-formed faces, which no
  /// cut could part. All topological defects but plain cracks lie at suspect spots, so the
  /// detectors look nowhere else.
  bool is_suspect(Index spot) const { return adjacency_.is_irregular[spot] != 0; }
  const std::vector<Index>& suspect_spots() const { return suspect_spots_; }

  /// The sides that start at suspect spots, ascending.
  const std::vector<Index>& suspect_sides() const { return suspect_sides_; }

  /// A spot is loose if it is suspect or has several vertices. Each crack has a loose end.
  bool is_loose(Index spot) const { return is_loose_[spot] != 0; }
  std::vector<Index> loose_spots() const;
  std::vector<Index> loose_sides() const { return sides_from(is_loose_); }

  /// Whether two sides on one edge belong to faces that lie on top of each other.
  bool are_stacked(Index side, Index other) const;

  /// Whether every edge is walked as often one way as the other, so that there is a volume.
  bool is_balanced() const;

 private:
  using Form = Shapes::Form;

  void select_corners(const std::vector<std::uint8_t>& focus);
  void connect_selected();
  void merge_spots(std::span<const Index> spots, std::span<const Index> leader);
  void gather_near_misses(std::vector<std::uint8_t>& focus);
  void measure(Index face);
  Form measure_any(Index face);
  void list_suspects();
  std::vector<Index> sides_from(const std::vector<std::uint8_t>& spots) const;

  Vec3 apex_ = Vec3::Zero();
  std::vector<std::uint8_t> focus_;
  std::vector<Index> focus_corners_;
  std::vector<Index> spots_;  // empty if each vertex is its own
  std::vector<Index> own_corner_spots_;
  std::span<const Index> corner_spots_;
  Adjacency adjacency_;
  Shapes shapes_;
  std::vector<std::uint8_t> is_loose_;
  std::vector<Index> suspect_spots_;
  std::vector<Index> suspect_sides_;
};

}  // namespace hem
