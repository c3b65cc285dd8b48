#include "hem/core/io/3mf/mesh_reader.h"

#include <fmt/format.h>

#include <atomic>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/io/3mf/paint.h"
#include "hem/core/io/3mf/project.h"

namespace hem::three_mf {
namespace {

/// Whether a number has more digits than it takes to name a float32.
bool is_long(std::string_view number) {
  if (number.size() < 10) return false;
  number = number.substr(0, number.find_first_of("eE"));
  const std::size_t first = number.find_first_of("123456789");
  if (first == std::string_view::npos) return false;
  number = number.substr(first, number.find_last_of("123456789") + 1 - first);
  return std::ssize(number) - std::ranges::count(number, '.') > 9;
}

class MeshReader {
 public:
  MeshReader(const Properties& properties, const MaterialOf& material_of)
      : properties_(properties), material_of_(material_of) {}

  Soup run(const ModelText& file, Node mesh, Property usual) && {
    read_vertices(file.elements(child(mesh, "vertices"), "vertex"));
    const Elements triangles = file.elements(child(mesh, "triangles"), "triangle");
    const bool has_details = read_triangles(triangles);
    if (has_details)
      carry_attributes(triangles, Domain::face, {"v1", "v2", "v3", "pid", "p1", "p2", "p3"});
    if (has_details || properties_.has(usual)) read_properties(triangles, usual);
    if (!child(mesh, "trianglesets").empty())
      soup_.attributes.set(make_channel(number_channel, Domain::face, 1,
                                        tabulate<double>(triangles.size(), std::identity{}),
                                        Scalar::uint32));
    return std::move(soup_);
  }

 private:
  /// Calls `read(i, k, text)` for the three named attributes of each element, and returns whether
  /// any has more.
  static bool read_triples(const Elements& elements, const std::array<std::string_view, 3>& names,
                           const auto& read) {
    std::atomic<bool> has_more = false;
    elements.visit_in_parallel([&](Index i, Node element) {
      try {
        Index seen = 0;
        for (const pugi::xml_attribute given : element.attributes()) {
          const auto k = static_cast<Index>(
              std::ranges::find(names, std::string_view(given.name())) - names.begin());
          seen |= 1U << k;
          if (k < 3) read(i, k, given.value());
        }
        if (seen % 8 != 7) throw Error(fmt::format("it needs {}", fmt::join(names, ", ")));
        if (seen > 7 && !has_more) has_more = true;
      } catch (const Error& error) {
        throw Error(fmt::format("{} {}: {}", element.name(), i, error.what()));
      }
    });
    return has_more;
  }

  void read_vertices(const Elements& vertices) {
    soup_.positions = large_vector<Vec3>(vertices.size());
    std::atomic<bool> needs_doubles = false;
    if (read_triples(vertices, {"x", "y", "z"}, [&](Index v, Index k, std::string_view text) {
          soup_.positions[v][k] = to_number(text);
          if (!needs_doubles && is_long(text)) needs_doubles = true;
        }))
      carry_attributes(vertices, Domain::vertex, {"x", "y", "z"});
    if (!needs_doubles) round_positions(soup_, Vec3::Zero());  // as slicers read and write them
  }

  bool read_triangles(const Elements& triangles) {
    std::vector<Index> corners = large_vector<Index>(std::size_t{3} * triangles.size());
    const bool has_more =
        read_triples(triangles, {"v1", "v2", "v3"}, [&](Index t, Index k, std::string_view text) {
          const Index vertex = corners[3 * t + k] = to_index(text);
          if (vertex >= soup_.vertex_count())
            throw Error(fmt::format("there is no vertex {}", vertex));
        });
    soup_.faces = Faces::from_triangles(std::move(corners));
    return has_more;
  }

  void carry_attributes(const Elements& elements, Domain domain,
                        std::initializer_list<std::string_view> known) {
    constexpr std::size_t most_names = 64;
    std::map<std::string, Channel> channels;
    elements.visit_in_order([&](Index i, Node element) {
      for (const pugi::xml_attribute given : element.attributes()) {
        if (std::ranges::contains(known, std::string_view(given.name()))) continue;
        const auto [entry, is_new] = channels.try_emplace(given.name());
        if (channels.size() > most_names)
          throw Error(fmt::format("a mesh may have {} kinds of attribute at most", most_names));
        Channel& channel = entry->second;
        if (is_new) channel = make_channel(std::string(attribute_prefix) + given.name(), domain, 0);
        channel.rows.resize(elements.size(), none);
        if (channel.texts.empty() || channel.texts.back() != given.value())
          channel.texts.emplace_back(given.value());
        channel.rows[i] = channel.row_count() - 1;
      }
    });
    for (auto& [name, channel] : channels) {
      soup_.attributes.set(std::move(channel));
      if (domain != Domain::face || !is_paint(name)) continue;
      Channel& places =
          soup_.attributes.set(make_channel(place_channel, Domain::corner, 2, {0, 0, 1, 0, 0, 1}));
      places.rows = tabulate<Index>(3 * elements.size(), [](Index corner) { return corner % 3; });
    }
  }

  /// The rows that a property has in each of `channels_`.
  using Rows = std::array<Index, 5>;
  enum : std::uint8_t { groups, numbers, materials, colors, uvs };

  const Rows& rows_of(Property property) {
    const auto [entry, is_new] = known_.try_emplace(property, Rows{none, none, none, none, none});
    Rows& rows = entry->second;
    if (!is_new || !properties_.has(property)) return rows;
    const auto add = [&](int which, std::vector<double> values) {
      values.resize(channels_[which].width);
      rows[which] = channels_[which].add_row(values);
    };
    add(groups, {static_cast<double>(property.group)});
    add(numbers, properties_.numbers(property));
    for (const Property layer : properties_.layers(property)) {
      using enum Properties::Kind;
      const Properties::Kind kind = properties_.kind(layer.group);
      if (kind == material || kind == texture)
        add(materials,
            {static_cast<double>(material_of_({layer.group, kind == texture ? 0 : layer.index}))});
      if (kind == color) add(colors, properties_.numbers(layer));
      if (kind != texture) continue;
      add(uvs, properties_.numbers(layer));
      rows[colors] = none;  // it covers them
    }
    return rows;
  }

  void read_properties(const Elements& triangles, Property usual) {
    bool has_own = false;
    triangles.visit_in_order([&](Index, Node triangle) {
      const Index first = index_of(triangle, "p1");
      const Index group = first == none ? usual.group : index_of(triangle, "pid", usual.group);
      has_own |= first != none;
      for (const std::string_view name : {"p1", "p2", "p3"}) {
        const Rows& rows =
            rows_of(first == none ? usual : Property{group, index_of(triangle, name, first)});
        for (std::size_t i = 0; i < rows.size(); ++i)
          if (channels_[i].domain == Domain::corner || name == "p1")
            channels_[i].rows.push_back(rows[i]);
      }
    });
    // Most formats that have colours have them for faces, but not for corners.
    if (std::vector<Index>& rows = channels_[colors].rows;
        !any_index(count(rows), [&](Index c) { return rows[c] != rows[c / 3 * 3]; })) {
      rows = tabulate<Index>(triangles.size(), [&](std::size_t face) { return rows[3 * face]; });
      channels_[colors].domain = Domain::face;
    }
    for (Channel& channel : std::span(channels_).subspan(has_own ? groups : materials))
      if (channel.row_count() > 0) soup_.attributes.set(std::move(channel));
  }

  const Properties& properties_;
  const MaterialOf& material_of_;
  Soup soup_;
  std::map<Property, Rows> known_;
  std::array<Channel, 5> channels_{
      make_channel(group_channel, Domain::face, 1, Scalar::uint32),
      make_channel(property_channel, Domain::corner, properties_.width()),
      make_channel(channel::material, Domain::face, 1, Scalar::int32),
      make_channel(channel::color, Domain::corner, 4, Scalar::uint8),
      make_channel(channel::uv, Domain::corner, 2)};
};

}  // namespace

Soup read_mesh(const ModelText& file, Node mesh, Property usual, const Properties& properties,
               const MaterialOf& material_of) {
  return MeshReader(properties, material_of).run(file, mesh, usual);
}

}  // namespace hem::three_mf
