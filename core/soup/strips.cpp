#include "hem/core/soup/strips.h"

#include "hem/core/base/lists.h"

namespace hem {
namespace {

std::vector<Triangle> unfold(std::span<const Index> indices, const auto& triangle_at) {
  std::vector<Triangle> triangles;
  for_each_run(
      indices, [](Index i) { return i == none; },
      [&](std::span<const Index> run) {
        for (std::size_t i = 0; i + 2 < run.size() && run[0] != none; ++i)
          triangles.push_back(triangle_at(run, i));
      });
  return triangles;
}

}  // namespace

std::vector<Triangle> strip_triangles(std::span<const Index> strips) {
  return unfold(strips, [](std::span<const Index> s, std::size_t i) {
    return Triangle{s[i], s[i + 1 + i % 2], s[i + 2 - i % 2]};
  });
}

std::vector<Triangle> fan_triangles(std::span<const Index> fans) {
  return unfold(fans, [](std::span<const Index> f, std::size_t i) {
    return Triangle{f[i + 1], f[i + 2], f[0]};
  });
}

}  // namespace hem
