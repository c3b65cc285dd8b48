#pragma once

#include <cstring>
#include <optional>
#include "hem/render/buffers/buffers.h"

namespace hem {

/// How buffers are laid out in bytes.
struct Layout {
  /// One array for positions, normals, UVs, colours and tangents. Others keep one each.
  bool is_interleaved = false;
  /// 8, 16 or 32. By default 16 if that will do. The highest value is left free for restarts.
  std::optional<int> index_bits{};
  /// As KHR_mesh_quantization has it: 16 bits for positions, linear colours, and UVs from 0 to 1;
  /// 8 for normals, tangents and sRGB colours.
  bool is_quantized = false;
  bool keeps_positions = false;  ///< as floats, even so
};

/// Buffers as the bytes to upload, and the arguments that OpenGL needs to draw them.
struct PackedBuffers {
  struct Array {
    Index stride = 0;  ///< a multiple of 4
    std::vector<char> bytes{};
  };
  struct Attribute {
    std::string name;  ///< "position", or that of a channel
    Index location;    ///< 0 to 4 for position, normal, UV, colour and tangent; others follow
    Index width;
    Scalar type;
    bool is_normalized;
    Index array = 0, offset = 0;
  };

  Index vertex_count = 0;
  std::vector<Array> arrays;
  std::vector<Attribute> attributes;
  Vec3 origin = Vec3::Zero();  ///< a position is `origin + scale * stored`
  double scale = 1;

  std::vector<char> indices;  ///< empty if the ranges need none
  Scalar index_type = Scalar::uint32;
  std::optional<Index> restart;  ///< the index that starts a new strip or fan, if any does
  std::vector<DrawRange> ranges;
  bool is_clockwise = false;

  /// One of an attribute's numbers as it is stored.
  double stored(const Attribute& attribute, std::size_t vertex, std::size_t k) const {
    const Array& array = arrays[attribute.array];
    return with_type(attribute.type, [&]<class T>(T value) {
      std::memcpy(&value, &array.bytes[array.stride * vertex + attribute.offset + sizeof(T) * k],
                  sizeof(T));
      return static_cast<double>(value);
    });
  }

  /// Of the vertices and indices.
  std::size_t byte_count() const;
};

/// Throws Error if the indices are too narrow.
PackedBuffers pack(const RenderBuffers& buffers, const Layout& layout = {});

}  // namespace hem
