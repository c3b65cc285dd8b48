#pragma once

#include <functional>
#include <vector>

#include "hem/core/geometry/exact_point.h"
#include "hem/core/geometry/polygon.h"

namespace hem {

/// A constrained Delaunay triangulation of a triangle, on exact points in one plane.
///
/// Ties are broken by the points' order in space, so two triangulations that hold the same walled
/// region cut it the same way (Lévy 2024, "Exact predicates, exact constructions and combinatorics
/// for mesh CSG").
class Delaunay {
 public:
  /// Gives the point at which the walls with two labels cross.
  using Meet = std::function<ExactPoint(Index, Index)>;

  /// The first three points are counter-clockwise in the view, and hold the rest. No two are equal.
  Delaunay(View view, std::vector<ExactPoint> points);

  /// Makes edges run straight from one point to another. Crossings with other walls become points;
  /// without `meet`, the wall stops at the first and false is returned.
  bool add_wall(Index from, Index to, Index label, const Meet& meet = {});

  const std::vector<ExactPoint>& points() const { return points_; }
  const std::vector<Triangle>& triangles() const { return triangles_; }

  // Side 3 * t + k of triangle t starts at its k-th corner.
  Index find_side(Index from, Index to) const;
  Index twin(Index side) const { return links_[side].twin; }
  bool is_wall(Index side) const { return links_[side].wall != none; }

 private:
  struct Link {
    Index twin = none;
    Index wall = none;
  };

  static Index next(Index side) { return side % 3 == 2 ? side - 2 : side + 1; }
  static Index previous(Index side) { return side % 3 == 0 ? side + 2 : side - 1; }
  Index start(Index side) const { return triangles_[side / 3][side % 3]; }
  Index end(Index side) const { return start(next(side)); }
  Index apex(Index side) const { return start(previous(side)); }
  int turn(Index a, Index b, Index c) const {
    return orientation(view_, points_[a], points_[b], points_[c]);
  }

  template <class Predicate>
  Index find_leaving(Index point, const Predicate& holds) const;

  Index add_triangle();
  void set_triangle(Index triangle, const Triangle& corners, const std::array<Link, 3>& links);
  void set_wall(Index side, Index label);
  void insert_all();
  void insert(Index point, Index near);
  void split_triangle(Index triangle, Index point);
  void split_side(Index side, Index point);
  void flip(Index side);
  bool wants_flip(Index side) const;
  void relax();
  Index extend_wall(Index from, Index to, Index label, const Meet& meet);
  void clear_way(Index from, Index to, std::vector<std::array<Index, 2>> crossed);

  View view_;
  std::vector<ExactPoint> points_;
  std::vector<Triangle> triangles_;
  std::vector<Link> links_;
  std::vector<Index> leaving_;  // one side from each point
  std::vector<Index> unsure_;   // sides that may not be Delaunay
};

}  // namespace hem
