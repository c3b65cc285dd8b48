#include "hem/core/geometry/bvh.h"

#include <algorithm>

#include "hem/core/base/parallel.h"

namespace hem {

struct Bvh::Centre {
  Vec3 point;
  Index item;
};

Bvh::Bvh(std::span<const Box> boxes) : items_(large_vector<Index>(boxes.size())) {
  Node last{0, 0, count(boxes)};
  while (!last.is_leaf()) last = last.child(1);
  bounds_ = large_vector<Box>(last.number + 1);
  auto centres =
      tabulate<Centre>(count(boxes), [&](Index i) { return Centre{boxes[i].center(), i}; });
  build({0, 0, count(boxes)}, centres, boxes);
}

void Bvh::build(Node node, std::span<Centre> centres, std::span<const Box> boxes) {
  Box& bounds = bounds_[node.number];
  if (node.is_leaf()) {
    for (Index i = node.begin; i < node.end; ++i) bounds.extend(boxes[items_[i] = centres[i].item]);
    return;
  }
  Box spread;  // a sample is enough to choose the axis
  const Index step = 1 + (node.end - node.begin) / 64;
  for (Index i = node.begin; i < node.end; i += step) spread.extend(centres[i].point);
  int axis = 0;
  spread.sizes().maxCoeff(&axis);
  std::nth_element(
      centres.begin() + node.begin, centres.begin() + node.child(0).end, centres.begin() + node.end,
      [axis](const Centre& a, const Centre& b) { return a.point[axis] < b.point[axis]; });
  const auto build_child = [&](Index which) { build(node.child(which), centres, boxes); };
  if (node.end - node.begin > block_size) {
    run_tasks(2, build_child);
  } else {
    build_child(0);
    build_child(1);
  }
  bounds = bounds_[node.child(0).number].merged(bounds_[node.child(1).number]);
}

}  // namespace hem
