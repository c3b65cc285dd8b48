#pragma once

#include <vector>

#include "hem/core/geometry/polygon.h"
#include "hem/core/geometry/vec.h"
#include "hem/core/soup/attributes.h"
#include "hem/core/soup/faces.h"

namespace hem {

/// Whatever one part of a file can say, however broken. The only rule is that indices are in range,
/// which `validate` tests. This is also the view that a Mesh offers of itself.
struct Soup {
  std::vector<Vec3> positions{};
  Faces faces{};
  Attributes attributes{};
  Scalar precision = Scalar::float64;  ///< what the positions were stored as
  Lists lines{};                       ///< polylines, which are only carried
  std::vector<Index> points{};         ///< vertices drawn as points, which are only carried

  Index vertex_count() const { return count(positions); }
  Index element_count(Domain domain) const;

  const Vec3& corner_position(Index corner) const { return positions[faces.vertex(corner)]; }

  /// From the start of a side to its end.
  Vec3 side_vector(Index side) const {
    return corner_position(faces.next(side)) - corner_position(side);
  }

  /// A face's normal, as long as its area is large.
  Vec3 area_vector(Index face) const {
    const std::span<const Index> ring = faces[face];
    if (ring.size() == 3)
      return (positions[ring[1]] - positions[ring[0]])
                 .cross(positions[ring[2]] - positions[ring[0]]) /
             2;
    return hem::area_vector(count(ring),
                            [&](Index i) -> const Vec3& { return positions[ring[i]]; });
  }

  /// The mean of a face's corners.
  Vec3 centre(Index face) const;

  /// The vertex, face or side that a corner belongs to.
  Index element_at_corner(Domain domain, Index corner) const {
    return domain == Domain::vertex ? faces.vertex(corner)
           : domain == Domain::face ? faces.face_of(corner)
                                    : corner;
  }

  /// The row of a channel, in any domain, that holds for a corner.
  Index row_at_corner(const Channel& channel, Index corner) const {
    return channel.rows[element_at_corner(channel.domain, corner)];
  }

  bool operator==(const Soup&) const = default;
};

/// Throws Error if an index is out of range or a channel has the wrong shape.
void validate(const Soup& soup);
void validate(const Soup& soup, const Channel& channel);

/// For each vertex, 1 if a face, line or point uses it.
std::vector<std::uint8_t> used_vertices(const Soup& soup);

/// Rounds positions to float32, measured from `origin`, and returns the furthest that one moved.
/// Throws Error if they are too large.
double round_positions(Soup& soup, const Vec3& origin);

/// Keeps only the vertices in `kept`, in that order. They must include all that are used.
void keep_vertices(Soup& soup, std::span<const Index> kept);

}  // namespace hem
