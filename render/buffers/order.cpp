#include "hem/render/buffers/order.h"

#include <meshoptimizer.h>

#include <deque>

#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/geometry/vec.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

constexpr std::size_t largest_region = 200'000;  // triangles

/// meshoptimizer's time and memory follow the highest index, so a range's vertices are numbered
/// afresh. The leaders are their old numbers.
Partition numbered_afresh(std::span<const Index> indices) {
  Partition local(first_equal(count(indices), [&](Index i) { return std::array{indices[i]}; }));
  for (Index& leader : local.leaders) leader = indices[leader];
  return local;
}

void restore_numbers(const Partition& local, std::span<Index> indices) {
  for (Index& index : indices)
    if (index != none) index = local.leaders[index];
}

void optimize_region(std::span<Index> indices, bool for_strips) {
  Partition local = numbered_afresh(indices);
  // Its time also follows the square of a vertex's triangles, so a hub takes a new number now and
  // then.
  constexpr Index most_triangles = 32;
  struct Hub {
    Index uses = 0, alias = 0;
  };
  std::vector<Hub> aliases(local.size());
  for (Index& vertex : local.class_of) {
    auto& [uses, alias] = aliases[vertex];
    if (++uses <= most_triangles) continue;
    if (uses % most_triangles == 1) {
      alias = local.size();
      local.leaders.push_back(local.leaders[vertex]);
    }
    vertex = alias;
  }
  if (for_strips)
    meshopt_optimizeVertexCacheStrip(indices.data(), local.class_of.data(), indices.size(),
                                     local.size());
  else
    meshopt_optimizeVertexCache(indices.data(), local.class_of.data(), indices.size(),
                                local.size());
  restore_numbers(local, indices);
}

}  // namespace

void optimize_cache_order(std::span<Index> indices, std::span<const float> positions,
                          bool for_strips) {
  const std::span triangles(reinterpret_cast<Triangle*>(indices.data()), indices.size() / 3);
  if (triangles.size() <= largest_region) return optimize_region(indices, for_strips);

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
                         positions, for_strips);
  });
}

void optimize_overdraw(std::span<Index> indices, std::span<const float> positions) {
  const Partition local = numbered_afresh(indices);
  const auto points = tabulate<float>(3 * local.size(), [&](Index i) {
    return positions[std::size_t{3} * local.leaders[i / 3] + i % 3];
  });
  meshopt_optimizeOverdraw(indices.data(), local.class_of.data(), indices.size(), points.data(),
                           local.size(), 3 * sizeof(float), 1.05F);
  restore_numbers(local, indices);
}

std::vector<Index> optimize_fetch_order(std::vector<Index>& indices, Index vertex_count) {
  const std::size_t size = indices.size();
  while (indices.size() % 3 != 0) indices.push_back(indices.back());  // it takes no other count
  std::vector<Index> numbers = large_vector<Index>(vertex_count);
  std::vector<Index> order = large_vector<Index>(meshopt_optimizeVertexFetchRemap(
      numbers.data(), indices.data(), indices.size(), vertex_count));
  parallel_for(vertex_count, [&](Index v) {
    if (numbers[v] != none) order[numbers[v]] = v;
  });
  indices.resize(size);
  parallel_for(count(indices), [&](Index i) { indices[i] = numbers[indices[i]]; });
  return order;
}

std::vector<Index> to_strips(std::span<const Index> indices, bool restarts) {
  const Partition local = numbered_afresh(indices);
  std::vector<Index> strips(meshopt_stripifyBound(indices.size()));
  strips.resize(meshopt_stripify(strips.data(), local.class_of.data(), indices.size(), local.size(),
                                 restarts ? none : 0));
  restore_numbers(local, strips);
  return strips;
}

std::vector<Index> to_fans(std::span<const Index> indices) {
  const Partition local = numbered_afresh(indices);
  const Faces faces = Faces::from_triangles(local.class_of);
  const Adjacency adjacency(faces, faces.vertices(), local.size());
  std::vector<bool> is_taken(faces.size());
  // The corners of the free triangles in a row around a corner's vertex.
  const auto fan_at = [&](Index start) {
    std::deque<Index> fan{start};
    const auto goes_on = [&](Index side, Index corner) {
      return adjacency.is_pair(side) && !is_taken[corner / 3] &&
             faces.vertex(corner) == faces.vertex(start) && is_simple_ring(faces[corner / 3]) &&
             corner != fan.front() && corner != fan.back();
    };
    for (Index side = faces.previous(start); goes_on(side, adjacency.radial[side]);
         side = faces.previous(fan.back()))
      fan.push_back(adjacency.radial[side]);
    for (Index side = start; goes_on(side, faces.next(adjacency.radial[side])); side = fan.front())
      fan.push_front(faces.next(adjacency.radial[side]));
    return fan;
  };

  std::vector<Index> fans;
  for (Index face = 0; face < faces.size(); ++face) {
    if (is_taken[face]) continue;
    const std::deque<Index> fan =
        !is_simple_ring(faces[face])
            ? std::deque{3 * face}
            : std::ranges::max({fan_at(3 * face), fan_at(3 * face + 1), fan_at(3 * face + 2)}, {},
                               &std::deque<Index>::size);
    if (!fans.empty()) fans.push_back(none);
    fans.append_range(std::array{indices[fan[0]], indices[faces.next(fan[0])]});
    for (const Index corner : fan) {
      fans.push_back(indices[faces.previous(corner)]);
      is_taken[corner / 3] = true;
    }
  }
  return fans;
}

}  // namespace hem
