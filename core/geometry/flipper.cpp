#include "hem/core/geometry/flipper.h"

#include <algorithm>
#include <utility>

namespace hem {

Flipper::Flipper(std::vector<Triangle>& triangles) : triangles_(triangles) {
  sides_.reserve(3 * triangles.size());
  for (Index t = 0; t < count(triangles); ++t) enter(t);
}

Index Flipper::only_triangle(Index from, Index to) const {
  const auto [first, last] = sides_.equal_range(key(from, to));
  return first != last && std::next(first) == last ? first->second : none;
}

void Flipper::enter(Index triangle) {
  const Triangle& t = triangles_[triangle];
  for (Index k = 0; k < 3; ++k) sides_.emplace(key(t[k], t[(k + 1) % 3]), triangle);
}

void Flipper::replace(Index triangle, const Triangle& corners) {
  const Triangle old = std::exchange(triangles_[triangle], corners);
  for (Index k = 0; k < 3; ++k) {
    const auto [first, last] = sides_.equal_range(key(old[k], old[(k + 1) % 3]));
    sides_.erase(
        std::find_if(first, last, [&](const auto& entry) { return entry.second == triangle; }));
  }
  enter(triangle);
}

void Flipper::flip_while(const std::function<bool(const Hinge&)>& flips) {
  std::vector<std::array<Index, 2>> pending;
  for (const Triangle& t : triangles_)
    for (Index k = 0; k < 3; ++k)
      if (t[k] < t[(k + 1) % 3]) pending.push_back({t[k], t[(k + 1) % 3]});
  for (std::size_t budget = 32 * triangles_.size(); !pending.empty() && budget > 0;) {
    const auto [a, b] = pending.back();
    pending.pop_back();
    const Index first = only_triangle(a, b);
    const Index second = only_triangle(b, a);
    if (first == none || second == none) continue;
    const Index c = triangles_[first][0] ^ triangles_[first][1] ^ triangles_[first][2] ^ a ^ b;
    const Index d = triangles_[second][0] ^ triangles_[second][1] ^ triangles_[second][2] ^ a ^ b;
    if (c == d || !flips({first, second, a, b, c, d})) continue;
    replace(first, {c, a, d});
    replace(second, {d, b, c});
    pending.insert(pending.end(), {{c, a}, {a, d}, {d, b}, {b, c}});
    --budget;
  }
}

}  // namespace hem
