#include "hem/core/geometry/delaunay.h"

// Insertion with flips (Lawson 1977), and walls by flips (Sloan 1993, "A fast algorithm for
// generating constrained Delaunay triangulations").

#include <algorithm>
#include <numeric>
#include <utility>

namespace hem {

Delaunay::Delaunay(View view, std::vector<ExactPoint> points)
    : view_(view), points_(std::move(points)), leaving_(points_.size(), none) {
  set_triangle(add_triangle(), {0, 1, 2}, {});
  insert_all();
}

template <class Predicate>
Index Delaunay::find_leaving(Index point, const Predicate& holds) const {
  const Index first = leaving_[point];
  for (Index side = first; side != none;) {
    if (holds(side)) return side;
    side = twin(previous(side));
    if (side == first) return none;
  }
  for (Index side = twin(first); side != none; side = twin(next(side)))
    if (holds(next(side))) return next(side);
  return none;
}

Index Delaunay::find_side(Index from, Index to) const {
  return find_leaving(from, [&](Index side) { return end(side) == to; });
}

Index Delaunay::add_triangle() {
  triangles_.emplace_back();
  links_.resize(links_.size() + 3);
  return count(triangles_) - 1;
}

void Delaunay::set_triangle(Index triangle, const Triangle& corners,
                            const std::array<Link, 3>& links) {
  triangles_[triangle] = corners;
  for (Index k = 0; k < 3; ++k) {
    const Index side = 3 * triangle + k;
    links_[side] = links[k];
    if (links[k].twin != none) links_[links[k].twin].twin = side;
    leaving_[corners[k]] = side;
  }
}

void Delaunay::set_wall(Index side, Index label) {
  links_[side].wall = label;
  if (twin(side) != none) links_[twin(side)].wall = label;
}

/// Medians first, level by level: that keeps both the walks and the flips short.
void Delaunay::insert_all() {
  struct Cell {
    std::span<Index> points;
    Index near;
  };
  std::vector<Index> order(points_.size() - 3);
  std::ranges::iota(order, 3);
  std::vector<Cell> cells{{order, 0}};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [members, near] = cells[i];
    if (members.empty()) continue;
    Box spread;
    for (const Index p : members) spread.extend(points_[p].rounded());
    int axis = 0;
    spread.sizes().maxCoeff(&axis);
    const std::size_t half = members.size() / 2;
    std::ranges::nth_element(members, members.begin() + half, {},
                             [&](Index p) { return points_[p].rounded()[axis]; });
    insert(members[half], near);
    cells.push_back({members.first(half), members[half]});
    cells.push_back({members.subspan(half + 1), members[half]});
  }
}

void Delaunay::insert(Index point, Index near) {
  for (Index entry = none, triangle = leaving_[near] / 3;; triangle = entry / 3) {
    Index on = none;
    Index beyond = none;
    for (Index side = 3 * triangle; side < 3 * triangle + 3 && beyond == none; ++side) {
      const int sign = side == entry ? 1 : turn(start(side), end(side), point);
      if (sign <= 0) (sign == 0 ? on : beyond) = side;
    }
    if (beyond == none) return on == none ? split_triangle(triangle, point) : split_side(on, point);
    entry = twin(beyond);
  }
}

void Delaunay::split_triangle(Index triangle, Index point) {
  const auto [a, b, c] = triangles_[triangle];
  const Index second = add_triangle();
  const Index third = add_triangle();
  set_triangle(second, {b, c, point}, {links_[3 * triangle + 1]});
  set_triangle(third, {c, a, point}, {links_[3 * triangle + 2], {}, {3 * second + 1}});
  set_triangle(triangle, {a, b, point}, {links_[3 * triangle], {3 * second + 2}, {3 * third + 1}});
  unsure_.insert(unsure_.end(), {3 * triangle, 3 * second, 3 * third});
  relax();
}

void Delaunay::split_side(Index side, Index point) {
  const Link old = links_[side];
  // Halves one triangle, and returns the sides that lead to the point and on from it.
  const auto halve = [&](Index cut) {
    const Triangle t{start(cut), end(cut), apex(cut)};
    const Index first = cut / 3;
    const Index second = add_triangle();
    set_triangle(second, {point, t[1], t[2]}, {Link{none, old.wall}, links_[next(cut)]});
    set_triangle(first, {t[0], point, t[2]},
                 {Link{none, old.wall}, {3 * second + 2}, links_[previous(cut)]});
    unsure_.insert(unsure_.end(), {3 * first + 2, 3 * second + 1});
    return std::array{3 * first, 3 * second};
  };
  const auto near = halve(side);
  if (old.twin != none) {
    const auto far = halve(old.twin);
    for (std::size_t k = 0; k < 2; ++k) {
      links_[near[k]].twin = far[1 - k];
      links_[far[1 - k]].twin = near[k];
    }
  }
  relax();
}

void Delaunay::flip(Index side) {
  const Index other = twin(side);
  const Triangle first{apex(side), start(side), apex(other)};
  const Triangle second{apex(other), end(side), apex(side)};
  const std::array<Link, 3> first_links{links_[previous(side)], links_[next(other)]};
  const std::array<Link, 3> second_links{
      links_[previous(other)], links_[next(side)], {side / 3 * 3 + 2}};
  set_triangle(side / 3, first, first_links);
  set_triangle(other / 3, second, second_links);
  for (const Index base : {side / 3 * 3, other / 3 * 3})
    unsure_.insert(unsure_.end(), {base, base + 1});
}

bool Delaunay::wants_flip(Index side) const {
  if (twin(side) == none || is_wall(side)) return false;
  const ExactPoint& a = points_[start(side)];
  const ExactPoint& b = points_[end(side)];
  const ExactPoint& c = points_[apex(side)];
  const ExactPoint& d = points_[apex(twin(side))];
  const int sign = in_circle(view_, a, b, c, d);
  return sign != 0 ? sign > 0 : std::max(a, b) > std::max(c, d);
}

void Delaunay::relax() {
  while (!unsure_.empty()) {
    const Index side = unsure_.back();
    unsure_.pop_back();
    if (wants_flip(side)) flip(side);
  }
}

bool Delaunay::add_wall(Index from, Index to, Index label, const Meet& meet) {
  while (from != to && from != none) from = extend_wall(from, to, label, meet);
  return from == to;
}

/// Lays the wall as far as the first point on its way, and returns that.
Index Delaunay::extend_wall(Index from, Index to, Index label, const Meet& meet) {
  Index reached = none;
  const Index wedge = find_leaving(from, [&](Index side) {
    if (end(side) == to || apex(side) == to) {
      reached = to;
      return true;
    }
    const int right = turn(from, end(side), to);
    const int left = right < 0 ? 1 : turn(from, apex(side), to);
    if (left > 0) return false;
    reached = right == 0 ? end(side) : left == 0 ? apex(side) : none;
    return true;
  });

  std::vector<std::array<Index, 2>> crossed;
  for (Index side = next(wedge); reached == none;) {
    if (is_wall(side)) {
      if (!meet) return none;
      points_.push_back(meet(label, links_[side].wall));
      leaving_.push_back(none);
      const Index crossing = count(points_) - 1;
      split_side(side, crossing);
      add_wall(from, crossing, label, meet);
      return crossing;
    }
    crossed.push_back({start(side), end(side)});
    const Index ahead = apex(twin(side));
    const int sign = ahead == to ? 0 : turn(from, to, ahead);
    if (sign == 0) reached = ahead;
    side = sign > 0 ? next(twin(side)) : previous(twin(side));
  }
  clear_way(from, reached, std::move(crossed));
  const Index side = find_side(from, reached);
  set_wall(side != none ? side : find_side(reached, from), label);
  relax();
  return reached;
}

void Delaunay::clear_way(Index from, Index to, std::vector<std::array<Index, 2>> crossed) {
  const auto side_of = [&](Index p) { return p == from || p == to ? 0 : turn(from, to, p); };
  while (!crossed.empty())
    for (const auto& [a, b] : std::exchange(crossed, {})) {
      const Index side = find_side(a, b);
      const Index c = apex(side);
      const Index d = apex(twin(side));
      if (turn(c, a, d) <= 0 || turn(d, b, c) <= 0) {
        crossed.push_back({a, b});
        continue;
      }
      flip(side);
      unsure_.push_back(side / 3 * 3 + 2);
      if (side_of(c) * side_of(d) < 0) crossed.push_back({c, d});
    }
}

}  // namespace hem
