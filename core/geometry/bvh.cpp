#include "hem/core/geometry/bvh.h"

#include <algorithm>
#include <atomic>

namespace hem {

void Bvh::split(std::vector<Centre> centres) {
  nodes_ = std::make_unique_for_overwrite<Node[]>(centres.size());  // NOLINT(*-avoid-c-arrays)
  expect_to_fill(nodes_.get(), centres.size() / 3 * sizeof(Node));
  node_count_ = 1;
  split(0, 0, count(centres), centres.data());
  items_ = tabulate<Index>(count(centres), [&](Index i) { return centres[i].item; });
}

void Bvh::split(Index node, Index begin, Index end, Centre* const centres) {
  Node& made = nodes_[node];
  made.begin = begin;
  made.end = end;
  if (made.is_leaf()) return;

  // A sample is enough to choose the cut: across the longest axis, at the mean.
  Eigen::AlignedBox3f spread;
  Eigen::Vector3f total = Eigen::Vector3f::Zero();
  float samples = 0;
  for (Index i = begin, step = 1 + made.size() / 24; i < end; i += step, ++samples) {
    spread.extend(centres[i].point);
    total += centres[i].point;
  }
  int axis = 0;
  spread.sizes().maxCoeff(&axis);
  const float cut = total[axis] / samples;

  Index middle = begin;
  for (Index i = begin; i < end; ++i) {  // without a branch, which would often be mispredicted
    const Centre centre = centres[i];
    centres[i] = centres[middle];
    centres[middle] = centre;
    middle += centre.point[axis] < cut ? 1 : 0;
  }
  if (std::min(middle - begin, end - middle) <= made.size() / 8) {
    middle = begin + made.size() / 2;
    std::nth_element(
        centres + begin, centres + middle, centres + end,
        [axis](const Centre& a, const Centre& b) { return a.point[axis] < b.point[axis]; });
  }

  made.first_child = std::atomic_ref(node_count_).fetch_add(2, std::memory_order_relaxed);
  const auto split_child = [&](Index which) {
    split(made.first_child + which, which == 0 ? begin : middle, which == 0 ? middle : end,
          centres);
  };
  if (made.size() > block_size) return run_tasks(2, split_child);
  split_child(0);
  split_child(1);
}

void Bvh::grow(Index item, const Box& box) {
  if (place_of_.empty()) {
    place_of_ = large_vector<Index>(items_.size());
    parallel_for(count(items_), [&](Index place) { place_of_[items_[place]] = place; });
  }
  for (Node* node = nodes_.get();;) {
    node->low = node->low.cwiseMin(box.min());
    node->high = node->high.cwiseMax(box.max());
    if (node->is_leaf()) return;
    node = &nodes_[node->first_child];
    if (place_of_[item] >= node->end) ++node;
  }
}

void Bvh::refit_branches() {
  for (Index n = node_count_; n-- > 0;) {
    Node& node = nodes_[n];
    if (node.is_leaf()) continue;
    node.low = nodes_[node.first_child].low.cwiseMin(nodes_[node.first_child + 1].low);
    node.high = nodes_[node.first_child].high.cwiseMax(nodes_[node.first_child + 1].high);
  }
}

}  // namespace hem
