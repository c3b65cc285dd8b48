#include <fmt/core.h>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/ply_tables.h"

namespace hem {
namespace {

using ply::Column;
using ply::Table;

/// Properties that together make one channel. The fourth is optional.
struct Spelling {
  std::string_view channel;
  std::array<std::string_view, 4> properties;
};

constexpr std::array<Spelling, 9> spellings{{
    {channel::normal, {"nx", "ny", "nz"}},
    {channel::normal, {"normal_x", "normal_y", "normal_z"}},
    {channel::color, {"red", "green", "blue", "alpha"}},
    {channel::color, {"r", "g", "b", "a"}},
    {channel::color, {"diffuse_red", "diffuse_green", "diffuse_blue", "diffuse_alpha"}},
    {channel::uv, {"s", "t"}},
    {channel::uv, {"u", "v"}},
    {channel::uv, {"texture_u", "texture_v"}},
    {channel::uv, {"texture_s", "texture_t"}},
}};

/// Takes the named scalar columns out of a table, if it has at least the first `needed` of them.
std::vector<Column> take(Table& table, std::span<const std::string_view> names,
                         std::size_t needed) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(
        table.columns, [&](const Column& c) { return !c.is_list && same_word(c.name, name); });
  };
  std::vector<Column> taken;
  if (std::ranges::contains(names.first(needed), table.columns.end(), find)) return taken;
  for (const std::string_view name : names)
    if (const auto found = find(name); found != table.columns.end()) {
      taken.push_back(std::move(*found));
      table.columns.erase(found);
    }
  return taken;
}

Column take_vertex_lists(Table& table) {
  const auto found = std::ranges::find_if(
      table.columns, [](const Column& c) { return c.is_list && c.holds_vertices(); });
  if (found == table.columns.end())
    throw Error(
        fmt::format("header: the element '{}' has no vertex_indices", printable(table.name)));
  Column taken = std::move(*found);
  table.columns.erase(found);
  return taken;
}

Channel interleave(std::string_view name, Domain domain, std::span<const Column> columns) {
  const auto width = count(columns);
  std::vector<double> values = tabulate<double>(width * count(columns[0].values), [&](Index i) {
    const Column& column = columns[i % width];
    return column.values[i / width] /
           (name == channel::color ? ply::full_intensity(column.type) : 1);
  });
  Channel made = make_channel(name, domain, width, std::move(values), columns[0].type);
  if (name == channel::color && !is_integer(made.type)) scale_byte_colors(made);
  return made;
}

class PlyReader {
 public:
  Model run(ply::File file, Resources& resources) && {
    model_.is_text = file.is_text;
    Table* faces = nullptr;
    std::vector<Index> strip_triangles;
    for (Table& table : file.tables) {
      if (table.rows == 0) continue;
      if (same_word(table.name, "vertex") && soup_.positions.empty()) {
        read_vertices(table);
      } else if (same_word(table.name, "face") && faces == nullptr) {
        faces = &table;
      } else if (same_word(table.name, "tristrips")) {
        unroll_strips(take_vertex_lists(table), strip_triangles);
        drop_columns(table);
      } else if (!same_word(table.name, "edge") || !read_edges(table)) {
        model_.note_dropped(fmt::format("the element '{}'", printable(table.name)));
      }
    }
    if (faces != nullptr) read_faces(*faces);
    for (std::size_t at = 0; at < strip_triangles.size(); at += 3)
      soup_.faces.push_back(std::span(strip_triangles).subspan(at, 3));
    for (Channel& channel : soup_.attributes)
      channel.rows.resize(soup_.element_count(channel.domain), none);
    read_textures(file.texture_files, resources);
    model_.add(std::move(soup_));
    return std::move(model_);
  }

 private:
  void read_vertices(Table& table) {
    const std::vector<Column> xyz = take(table, std::array<std::string_view, 3>{"x", "y", "z"}, 3);
    if (xyz.empty()) throw Error("header: vertices need the properties x, y and z");
    soup_.precision = xyz[0].type == Scalar::float32 ? Scalar::float32 : Scalar::float64;
    soup_.positions = tabulate<Vec3>(table.rows, [&](Index i) {
      return Vec3(xyz[0].values[i], xyz[1].values[i], xyz[2].values[i]);
    });
    read_scalars(table, Domain::vertex);
    drop_columns(table);
  }

  void read_faces(Table& table) {
    Column indices = take_vertex_lists(table);
    soup_.faces =
        Faces(Lists{std::move(indices.starts), tabulate<Index>(count(indices.values), [&](Index i) {
                      return static_cast<Index>(indices.values[i]);
                    })});
    read_scalars(table, Domain::face);
    std::erase_if(table.columns, [&](Column& column) { return read_corner_list(column); });
    drop_columns(table);
  }

  void read_scalars(Table& table, Domain domain) {
    for (const auto& [name, properties] : spellings) {
      if (soup_.attributes.find(name, domain) != nullptr) continue;
      const std::vector<Column> columns = take(table, properties, name == channel::uv ? 2 : 3);
      if (!columns.empty()) soup_.attributes.set(interleave(name, domain, columns));
    }
    std::erase_if(table.columns, [&](Column& column) {
      const std::string name = carried_name(column.name);
      if (column.is_list || soup_.attributes.find(name, domain) != nullptr) return false;
      soup_.attributes.set(make_channel(name, domain, 1, std::move(column.values), column.type));
      return true;
    });
  }

  /// Takes a list that has the same number of values for each corner, or none for a face.
  bool read_corner_list(Column& column) {
    const Faces& faces = soup_.faces;
    if (!column.is_list) return false;
    Channel corners = make_channel(same_word(column.name, "texcoord") ? channel::uv : column.name,
                                   Domain::corner, 1, column.type);
    corners.rows.resize(faces.corner_count(), none);
    for (Index face = 0; face < faces.size(); ++face) {
      const Index start = column.starts[face];
      const Index length = column.starts[face + 1] - start;
      if (length == 0) continue;
      if (start == 0) corners.width = length / std::max<Index>(faces.degree(face), 1);
      if (length != corners.width * faces.degree(face)) return false;
      for (Index k = 0; k < faces.degree(face); ++k)
        corners.rows[faces.first_corner(face) + k] = start / corners.width + k;
    }
    const auto is = [&](std::string_view name, Index width) {
      return corners.name == name && corners.width == width;
    };
    const bool is_color = is(channel::color, 3) || is(channel::color, 4);
    if (!is_color && !is(channel::uv, 2) && !is(channel::normal, 3) && !is(channel::tangent, 6))
      corners.name = carried_name(corners.name);
    corners.blend = make_channel(corners.name, Domain::corner, corners.width, corners.type).blend;
    corners.values = std::move(column.values);
    if (is_color)
      for (double& value : corners.values) value /= ply::full_intensity(column.type);
    if (!corners.values.empty()) soup_.attributes.set(std::move(corners));
    return true;
  }

  /// A strip restarts at -1. Its triangles alternate in winding, and those with a repeated vertex
  /// only steer it.
  static void unroll_strips(const Column& strips, std::vector<Index>& triangles) {
    for (std::size_t list = 0; list + 1 < strips.starts.size(); ++list)
      for (Index at = strips.starts[list], run = 0; at < strips.starts[list + 1]; ++at) {
        run = strips.values[at] < 0 ? 0 : run + 1;
        if (run < 3) continue;
        Triangle t{};
        for (Index k = 0; k < 3; ++k) t[k] = static_cast<Index>(strips.values[at - 2 + k]);
        if (run % 2 == 0) std::swap(t[0], t[1]);
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) triangles.append_range(t);
      }
  }

  bool read_edges(Table& table) {
    const std::vector<Column> ends =
        take(table, std::array<std::string_view, 2>{"vertex1", "vertex2"}, 2);
    if (ends.empty()) return false;
    for (Index i = 0; i < table.rows; ++i)
      soup_.lines.push_back(
          std::array{static_cast<Index>(ends[0].values[i]), static_cast<Index>(ends[1].values[i])});
    drop_columns(table);
    return true;
  }

  /// Each texture becomes a material. `texnumber` says which one a face has; otherwise the first.
  void read_textures(std::span<const std::string> files, Resources& resources) {
    if (files.empty()) return;
    Channel materials = make_channel(channel::material, Domain::face, 1, Scalar::uint32);
    for (const std::string& file : files) {
      Texture texture{.reference = file};
      resources.load(texture, resources.folder(), model_);
      materials.values.push_back(count(model_.materials));
      model_.materials.push_back(
          {.name = fmt::format("texture{}", model_.materials.size()), .textures = {texture}});
    }
    const Channel* numbers = soup_.attributes.find("texnumber", Domain::face);
    materials.rows = tabulate<Index>(soup_.faces.size(), [&](Index face) {
      const double number =
          numbers == nullptr || numbers->at(face).empty() ? 0 : numbers->at(face)[0];
      return number >= 0 && number < count(files) ? static_cast<Index>(number) : none;
    });
    soup_.attributes.remove_if(
        [](const Channel& c) { return c.name == "texnumber" && c.domain == Domain::face; });
    soup_.attributes.set(std::move(materials));
  }

  void drop_columns(const Table& table) {
    for (const Column& column : table.columns)
      model_.note_dropped(
          fmt::format("the {} property '{}'", printable(table.name), printable(column.name)));
  }

  Soup soup_;
  Model model_;
};

}  // namespace

Model read_ply(std::string_view bytes, Resources& resources) {
  return PlyReader().run(ply::parse(bytes), resources);
}

}  // namespace hem
