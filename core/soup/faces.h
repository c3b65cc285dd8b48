#pragma once

#include <initializer_list>
#include <ranges>
#include <span>
#include <vector>

#include "hem/core/base/lists.h"

namespace hem {

/// Whether there are three or more vertices, all different.
inline bool is_simple_ring(std::span<const Index> ring) {
  if (ring.size() <= 4)
    return ring.size() >= 3 && ring[0] != ring[1] && ring[1] != ring[2] && ring[2] != ring[0] &&
           (ring.size() == 3 || (ring[3] != ring[0] && ring[3] != ring[1] && ring[3] != ring[2]));
  std::vector<Index> sorted(std::from_range, ring);
  std::ranges::sort(sorted);
  return std::ranges::adjacent_find(sorted) == sorted.end();
}

inline Triangle sorted(const Triangle& t) {
  const auto [low, high] = std::minmax({t[0], t[1], t[2]});
  return {low, t[0] ^ t[1] ^ t[2] ^ low ^ high, high};
}

/// Whether two triangles on the same three vertices run the same way.
inline bool are_wound_alike(const Triangle& s, const Triangle& t) {
  const auto parity = [](const Triangle& of) {
    return ((of[0] < of[1]) != (of[1] < of[2])) != (of[2] < of[0]);
  };
  return parity(s) == parity(t);
}

/// Polygons of any size, as one flat array of corners.
///
/// A corner is one use of a vertex by a face. The same index also names the side that runs from
/// that corner to the next one, which is a half-edge once the faces form a manifold.
class Faces {
 public:
  Faces() = default;
  Faces(std::initializer_list<std::initializer_list<Index>> polygons);
  explicit Faces(Lists polygons);

  /// Three vertices for each triangle.
  static Faces from_triangles(std::vector<Index> vertices);
  static Faces from_triangles(std::span<const Triangle> triangles);

  Index size() const { return all_triangles() ? corner_count() / 3 : count(stretches_); }
  bool empty() const { return size() == 0; }
  Index corner_count() const { return count(vertices_); }
  bool all_triangles() const { return is_packed_; }

  /// The vertices of a face, in order.
  std::span<const Index> operator[](Index face) const {
    return {vertices_.data() + first_corner(face), degree(face)};
  }

  Index first_corner(Index face) const {
    return all_triangles() ? 3 * face : stretches_[face].first;
  }
  /// One past its last corner.
  Index end_corner(Index face) const {
    return all_triangles() ? 3 * face + 3 : stretches_[face].end;
  }
  auto corners(Index face) const { return std::views::iota(first_corner(face), end_corner(face)); }
  Index degree(Index face) const { return end_corner(face) - first_corner(face); }
  Index face_of(Index corner) const { return all_triangles() ? corner / 3 : face_of_[corner]; }
  Index vertex(Index corner) const { return vertices_[corner]; }

  Index next(Index corner) const {
    if (all_triangles()) return corner % 3 == 2 ? corner - 2 : corner + 1;
    const Stretch& face = stretches_[face_of_[corner]];
    return corner + 1 == face.end ? face.first : corner + 1;
  }

  Index previous(Index corner) const {
    if (all_triangles()) return corner % 3 == 0 ? corner + 2 : corner - 1;
    const Stretch& face = stretches_[face_of_[corner]];
    return corner == face.first ? face.end - 1 : corner - 1;
  }

  /// The faces, which must all be triangles.
  std::span<const Triangle> triangles() const {
    return {reinterpret_cast<const Triangle*>(vertices_.data()), size()};
  }

  /// The vertex of every corner.
  std::span<const Index> vertices() const { return vertices_; }
  std::span<Index> vertices() { return vertices_; }

  void push_back(std::span<const Index> polygon);

  // For a Mesh's edits, which leave old corners where they are so that they can be brought back.

  /// Where a face's corners lie.
  struct Stretch {
    Index first, end;
    bool operator==(const Stretch&) const = default;
  };
  /// Gives up the shortcut for triangles, which the calls below need.
  void unpack();
  /// Gives a face new corners at the end of the array, and returns where its old ones lie.
  Stretch replace(Index face, std::span<const Index> polygon);
  void restore(Index face, Stretch corners) { stretches_[face] = corners; }
  void truncate(Index faces, Index corners);

  bool operator==(const Faces&) const = default;

 private:
  std::vector<Index> vertices_;
  bool is_packed_ = true;  // all faces are triangles, and these two are empty:
  std::vector<Stretch> stretches_;
  std::vector<Index> face_of_;
};

}  // namespace hem
