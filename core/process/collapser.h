#pragma once

#include "hem/core/process/quadric.h"
#include "hem/core/process/workpiece.h"

namespace hem {

/// Prices and makes the collapses of one soup. A vertex moves on to a neighbour, and the cost is
/// the mean squared distance of that from the planes which the vertex stands for, plus the error in
/// the attributes. Costs are squared lengths, as shares of `unit`.
class Collapser {
 public:
  /// `held` lists vertices of the soup that are to stay.
  Collapser(const Soup& soup, double unit, bool locks_borders, std::span<const Index> held);

  Workpiece work;
  /// For each vertex, no more than its cheapest collapse costs; infinite if it has none.
  std::vector<float> costs;

  /// Collapses a vertex if that costs at most `limit`, and otherwise brings its cost up to date.
  /// Returns how many faces went; `none` if it has a neighbour outside [begin, end). Calls for
  /// stretches that do not overlap may run at once.
  Index try_vertex(Index vertex, float limit, Index begin, Index end);

  /// Moves each vertex along its normal to where its planes meet best, so that the new surface runs
  /// through the old one and not inside it.
  void relax();

  /// For each of the soup's vertices, the one that it has ended in.
  std::vector<Index> heirs() const;

 private:
  Quadric::Offset offset(Index from, Index to) const {
    return ((work.points[to] - work.points[from]) * per_unit_).cast<float>();
  }
  Quadric quadric_of(Index vertex) const;
  void weigh_attributes();
  bool keeps_course(const Workpiece::Fan& fan, Index target) const;
  float shape_cost(Index vertex, Index target) const;
  float attribute_cost(const Workpiece::Fan& fan, Index target) const;

  double per_unit_;
  std::vector<Quadric> quadrics_;
  std::vector<Index> went_to_;
  Index width_ = 0;
  std::vector<float> attributes_;  // `width_` for each of the first corners, scaled into lengths
};

}  // namespace hem
