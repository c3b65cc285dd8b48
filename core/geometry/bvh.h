#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/vec.h"

namespace hem {

inline double squared_gap(const Vec3& point, const Box& box) {
  return (box.min() - point).cwiseMax(point - box.max()).cwiseMax(0).squaredNorm();
}

/// `Box::intersects` with one branch instead of six, which a search would often mispredict.
inline bool touch(const Box& a, const Box& b) {
  return (a.min() - b.max()).cwiseMax(b.min() - a.max()).maxCoeff() <= 0;
}

/// A bounding-volume hierarchy over finite boxes, split near medians so that neither outliers nor
/// clusters unbalance it.
class Bvh {
 public:
  static constexpr Index leaf_size = 8;

  /// Holds `items()[begin]` up to `items()[end]`. The root is node 0, and a node comes before its
  /// children. Nothing else about their numbers is the same from run to run.
  struct Node {
    Vec3 low, high;
    Index begin, end;
    Index first_child;  ///< the second follows it

    Box bounds() const { return {low, high}; }
    Index size() const { return end - begin; }
    bool is_leaf() const { return size() <= leaf_size; }

    /// Calls `visit(child)` for both, at once if they are large.
    template <class Visit>
    void for_each_child(const Visit& visit) const {
      if (size() > block_size) return run_tasks(2, [&](Index k) { visit(first_child + k); });
      visit(first_child);
      visit(first_child + 1);
    }
  };

  /// Over `box_of(0)` to `box_of(size - 1)`. Items with the same entry in `teams`, other than
  /// `none`, get branches of their own even where they lie among others.
  template <class BoxOf>
  Bvh(Index size, const BoxOf& box_of, std::span<const Index> teams = {}) {
    if (size == 0) return;
    const Vec3 origin = Box(box_of(size / 2)).center();  // floats are finest around it
    split(tabulate<Centre>(size,
                           [&](Index i) {
                             return Centre{(Box(box_of(i)).center() - origin)
                                               .cwiseMin(1e36)
                                               .cwiseMax(-1e36)
                                               .template cast<float>(),
                                           i};
                           }),
          teams);
    refit(box_of);
  }

  /// Keeps the tree, for boxes that have changed.
  template <class BoxOf>
  void refit(const BoxOf& box_of) {
    parallel_for(node_count_, [&](Index n) {
      Node& leaf = nodes_[n];
      if (!leaf.is_leaf()) return;
      Box box;
      for (Index i = leaf.begin; i < leaf.end; ++i) box.extend(box_of(items_[i]));
      leaf.low = box.min();
      leaf.high = box.max();
    });
    refit_branches();
  }

  /// Widens the nodes above an item to hold a box.
  void grow(Index item, const Box& box);

  std::span<const Node> nodes() const { return {nodes_.get(), node_count_}; }
  const std::vector<Index>& items() const { return items_; }

  /// Calls `visit(item)` for every item whose box passes `enter(box)`, and for some near them.
  template <class Enter, class Visit>
  void search(const Enter& enter, const Visit& visit) const {
    if (items_.empty()) return;
    std::array<Index, most_depth> stack;
    stack[0] = 0;
    for (std::size_t depth = 1; depth > 0;) {
      const Node& node = nodes_[stack[--depth]];
      if (!enter(node.bounds())) continue;
      if (node.is_leaf()) {
        for (Index i = node.begin; i < node.end; ++i) visit(items_[i]);
      } else {
        stack[depth++] = node.first_child + 1;
        stack[depth++] = node.first_child;
      }
    }
  }

  /// The least `squared_distance(item)`, if it is below `limit`; otherwise that. No item may be
  /// nearer to `point` than its box is, or than `squared_bound(node)` says.
  template <class Measure, class Bound>
  double nearest(const Vec3& point, double limit, const Measure& squared_distance,
                 const Bound& squared_bound) const {
    if (items_.empty()) return limit;
    std::array<std::pair<double, Index>, most_depth> stack;
    stack[0] = {0, 0};
    for (std::size_t depth = 1; depth > 0;) {
      const auto [gap, number] = stack[--depth];
      const Node& node = nodes_[number];
      if (gap >= limit) continue;
      if (node.is_leaf()) {
        for (Index i = node.begin; i < node.end; ++i)
          limit = std::min(limit, squared_distance(items_[i]));
        continue;
      }
      for (const Index child : {node.first_child, node.first_child + 1})
        stack[depth++] = {
            std::max(squared_gap(point, nodes_[child].bounds()), squared_bound(child)), child};
      if (stack[depth - 1].first > stack[depth - 2].first)
        std::swap(stack[depth - 1], stack[depth - 2]);
    }
    return limit;
  }

  /// Visits the items whose boxes may touch `query`.
  template <class Visit>
  void search_box(const Box& query, const Visit& visit) const {
    search([&](const Box& box) { return touch(box, query); }, visit);
  }

  /// Visits the items whose boxes may come within `margin` of `from + t * along`, 0 <= t <= 1.
  template <class Visit>
  void search_segment(const Vec3& from, const Vec3& along, double margin,
                      const Visit& visit) const {
    // A huge finite factor stands in for 1/0, which would give NaN on a box's face.
    const Eigen::Array3d inverse = along.array().inverse().min(1e300).max(-1e300);
    const Eigen::Array3d pad = margin + 1e-14 * (along.norm() + from.array().abs());
    const Box around((from + along.cwiseMin(0)).array() - pad,
                     (from + along.cwiseMax(0)).array() + pad);
    const double length = along.lpNorm<1>();
    search(
        [&](const Box& box) {
          // Boxes alone decide about nodes that are larger than the segment.
          if (!touch(box, around)) return false;
          if (box.sizes().sum() > 4 * length) return true;
          const Eigen::Array3d low = ((box.min() - from).array() - pad) * inverse;
          const Eigen::Array3d high = ((box.max() - from).array() + pad) * inverse;
          return std::max(low.min(high).maxCoeff(), 0.0) <= std::min(low.max(high).minCoeff(), 1.0);
        },
        visit);
  }

 private:
  /// No child has under an eighth of its parent's items.
  static constexpr std::size_t most_depth = 192;

  struct Centre {
    Eigen::Vector3f point;
    Index item;
  };

  void split(std::vector<Centre> centres, std::span<const Index> teams);
  void split(Index node, Index begin, Index end, Centre* centres, std::span<const Index> teams);
  static Index part_by_team(std::span<Centre> centres, std::span<const Index> teams);
  static Index part_by_place(std::span<Centre> centres);
  void refit_branches();

  std::unique_ptr<Node[]> nodes_;  // NOLINT(*-avoid-c-arrays): left untouched until filled
  Index node_count_ = 0;
  std::vector<Index> items_;
  std::vector<Index> place_of_;  // each item in `items_`, once `grow` needs it
};

}  // namespace hem
