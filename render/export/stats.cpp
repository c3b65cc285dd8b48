#include "hem/render/export/stats.h"

#include <meshoptimizer.h>

#include "hem/core/base/sets.h"
#include "hem/render/export/compression.h"
#include "hem/render/export/parts.h"

namespace hem {
namespace {

struct Form {
  const char* name;
  Topology topology = Topology::triangles;
  Order order = Order::cache;
  bool is_indexed = true, is_quantized = false, is_compressed = false;
};

constexpr std::array<Form, 11> forms{{
    {"triangles"},
    {.name = "  in the given order", .order = Order::given},
    {.name = "  against overdraw", .order = Order::overdraw},
    {.name = "  quantised", .is_quantized = true},
    {.name = "  quantised and compressed", .is_quantized = true, .is_compressed = true},
    {.name = "  unindexed", .order = Order::given, .is_indexed = false},
    {"strips", Topology::strips},
    {"joined strips", Topology::joined_strips},
    {"fans", Topology::fans},
    {"lines", Topology::lines},
    {"points", Topology::points},
}};

std::size_t compressed_size(const PackedBuffers& packed) {
  std::size_t size = 0;
  const auto add = [&](const Stream& stream) {
    size += stream.can_compress() ? compress(stream).size() : stream.bytes.size();
  };
  for (const PackedBuffers::Array& array : packed.arrays) add(stream_of(array));
  for (const DrawRange& range : packed.ranges) add(stream_of(packed, range));
  return size;
}

void count_in(const RenderBuffers& buffers, const Form& form, FormStats& stats) {
  const PackedBuffers packed = pack(buffers, {.is_quantized = form.is_quantized});
  stats.vertices += buffers.vertex_count();
  stats.indices += buffers.index_count();
  stats.bytes += form.is_compressed ? compressed_size(packed) : packed.byte_count();
  std::vector<Index> indices;
  for (const Triangle& triangle : drawn_triangles(buffers))
    if (is_simple_ring(triangle)) indices.append_range(triangle);
  stats.triangles += indices.size() / 3;
  stats.cache_misses +=
      meshopt_analyzeVertexCache(indices.data(), indices.size(), buffers.vertex_count(), 16, 0, 0)
          .vertices_transformed;
}

}  // namespace

ExportStats compare_forms(const Model& model, const ExportOptions& options) {
  ExportStats stats;
  for (const Form& form : forms) {
    FormStats& total = stats.forms.emplace_back(FormStats{form.name});
    for (const Part& part : model.parts) {
      FlattenOptions own = options.flatten;
      own.topology = form.topology;
      own.order = form.order;
      own.is_indexed = form.is_indexed;
      own.attributes = attributes_for(model, part.soup, own);
      const RenderBuffers buffers = flatten(part.soup, own);
      count_in(buffers, form, total);
      if (&form != forms.data()) continue;
      stats.mesh_vertices += std::ranges::count(used_vertices(part.soup), 1);
      for (const auto& [name, added] : buffers.splits) stats.splits[name] += added;
    }
  }
  return stats;
}

}  // namespace hem
