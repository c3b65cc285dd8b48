#include "hem/core/geometry/bvh.h"

#include <algorithm>
#include <atomic>

#include "hem/core/base/lists.h"

namespace hem {
namespace {

/// So many items are enough to choose a cut.
constexpr Index sample_size = 24;

bool is_lopsided(Index first, Index all) { return std::min(first, all - first) <= all / 8; }

}  // namespace

void Bvh::split(std::vector<Centre> centres, std::span<const Index> teams) {
  nodes_ = std::make_unique_for_overwrite<Node[]>(centres.size());  // NOLINT(*-avoid-c-arrays)
  expect_to_fill(nodes_.get(), centres.size() / 3 * sizeof(Node));
  node_count_ = 1;
  split(0, 0, count(centres), centres.data(), teams);
  items_ = tabulate<Index>(count(centres), [&](Index i) { return centres[i].item; });
}

void Bvh::split(Index node, Index begin, Index end, Centre* const centres,
                std::span<const Index> teams) {
  Node& made = nodes_[node];
  made.begin = begin;
  made.end = end;
  if (made.is_leaf()) return;

  const std::span own(centres + begin, centres + end);
  Index first = teams.empty() ? 0 : part_by_team(own, teams);
  if (is_lopsided(first, made.size())) first = part_by_place(own);
  const Index middle = begin + first;

  made.first_child = std::atomic_ref(node_count_).fetch_add(2, std::memory_order_relaxed);
  made.for_each_child([&](Index child) {
    const bool is_first = child == made.first_child;
    split(child, is_first ? begin : middle, is_first ? middle : end, centres, teams);
  });
}

/// Puts the largest team first, if it has a fair share, and returns its size.
Index Bvh::part_by_team(std::span<Centre> centres, std::span<const Index> teams) {
  const Index size = count(centres);
  if (size < 2 * sample_size) return 0;
  std::array<Index, sample_size> sample;
  for (Index i = 0; i < sample_size; ++i)  // unevenly, since files repeat patterns
    sample[i] = teams[centres[size / sample_size * i + i * i % 7 % (size / sample_size)].item];
  std::ranges::sort(sample);
  std::pair<Index, Index> largest(0, none);
  for_each_run(sample, std::identity{}, [&](std::span<const Index> run) {
    if (run[0] != none) largest = std::max(largest, {count(run), run[0]});
  });
  if (is_lopsided(largest.first, sample_size)) return 0;
  return size - count(std::ranges::partition(
                    centres, [&](const Centre& c) { return teams[c.item] == largest.second; }));
}

/// Cuts across the longest axis, at the mean. Returns how many come first.
Index Bvh::part_by_place(std::span<Centre> centres) {
  const Index size = count(centres);
  Eigen::AlignedBox3f spread;
  Eigen::Vector3f total = Eigen::Vector3f::Zero();
  float samples = 0;
  for (Index i = 0, step = 1 + size / sample_size; i < size; i += step, ++samples) {
    spread.extend(centres[i].point);
    total += centres[i].point;
  }
  int axis = 0;
  spread.sizes().maxCoeff(&axis);
  const float cut = total[axis] / samples;

  Index first = 0;
  for (Centre& slot : centres) {  // without a branch, which would often be mispredicted
    const Centre centre = slot;
    slot = centres[first];
    centres[first] = centre;
    first += centre.point[axis] < cut ? 1 : 0;
  }
  if (!is_lopsided(first, size)) return first;
  std::ranges::nth_element(centres, centres.begin() + size / 2, {},
                           [axis](const Centre& c) { return c.point[axis]; });
  return size / 2;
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
