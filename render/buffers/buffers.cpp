#include "hem/render/buffers/buffers.h"

#include "hem/core/base/parallel.h"
#include "hem/core/base/sets.h"
#include "hem/core/soup/strips.h"

namespace hem {

std::vector<Triangle> drawn_triangles(const RenderBuffers& buffers) {
  std::vector<Triangle> all;
  for (const DrawRange& range : buffers.ranges) {
    const auto indices =
        tabulate<Index>(range.size, [&](Index i) { return buffers.index(range.first + i); });
    if (range.primitive == Primitive::strips) all.append_range(strip_triangles(indices));
    if (range.primitive == Primitive::fans) all.append_range(fan_triangles(indices));
    for (std::size_t i = 0; range.primitive == Primitive::triangles && i < indices.size(); i += 3)
      all.push_back({indices[i], indices[i + 1], indices[i + 2]});
  }
  return all;
}

}  // namespace hem
