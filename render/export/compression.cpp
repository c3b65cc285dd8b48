#include "hem/render/export/compression.h"

#include <meshoptimizer.h>

#include <mutex>

namespace hem {

Stream stream_of(const PackedBuffers::Array& array) {
  return {array.bytes, Stream::Kind::vertices, array.stride};
}

Stream stream_of(const PackedBuffers& buffers, const DrawRange& range) {
  const std::size_t width = size_of(buffers.index_type);
  return {std::span(buffers.indices).subspan(width * range.first, width * range.size),
          range.primitive == Primitive::triangles ? Stream::Kind::triangles : Stream::Kind::indices,
          width};
}

std::vector<char> compress(const Stream& stream) {
  static std::once_flag versions;
  std::call_once(versions, [] {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
  });

  const std::size_t size = stream.bytes.size() / stream.stride;
  const bool has_vertices = stream.kind == Stream::Kind::vertices;
  const bool has_triangles = stream.kind == Stream::Kind::triangles;
  std::vector<char> packed(has_vertices    ? meshopt_encodeVertexBufferBound(size, stream.stride)
                           : has_triangles ? meshopt_encodeIndexBufferBound(size, none)
                                           : meshopt_encodeIndexSequenceBound(size, none));
  auto* const out = reinterpret_cast<unsigned char*>(packed.data());
  const auto encode_indices = [&]<class T>(const T* indices) {
    return has_triangles ? meshopt_encodeIndexBuffer(out, packed.size(), indices, size)
                         : meshopt_encodeIndexSequence(out, packed.size(), indices, size);
  };
  packed.resize(has_vertices ? meshopt_encodeVertexBuffer(out, packed.size(), stream.bytes.data(),
                                                          size, stream.stride)
                : stream.stride == 2
                    ? encode_indices(reinterpret_cast<const std::uint16_t*>(stream.bytes.data()))
                    : encode_indices(reinterpret_cast<const std::uint32_t*>(stream.bytes.data())));
  return packed;
}

}  // namespace hem
