#include "hem/core/io/gltf/mesh.h"

#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/io/gltf/accessor.h"
#include "hem/core/repair/restitch.h"
#include "hem/core/soup/color.h"
#include "hem/core/soup/strips.h"

namespace hem::gltf {
namespace {

enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

Mode mode_of(const Json& primitive) {
  const std::size_t mode = whole(primitive, "mode", 4);
  if (mode > 6) throw Error(fmt::format("{} is no mode of a primitive", mode));
  return static_cast<Mode>(mode);
}

Channel labels(std::string_view name, Domain domain) {
  return make_channel(name, domain, 1, Scalar::int32);
}

/// Gives all elements up to `end` that have no label yet this one.
void label_up_to(Index end, std::optional<std::size_t> label, Channel& channel) {
  channel.rows.resize(end, label ? channel.add_row(std::array{static_cast<double>(*label)}) : none);
}

/// A morph target mostly moves few vertices, so the rest share a row.
void share_zero_rows(Channel& channel) {
  const Channel all = channel;
  channel.values = std::vector<double>(channel.width);
  for (Index& row : channel.rows)
    row = std::ranges::equal(all.row(row), channel.row(0)) ? 0 : channel.add_row(all.row(row));
}

/// Reads primitives that have their vertices in common. It keeps only those that they use.
class BatchReader {
 public:
  BatchReader(const Document& document, const Json& first, Index joint_sets)
      : document_(document),
        first_(first),
        attributes_(member(first, "attributes")),
        positions_(document, attributes_["POSITION"], 3, 3),
        joint_sets_(joint_sets) {}

  void add(const Json& primitive, std::optional<std::size_t> number) {
    const bool is_indexed = primitive.contains("indices");
    std::vector<Index> indices = is_indexed
                                     ? Accessor(document_, primitive["indices"], 1, 1).indices()
                                     : tabulate<Index>(positions_.size(), std::identity{});
    const Mode mode = mode_of(primitive);
    if (mode == Mode::strip || mode == Mode::fan)
      indices = unfolded(std::move(indices), mode, is_indexed);
    if (any_index(count(indices), [&](Index i) { return indices[i] >= positions_.size(); }))
      throw Error(fmt::format("an index is out of range for its {} vertices", positions_.size()));
    if (mode >= Mode::triangles) indices.resize(indices.size() / 3 * 3);
    if (indices_.empty())
      indices_ = std::move(indices);
    else
      indices_.append_range(indices);

    std::optional<std::size_t> material;
    if (primitive.contains("material")) {
      entry(document_.json, "materials", primitive["material"]);
      material = whole(primitive["material"]);
    }
    number_ = number;
    label_up_to(count(indices_) / 3, material, materials_);
    label_up_to(count(indices_) / 3, number, primitives_);
  }

  Soup finish() && {
    used_ = rank_all(indices_);
    const std::vector<double> numbers = positions_.numbers(used_);
    soup_.positions =
        tabulate<Vec3>(count(used_), [&](std::size_t v) { return Vec3(&numbers[3 * v]); });
    soup_.precision = Scalar::float32;
    read_attributes();
    mode_of(first_) >= Mode::triangles ? add_faces() : add_lines_or_points();
    return std::move(soup_);
  }

 private:
  /// The triangles of a strip or fan, without those that only join its pieces.
  std::vector<Index> unfolded(std::vector<Index> indices, Mode mode, bool is_indexed) const {
    for (Index& index : indices)  // glTF forbids restarts, but exporters write them
      if (index >= positions_.size() && (index == 0xFF || index == 0xFFFF)) index = none;
    const std::vector<double> points = is_indexed ? std::vector<double>() : positions_.numbers();
    const auto same = [&](std::size_t a, std::size_t b) {
      return is_indexed ? a == b : Vec3(&points[3 * a]) == Vec3(&points[3 * b]);
    };
    std::vector<Index> corners;
    for (const Triangle& t :
         mode == Mode::strip ? strip_triangles(indices) : fan_triangles(indices))
      if (!same(t[0], t[1]) && !same(t[1], t[2]) && !same(t[2], t[0])) corners.append_range(t);
    return corners;
  }

  void add_faces() {
    soup_.faces = Faces::from_triangles(std::move(indices_));
    for (Channel* channel : {&materials_, &primitives_})
      if (channel->row_count() > 0) soup_.attributes.set(std::move(*channel));
  }

  void add_lines_or_points() {
    const Mode mode = mode_of(first_);
    if (mode == Mode::points) soup_.points = indices_;
    if (mode == Mode::line_loop && !indices_.empty()) indices_.push_back(indices_[0]);
    const std::size_t length = mode == Mode::lines ? 2 : std::max<std::size_t>(2, indices_.size());
    for (std::size_t i = 0; mode != Mode::points && i + length <= indices_.size(); i += length)
      soup_.lines.push_back(std::span(indices_).subspan(i, length));
    if (number_)
      label_up_to(count(used_), number_,
                  soup_.attributes.set(labels(primitive_channel, Domain::vertex)));
  }

  Channel read(const std::string& name, const Json& index, Index least_width,
               Index most_width) const {
    const Accessor accessor(document_, index, least_width, most_width);
    return make_channel(name, Domain::vertex, accessor.width(), accessor.numbers(used_),
                        accessor.type());
  }

  void read_attributes() {
    for (const auto& [semantic, index] : attributes_.items()) {
      const std::string name = channel_name(semantic);
      if (semantic == "POSITION" || name == channel::skin) continue;
      if (name == channel::normal) {
        soup_.attributes.set(read(name, index, 3, 3));
      } else if (name == channel::uv) {
        Channel& uvs = soup_.attributes.set(read(name, index, 2, 2));
        uvs.blend = Blend::linear;
        uvs.type = Scalar::float32;
        parallel_for(uvs.row_count(),
                     [&](std::size_t i) { uvs.values[2 * i + 1] = 1 - uvs.values[2 * i + 1]; });
      } else if (name == channel::color) {
        Channel& colors = soup_.attributes.set(read(name, index, 3, 4));
        parallel_for(count(colors.values), [&](Index i) {
          if (i % colors.width < 3) colors.values[i] = linear_to_srgb(colors.values[i]);
        });
      } else if (name == channel::tangent) {
        add_tangents(read(name, index, 4, 4));
      } else {
        soup_.attributes.set(read(name, index, 1, 4));
      }
    }
    if (attributes_.contains("JOINTS_0")) read_skin();
    std::size_t number = 0;
    for (const Json& target : member(first_, "targets")) {
      for (const auto& [semantic, index] : target.items()) {
        Channel& deltas = soup_.attributes.set(read(channel_name(semantic, number), index, 1, 4));
        deltas.blend = semantic == "POSITION" ? Blend::shift : Blend::linear;
        deltas.type = Scalar::float32;
        share_zero_rows(deltas);
      }
      ++number;
    }
  }

  /// Members are visited by name, so any normals are there already.
  void add_tangents(const Channel& given) {
    const Channel* normals = soup_.attributes.find(channel::normal);
    if (normals == nullptr) return;  // glTF says to ignore them
    std::vector<double> values(6 * used_.size());
    parallel_for(count(used_), [&](Index v) {
      const Vec3 along_u(given.row(v).data());
      Eigen::Map<Eigen::Matrix<double, 6, 1>>(&values[std::size_t{6} * v]) << along_u,
          given.row(v)[3] * Vec3(normals->row(v).data()).cross(along_u);
    });
    soup_.attributes.set(make_channel(channel::tangent, Domain::vertex, 6, std::move(values)));
  }

  void read_skin() {
    std::vector<double> joints;
    std::vector<double> weights;
    for (Index set = 0; attributes_.contains(fmt::format("JOINTS_{}", set)); ++set) {
      joints.append_range(read("", attributes_[fmt::format("JOINTS_{}", set)], 4, 4).values);
      weights.append_range(read("", attributes_.at(fmt::format("WEIGHTS_{}", set)), 4, 4).values);
    }
    if (!std::ranges::all_of(joints, [](double joint) { return joint >= 0 && joint <= 0xFFFF; }))
      throw Error("the number of a joint is out of range");
    const std::size_t set_size = 4 * used_.size();
    soup_.attributes.set(
        make_channel(channel::skin, Domain::vertex, 8 * joint_sets_,
                     collect<double>(count(used_), [&](std::size_t v, std::vector<double>& out) {
                       std::vector<Weight> terms;
                       for (std::size_t set = 4 * v; set < joints.size(); set += set_size)
                         for (std::size_t i = set; i < set + 4; ++i)
                           terms.push_back({static_cast<Index>(joints[i]), weights[i]});
                       out.append_range(skin_row(std::move(terms), 4 * joint_sets_));
                     })));
  }

  const Document& document_;
  const Json& first_;
  const Json& attributes_;
  Accessor positions_;
  Index joint_sets_;
  std::optional<std::size_t> number_;
  std::vector<Index> indices_;
  std::vector<Index> used_;
  Channel materials_ = labels(channel::material, Domain::face);
  Channel primitives_ = labels(primitive_channel, Domain::face);
  Soup soup_;
};

bool share_vertices(const Json& a, const Json& b) {
  return mode_of(a) >= Mode::triangles && mode_of(b) >= Mode::triangles &&
         member(a, "attributes") == member(b, "attributes") &&
         member(a, "targets") == member(b, "targets");
}

/// False only if no two vertices agree in their position and all their attributes. Tangents do not
/// count, since those that do not fit are made anew.
bool may_repeat_vertices(const Soup& soup) {
  const std::vector<Index> first = first_equal(soup.vertex_count(), [&](Index v) {
    std::uint64_t hash = 0;
    const auto add = [&](double number) {
      hash = hash_of(hash, std::bit_cast<std::uint64_t>(number + 0));
    };
    std::ranges::for_each(soup.positions[v], add);
    for (const Channel& channel : soup.attributes)
      if (channel.domain == Domain::vertex && channel.name != channel::tangent)
        std::ranges::for_each(channel.at(v), add);
    return std::array{hash};
  });
  return any_index(count(first), [&](Index v) { return first[v] != v; });
}

}  // namespace

void check_corner_total(const Json& asset) {
  std::size_t total = 0;
  for (const Json& mesh : member(asset, "meshes"))
    for (const Json& primitive : member(mesh, "primitives")) {
      const Json& positions = member(member(primitive, "attributes"), "POSITION");
      if (positions.is_null()) continue;
      const Json& listed = primitive.contains("indices") ? primitive["indices"] : positions;
      const std::size_t corners_each = mode_of(primitive) > Mode::triangles ? 3 : 1;
      total += corners_each * whole(member(entry(asset, "accessors", listed), "count"));
      if (total > most_elements)
        throw Error("they come to over a billion corners, which is too many");
    }
}

Soup read_mesh(const Document& document, const Json& mesh, const ReadOptions& options) {
  const Json& primitives = mesh.at("primitives");
  Index joint_sets = 0;
  for (const Json& primitive : primitives)
    while (member(primitive, "attributes").contains(fmt::format("JOINTS_{}", joint_sets)))
      ++joint_sets;

  Model batches;
  for (std::size_t begin = 0, end = 0; begin < primitives.size();
       begin = std::max(end, begin + 1)) {
    const Json& first = primitives.at(begin);
    if (!member(first, "attributes").contains("POSITION")) continue;  // nothing draws it
    BatchReader reader(document, first, joint_sets);
    for (end = begin;
         end == begin || (end < primitives.size() && share_vertices(first, primitives[end])); ++end)
      reader.add(primitives[end], primitives.size() > 1 ? std::optional(end) : std::nullopt);
    batches.add(std::move(reader).finish());
  }
  if (batches.parts.empty()) return {};
  merge_parts(batches);
  Soup& soup = batches.parts[0].soup;
  if (!options.may_stay_split || may_repeat_vertices(soup)) join_split_vertices(soup);
  return std::move(soup);
}

}  // namespace hem::gltf
