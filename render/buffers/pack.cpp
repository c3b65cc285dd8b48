#include "hem/render/buffers/pack.h"

#include <fmt/format.h>

#include <cstring>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"

namespace hem {
namespace {

constexpr Index usual_locations = 5;

Box box_around(std::span<const float> positions) {
  return fold(
             count(positions) / 3, Eigen::AlignedBox3f(),
             [&](std::size_t i, auto& box) { box.extend(Eigen::Vector3f(&positions[3 * i])); },
             [](auto& box, const auto& part) { box.extend(part); })
      .cast<double>();
}

/// Moves positions on to a grid of 16-bit numbers. Its cells are cubes, so that normals stay true.
std::vector<float> on_grid(std::span<const float> positions, PackedBuffers& packed) {
  const Box box = box_around(positions);
  packed.origin += box.min();
  if (const double size = box.sizes().maxCoeff(); size > 0) packed.scale = size / 0xFFFF;
  return tabulate<float>(count(positions), [&](Index i) {
    return static_cast<float>(std::round((positions[i] - box.min()[i % 3]) / packed.scale));
  });
}

void store(std::span<const float> values, const PackedBuffers::Attribute& attribute,
           PackedBuffers::Array& array) {
  with_type(attribute.type, [&]<class T>(T) {
    const auto full =
        static_cast<float>(attribute.is_normalized ? std::numeric_limits<T>::max() : 1);
    const std::size_t width = attribute.width;
    parallel_for(count(values) / attribute.width,
                 [&, first = &array.bytes[attribute.offset]](std::size_t vertex) {
                   for (std::size_t k = 0; k < width; ++k) {
                     const float value = values[width * vertex + k];
                     const auto stored =
                         static_cast<T>(std::is_integral_v<T> ? std::round(full * value) : value);
                     std::memcpy(first + array.stride * vertex + sizeof(T) * k, &stored, sizeof(T));
                   }
                 });
  });
}

void pack_vertices(const RenderBuffers& buffers, const Layout& layout, PackedBuffers& packed) {
  const bool has_grid = layout.is_quantized && !layout.keeps_positions;
  const std::vector<float> grid =
      has_grid ? on_grid(buffers.positions, packed) : std::vector<float>();
  std::vector<std::span<const float>> sources;
  Index location = 0;
  const auto add = [&](std::string_view name, std::span<const float> values, Index width,
                       Scalar type, bool is_normalized) {
    if (++location; values.empty()) return;
    if (packed.arrays.empty() || !layout.is_interleaved || location > usual_locations)
      packed.arrays.emplace_back();
    Index& stride = packed.arrays.back().stride;
    packed.attributes.push_back({std::string(name), location - 1, width, type, is_normalized,
                                 count(packed.arrays) - 1, stride});
    stride += (width * size_of(type) + 3) / 4 * 4;
    sources.push_back(values);
  };
  const auto add_usual = [&](std::string_view name, std::span<const float> values, Index width,
                             Scalar narrow) {
    add(name, values, width, layout.is_quantized ? narrow : Scalar::float32,
        layout.is_quantized && is_integer(narrow));
  };
  add("position", has_grid ? grid : buffers.positions, 3,
      has_grid ? Scalar::uint16 : Scalar::float32, false);
  add_usual(channel::normal, buffers.normals, 3, Scalar::int8);
  const bool repeats = layout.is_quantized &&
                       std::ranges::any_of(buffers.uvs, [](float x) { return x < 0 || x > 1; });
  add_usual(channel::uv, buffers.uvs, 2, repeats ? Scalar::float32 : Scalar::uint16);
  add_usual(channel::color, buffers.colors, 4, buffers.is_srgb ? Scalar::uint8 : Scalar::uint16);
  add_usual(channel::tangent, buffers.tangents, 4, Scalar::int8);
  for (const VertexStream& other : buffers.others)
    add(other.name, other.values, other.width, other.type, false);

  run_tasks(count(packed.arrays), [&](Index i) {
    packed.arrays[i].bytes =
        large_vector<char>(std::size_t{packed.arrays[i].stride} * packed.vertex_count);
  });
  for (std::size_t i = 0; i < sources.size(); ++i)
    store(sources[i], packed.attributes[i], packed.arrays[packed.attributes[i].array]);
}

void pack_indices(const RenderBuffers& buffers, const Layout& layout, PackedBuffers& packed) {
  const int bits = layout.index_bits.value_or(packed.vertex_count <= 0xFFFF ? 16 : 32);
  if (bits != 8 && bits != 16 && bits != 32) throw Error("an index has 8, 16 or 32 bits");
  const Index highest = none >> (32 - bits);
  if (packed.vertex_count > highest)
    throw Error(fmt::format("{}-bit indices reach {} vertices, and a part has {}", bits, highest,
                            packed.vertex_count));
  packed.index_type = bits == 8 ? Scalar::uint8 : bits == 16 ? Scalar::uint16 : Scalar::uint32;
  packed.indices = large_vector<char>(buffers.indices.size() * size_of(packed.index_type));
  const bool restarts = with_type(packed.index_type, [&]<class T>(T) {
    return any_index(buffers.index_count(), [from = buffers.indices.data(),
                                             to = packed.indices.data()](Index i) {
      const auto narrow = static_cast<T>(from[i]);  // `none` becomes the highest value
      std::memcpy(to + sizeof(T) * i, &narrow, sizeof(T));
      return from[i] == none;
    });
  });
  if (restarts) packed.restart = highest;
}

}  // namespace

std::size_t PackedBuffers::byte_count() const {
  std::size_t total = indices.size();
  for (const Array& array : arrays) total += array.bytes.size();
  return total;
}

PackedBuffers pack(const RenderBuffers& buffers, const Layout& layout) {
  PackedBuffers packed;
  packed.vertex_count = buffers.vertex_count();
  packed.origin = buffers.origin;
  packed.ranges = buffers.ranges;
  packed.is_clockwise = buffers.is_clockwise;
  if (packed.vertex_count > 0) pack_vertices(buffers, layout, packed);
  if (!buffers.indices.empty()) pack_indices(buffers, layout, packed);
  return packed;
}

}  // namespace hem
