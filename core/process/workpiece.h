#pragma once

#include "hem/core/soup/patch.h"

namespace hem {

/// The triangles of a manifold as a table of corners, for work that makes millions of small
/// changes. It keeps no journal and blends no attributes. Each corner only remembers where it came
/// from, and one Patch at the end does the rest.
///
/// Vertices and faces are renumbered so that neighbours lie together in memory. As in Faces, a
/// corner also names the side that leaves it.
///
/// *Lines* are the edges that must keep their course: borders, seams, the boundaries of materials
/// and, if asked for, creases.
class Workpiece {
 public:
  struct Corner {
    Index vertex;  ///< `none` in a face that is gone
    Index twin;    ///< `none` on a border
    Index source;  ///< one of the first corners, on the same side of all lines
    Index line;    ///< `none`, or the first side on which this one starts, running the same way
  };

  enum class Freedom : std::uint8_t {
    free,
    along_line,  ///< two lines meet there
    fixed,
  };

  /// The corners at a vertex, counter-clockwise and starting on its border if it has one.
  struct Fan {
    /// Vertices with more are left alone, so that no step is quadratic.
    static constexpr Index capacity = 128;
    Index vertex, size;
    Index last_neighbour;  ///< on a border, the one that no corner's side leads to; else `none`
    std::array<Index, capacity> slots;

    std::span<const Index> corners() const { return {slots.data(), size}; }
  };

  /// `given` must be an oriented manifold of triangles, and outlive this.
  explicit Workpiece(const Soup& given, double crease_degrees = 180);

  const Soup& soup;
  std::vector<Vec3> points;
  std::vector<Index> first_corners;  ///< of each vertex's fan; `none` if it is gone
  std::vector<Freedom> freedoms;
  std::vector<Corner> corners;
  std::vector<Index> given_vertices;  ///< the soup's number of each of the first vertices
  std::vector<Index> given_faces;     ///< the soup's face that each face is, or is a piece of

  static Index next(Index c) { return c % 3 == 2 ? c - 2 : c + 1; }
  static Index previous(Index c) { return c % 3 == 0 ? c + 2 : c - 1; }
  Index from(Index side) const { return corners[side].vertex; }
  Index to(Index side) const { return corners[next(side)].vertex; }
  Index twin(Index side) const { return corners[side].twin; }
  const Vec3& point(Index corner) const { return points[from(corner)]; }
  bool is_line(Index side) const { return corners[side].line != none; }
  bool is_border_vertex(Index vertex) const { return twin(first_corners[vertex]) == none; }
  Index face_count() const { return count(given_faces); }  ///< with those that are gone
  bool has_face(Index face) const { return from(3 * face) != none; }
  bool is_untouched(Index face) const {
    return std::ranges::all_of(std::array{3 * face, 3 * face + 1, 3 * face + 2},
                               [&](Index c) { return corners[c].source == c; });
  }
  /// The vertices a, b, c and d of the edge a b of a side, whose flip would join c and d.
  std::array<Index, 4> hinge(Index side) const {
    return {from(side), to(side), from(previous(side)), from(previous(twin(side)))};
  }
  /// By what factor that would improve the worse of its two triangles.
  double gain_by_flip(Index side) const;
  /// Twice the area, along the normal.
  Vec3 normal(Index corner) const {
    return (point(next(corner)) - point(corner)).cross(point(previous(corner)) - point(corner));
  }

  /// The soup's number for one of the first corners.
  Index given_corner(Index source) const { return 3 * given_faces[source / 3] + source % 3; }

  template <class Visit>
  void for_each_corner(Index vertex, const Visit& visit) const {
    const Index first = first_corners[vertex];
    for (Index c = first; c != none;) {
      visit(c);
      c = twin(previous(c));
      if (c == first) return;
    }
  }

  /// False if there are too many.
  bool find_fan(Index vertex, Fan& fan) const;

  /// Calls `visit(neighbour)` for those that the vertex of a fan is free to go to.
  template <class Visit>
  void for_each_way(const Fan& fan, const Visit& visit) const {
    const Freedom freedom = freedoms[fan.vertex];
    if (freedom == Freedom::fixed) return;
    for (const Index c : fan.corners())
      if (freedom == Freedom::free || is_line(c)) visit(to(c));
    if (fan.last_neighbour != none) visit(fan.last_neighbour);
  }

  /// Whether moving a vertex on to one of those neighbours keeps the topology and the lines, and
  /// neither folds a face over nor flattens it.
  bool can_collapse(const Fan& fan, Index target) const;

  /// Calls `visit(corner, source)` with the source that each corner of the fan has after that.
  template <class Visit>
  void for_each_heir(const Fan& fan, Index target, const Visit& visit) const {
    const auto [leaving, arriving] = sides_to(fan, target);
    Index source = corners[leaving == none ? arriving : next(leaving)].source;
    Index at =
        leaving == none
            ? 0
            : static_cast<Index>(std::ranges::find(fan.corners(), leaving) - fan.corners().begin());
    for (Index i = 0; i < fan.size; ++i, at = at + 1 == fan.size ? 0 : at + 1) {
      if (i > 0 && is_line(fan.slots[at])) source = corners[arriving].source;
      visit(fan.slots[at], source);
    }
  }

  /// Returns how many faces went. It writes only to faces with two vertices in the fan, so fans
  /// that have no vertex in common may be collapsed at once.
  Index collapse(const Fan& fan, Index target);

  /// Whether turning an edge within its two faces keeps the topology and the lines, and folds
  /// nothing.
  bool can_flip(Index side) const;
  void flip(Index side);

  /// Puts a new vertex into an edge, and returns it. `lines` are the first sides that it lies on,
  /// for this side and its twin.
  Index split(Index side, const Vec3& point, std::array<Index, 2> lines);

  /// Moves the vertices, except those whose faces that would fold over.
  void move_to(std::vector<Vec3> targets);

 private:
  void find_lines(double crease_degrees);
  void find_freedoms(double crease_degrees);
  std::array<Index, 2> sides_to(const Fan& fan, Index target) const;
  bool keeps_topology(const Fan& fan, Index target) const;
  bool makes_fold(const Fan& fan, Index target) const;
  void remove_face_at(Index side);
  void link(Index side, Index other);
  void put(Index corner, const Corner& value);
};

}  // namespace hem
