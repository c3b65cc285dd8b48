#include "hem/render/buffers/cache_order.h"

#include <meshoptimizer.h>

#include "hem/core/base/partition.h"
#include "hem/core/geometry/polygon.h"

namespace hem {
namespace {

constexpr std::size_t largest_region = 200'000;  // triangles

void optimize_region(std::span<Index> indices) {
  // meshoptimizer's time and memory follow the highest index, so vertices are numbered afresh.
  Partition local(first_equal(count(indices), [&](Index i) { return std::array{indices[i]}; }));
  for (Index& leader : local.leaders) leader = indices[leader];
  meshopt_optimizeVertexCache(indices.data(), local.class_of.data(), indices.size(), local.size());
  for (Index& index : indices) index = local.leaders[index];
}

}  // namespace

void optimize_cache_order(std::span<Index> indices, std::span<const float> positions) {
  const std::span triangles(reinterpret_cast<Triangle*>(indices.data()), indices.size() / 3);
  if (triangles.size() <= largest_region) return optimize_region(indices);

  const auto point = [&](const Triangle& t) { return &positions[std::size_t{3} * t[0]]; };
  std::vector<Eigen::Vector3f> sample;
  Eigen::AlignedBox3f box;
  for (std::size_t i = 0; i < triangles.size(); i += 211)
    box.extend(sample.emplace_back(point(triangles[i])));
  int axis = 0;
  box.sizes().maxCoeff(&axis);
  const auto median = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, median, {},
                           [axis](const Eigen::Vector3f& p) { return p[axis]; });
  const std::vector<std::uint8_t> is_low = tabulate<std::uint8_t>(
      count(triangles), [&](Index i) { return point(triangles[i])[axis] < (*median)[axis]; });
  std::size_t middle = 0;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    std::swap(triangles[i], triangles[middle]);
    middle += is_low[i];
  }
  if (middle < triangles.size() / 8) middle = triangles.size() / 2;  // many start at one point
  run_tasks(2, [&](Index half) {
    optimize_cache_order(half == 0 ? indices.first(3 * middle) : indices.subspan(3 * middle),
                         positions);
  });
}

}  // namespace hem
