#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/geometry/vec.h"

namespace hem {

enum class Primitive : std::uint8_t { triangles, lines, points };

/// A stretch of the index buffer that is drawn in one call.
struct DrawRange {
  Primitive primitive = Primitive::triangles;
  Index material = none;  ///< an index into Model::materials
  Index first = 0;
  Index size = 0;
};

/// What a GPU draws: one array for each attribute, and indices into them.
struct RenderBuffers {
  Vec3 origin = Vec3::Zero();    ///< positions are measured from here
  std::vector<float> positions;  ///< x y z
  std::vector<float> normals;    ///< x y z, of unit length
  std::vector<float> uvs;        ///< u v, with v = 0 at an image's top row; may be empty
  std::vector<float> colors;     ///< linear r g b a; may be empty

  /// 16 bits wide where that leaves the restart value, 65535, unused.
  std::variant<std::vector<std::uint16_t>, std::vector<std::uint32_t>> indices;
  std::vector<DrawRange> ranges;

  Index vertex_count() const { return count(positions) / 3; }

  Index index_count() const {
    return std::visit([](const auto& values) { return count(values); }, indices);
  }

  Index index(Index at) const {
    return std::visit([at](const auto& values) -> Index { return values[at]; }, indices);
  }

  /// The bytes in one index.
  std::size_t index_size() const { return indices.index() == 0 ? 2 : 4; }

  const void* index_data() const {
    return std::visit([](const auto& values) -> const void* { return values.data(); }, indices);
  }
};

}  // namespace hem
