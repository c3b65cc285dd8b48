#pragma once

#include <span>
#include <vector>

#include "hem/render/buffers/pack.h"

namespace hem {

/// Some bytes of packed buffers, with what meshoptimizer's codecs need to know about them.
struct Stream {
  enum class Kind : std::uint8_t { other, vertices, triangles, indices };

  std::span<const char> bytes;
  Kind kind = Kind::other;
  std::size_t stride = 1;

  /// There is no codec for 8-bit indices.
  bool can_compress() const { return kind != Kind::other && stride > 1 && !bytes.empty(); }
};

Stream stream_of(const PackedBuffers::Array& array);
/// The indices of a range.
Stream stream_of(const PackedBuffers& buffers, const DrawRange& range);

/// As EXT_meshopt_compression has it. A triangle may start at another of its corners afterwards.
std::vector<char> compress(const Stream& stream);

}  // namespace hem
