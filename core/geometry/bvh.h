#pragma once

#include <array>
#include <span>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/geometry/vec.h"

namespace hem {

/// A bounding-volume hierarchy over finite boxes, split at medians so that neither outliers nor
/// clusters unbalance it.
class Bvh {
 public:
  explicit Bvh(std::span<const Box> boxes);

  /// Calls `visit(item)` for every item whose box passes `enter(box)`, and for some near them.
  template <class Enter, class Visit>
  void search(const Enter& enter, const Visit& visit) const {
    if (items_.empty()) return;
    std::array<Node, 34> stack;
    stack[0] = {0, 0, count(items_)};
    for (std::size_t depth = 1; depth > 0;) {
      const Node node = stack[--depth];
      if (!enter(bounds_[node.number])) continue;
      if (node.is_leaf()) {
        for (Index i = node.begin; i < node.end; ++i) visit(items_[i]);
      } else {
        stack[depth++] = node.child(1);
        stack[depth++] = node.child(0);
      }
    }
  }

  /// Visits the items whose boxes may come within `margin` of `from + t * along`, 0 <= t <= 1.
  template <class Visit>
  void search_segment(const Vec3& from, const Vec3& along, double margin,
                      const Visit& visit) const {
    // A huge finite factor stands in for 1/0, which would give NaN on a box's face.
    const Eigen::Array3d inverse = along.array().inverse().min(1e300).max(-1e300);
    const Eigen::Array3d pad = margin + 1e-14 * (along.norm() + from.array().abs());
    search(
        [&](const Box& box) {
          const Eigen::Array3d low = ((box.min() - from).array() - pad) * inverse;
          const Eigen::Array3d high = ((box.max() - from).array() + pad) * inverse;
          return std::max(low.min(high).maxCoeff(), 0.0) <= std::min(low.max(high).minCoeff(), 1.0);
        },
        visit);
  }

 private:
  /// The tree is implicit: a node's children halve its range of `items_`.
  struct Node {
    Index number, begin, end;

    bool is_leaf() const { return end - begin <= 4; }
    Node child(Index which) const {
      const Index middle = begin + (end - begin) / 2;
      return which == 0 ? Node{2 * number + 1, begin, middle} : Node{2 * number + 2, middle, end};
    }
  };
  struct Centre;

  void build(Node node, std::span<Centre> centres, std::span<const Box> boxes);

  std::vector<Box> bounds_;
  std::vector<Index> items_;
};

}  // namespace hem
