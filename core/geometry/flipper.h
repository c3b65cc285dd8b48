#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "hem/core/base/index.h"

namespace hem {

/// Two triangles on an edge that no other has. A flip joins c and d instead.
///
///         c           first:  a b c  ->  c a d
///       a---b         second: b a d  ->  d b c
///         d
struct Hinge {
  Index first, second;
  Index a, b, c, d;
};

/// Flips edges among some triangles, which need not be a manifold.
class Flipper {
 public:
  explicit Flipper(std::vector<Triangle>& triangles);

  bool has_edge(Index a, Index b) const {
    return sides_.contains(key(a, b)) || sides_.contains(key(b, a));
  }

  /// Flips each hinge for which `flips(hinge)`, and then asks about those beside it. It gives up
  /// after many flips for each triangle, so the rule need not rule out cycles.
  void flip_while(const std::function<bool(const Hinge&)>& flips);

 private:
  static std::uint64_t key(Index from, Index to) { return std::uint64_t{from} << 32 | to; }
  Index only_triangle(Index from, Index to) const;
  void enter(Index triangle);
  void replace(Index triangle, const Triangle& corners);

  std::vector<Triangle>& triangles_;
  std::unordered_multimap<std::uint64_t, Index> sides_;
};

}  // namespace hem
