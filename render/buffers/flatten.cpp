#include "hem/render/buffers/flatten.h"

#include <map>

#include "hem/core/base/error.h"
#include "hem/core/io/fit.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/triangulate.h"
#include "hem/render/buffers/order.h"
#include "hem/render/buffers/tangents.h"

namespace hem {
namespace {

Index label_of(const Channel* labels, Index element) {
  const auto value = labels == nullptr ? std::span<const double>{} : labels->at(element);
  return !value.empty() && value[0] >= 0 && value[0] < none ? static_cast<Index>(value[0]) : none;
}

/// The first place in `vertices` of each vertex; `none` if it has none.
std::vector<Index> first_places(std::span<const Index> vertices, Index vertex_count) {
  std::vector<Index> places = large_vector<Index>(vertex_count, none);
  for (Index at = count(vertices); at-- > 0;) places[vertices[at]] = at;
  return places;
}

/// For each of `drawn`, the place of the same triangle in `given`, each of which is taken once.
std::vector<Index> match_triangles(std::span<const Triangle> given,
                                   std::span<const Triangle> drawn) {
  const std::vector<Index> first = first_equal(count(given) + count(drawn), [&](Index i) {
    const auto [a, b, c] = i < count(given) ? given[i] : drawn[i - count(given)];
    return std::min({Triangle{a, b, c}, Triangle{b, c, a}, Triangle{c, a, b}});
  });
  std::vector<Index> head(first.size(), none);
  std::vector<Index> next(given.size());
  for (Index i = count(given); i-- > 0;) next[i] = std::exchange(head[first[i]], i);
  std::vector<Index> matches(drawn.size());
  for (Index i = 0; i < count(drawn); ++i) {
    Index& free = head[first[count(given) + i]];
    matches[i] = free;
    if (free != none) free = next[free];
  }
  return matches;
}

class Flattener {
 public:
  Flattener(const Soup& soup, const FlattenOptions& options)
      : soup_(soup),
        faces_(soup.faces),
        options_(options),
        names_(options.attributes ? *options.attributes : usual_attributes(soup, options)) {
    validate(soup);
    if (!options.is_indexed && options.topology == Topology::fans)
      throw Error("fans need indices, for the restarts between them");
    out_.origin = options.origin ? *options.origin : float_origin(soup);
    out_.is_clockwise = options.is_clockwise;
    out_.is_srgb = options.is_srgb;
  }

  RenderBuffers run() && {
    split_vertices();
    if (options_.topology == Topology::lines || options_.topology == Topology::points) {
      if (wants(channel::tangent)) add_surface();  // only for its tangents
      out_.ranges.clear();
      add_outline();
    } else {
      add_surface();
    }
    add_lines_and_points();
    if (options_.is_clockwise) turn_triangles();
    std::vector<Index> given = options_.maps ? indices_ : std::vector<Index>();
    order_triangles();
    std::vector<Index> vertices = options_.order == Order::given
                                      ? used_in_order()
                                      : optimize_fetch_order(indices_, count(uses_));
    chain_triangles();
    if (options_.maps) map_faces(given, vertices);
    if (options_.is_indexed) {
      out_.indices = std::move(indices_);
    } else {
      vertices = gather(vertices, indices_);
    }
    fill_arrays(vertices);
    return std::move(out_);
  }

  RenderBuffers run_in_order(std::vector<Triangle>& corners) && {
    split_vertices();
    add_surface();
    corners = tabulate<Triangle>(count(indices_) / 3, [&](Index t) {
      return Triangle{corner_at(3 * t), corner_at(3 * t + 1), corner_at(3 * t + 2)};
    });
    fill_arrays(used_in_order());
    out_.indices = std::move(indices_);
    return std::move(out_);
  }

 private:
  bool wants(std::string_view name) const { return std::ranges::contains(names_, name); }

  // A *use* is a corner, or else the number of corners plus a vertex that a line or point has.
  Index vertex_of(Index use) const {
    return use < faces_.corner_count() ? faces_.vertex(use) : use - faces_.corner_count();
  }
  Index row_of(const Column& column, Index use) const {
    return use < faces_.corner_count()
               ? column.row(column.rows, soup_.element_at_corner(column.domain, use))
               : column.row(column.vertex_rows, use - faces_.corner_count());
  }

  /// The corner at a place in the list of triangles, before that is reordered.
  Index corner_at(Index at) const { return triangles_ ? (*triangles_)[at / 3][at % 3] : at; }

  bool is_drawable(Index vertex) const {
    return (soup_.positions[vertex] - out_.origin).cast<float>().allFinite();
  }

  void split_vertices() {
    Partition split;
    split.class_of =
        tabulate<Index>(faces_.corner_count(), [&](Index c) { return faces_.vertex(c); });
    split.leaders = first_places(split.class_of, soup_.vertex_count());
    for (const std::string& name : as_set(names_)) {
      std::optional<Column> made =
          name == channel::tangent ? std::nullopt : make_column(soup_, name, options_);
      if (!made) continue;
      if (made->width > 4 && name != channel::skin)
        throw Error("the attribute '" + name + "' has more numbers than the four that a GPU takes");
      const Column& column = columns_.emplace_back(std::move(*made));
      if (column.domain != Domain::vertex)
        out_.splits.emplace_back(name,
                                 refine(split, column, [&](Index c) { return row_of(column, c); }));
    }
    split_of_ = std::move(split.class_of);
    uses_ = std::move(split.leaders);
  }

  void add_surface() {
    const Channel* materials = soup_.attributes.find(channel::material, Domain::face);
    const Channel* groups = soup_.attributes.find(options_.group_by, Domain::face);
    const auto key_of = [&](Index face) {
      return std::pair(label_of(groups, face), label_of(materials, face));
    };
    const bool is_labelled = materials != nullptr || groups != nullptr;
    const bool is_mixed = is_labelled && any_index(faces_.size(), [&](Index f) {
                            return f > 0 && key_of(f) < key_of(f - 1);
                          });
    const bool has_gaps = any_index(soup_.vertex_count(), [&](Index v) { return !is_drawable(v); });
    if (is_mixed || has_gaps || !faces_.all_triangles()) triangles_ = corner_triangles(soup_);
    if (has_gaps)
      std::erase_if(*triangles_, [&](const Triangle& t) {
        return !std::ranges::all_of(t, [&](Index c) { return is_drawable(faces_.vertex(c)); });
      });
    if (is_mixed)
      std::ranges::stable_sort(*triangles_, {},
                               [&](const Triangle& t) { return key_of(faces_.face_of(t[0])); });

    const Index size = triangles_ ? count(*triangles_) : faces_.size();
    const auto key_at = [&](Index t) { return key_of(faces_.face_of(corner_at(3 * t))); };
    for (Index begin = 0, end = 0; begin < size; begin = end) {
      const auto rest = std::views::iota(begin, size);
      end = begin + static_cast<Index>(std::ranges::upper_bound(rest, key_at(begin), {}, key_at) -
                                       rest.begin());
      out_.ranges.push_back({Primitive::triangles, key_at(begin).second, 3 * begin,
                             3 * (end - begin), key_at(begin).first});
    }
    const bool needs_corners = triangles_ || options_.topology >= Topology::lines;
    indices_ = needs_corners
                   ? tabulate<Index>(3 * size, [&](Index at) { return split_of_[corner_at(at)]; })
                   : std::move(split_of_);
    if (wants(channel::tangent)) split_by_tangents();
  }

  /// The places in `indices_`, sorted by their split vertex.
  Partition places_by_vertex() const {
    Partition places;
    places.class_of = indices_;
    places.leaders = first_places(indices_, count(uses_));
    return places;
  }

  /// Tangents depend on normals and UVs, whether or not they are taken.
  Column tangents_at_places() const {
    const auto column_of = [&](std::string_view name) {
      return make_column(soup_, std::string(name), {.normals = options_.normals, .is_v_up = true});
    };
    const std::optional<Column> own_normals =
        wants(channel::normal) ? std::nullopt : column_of(channel::normal);
    const Column& normals =
        own_normals ? *own_normals : *std::ranges::find(columns_, channel::normal, &Column::name);
    const Column uvs = *column_of(channel::uv);
    const std::optional<Column> given = column_of(channel::tangent);

    Partition alike = places_by_vertex();
    for (const Column* column : {&normals, &uvs, given ? &*given : nullptr})
      if (column != nullptr && column->domain != Domain::vertex)
        refine(alike, *column, [&](Index at) { return row_of(*column, corner_at(at)); });
    const auto input_at = [&](Index vertex) -> TangentInput {
      if (alike.leaders[vertex] == none) return {};
      const Index corner = corner_at(alike.leaders[vertex]);
      return {soup_.corner_position(corner) - out_.origin,
              Eigen::Vector3f(normals.at(row_of(normals, corner))),
              Eigen::Vector2f(uvs.at(row_of(uvs, corner))),
              given ? given->at(row_of(*given, corner)) : nullptr};
    };
    return make_tangents(alike.class_of, tabulate<TangentInput>(alike.size(), input_at));
  }

  /// Tangents belong to the corners of triangles, and so come last.
  void split_by_tangents() {
    Column tangents = tangents_at_places();
    tangents.values.append_range(std::array{1.F, 0.F, 0.F, 1.F});
    const auto row_at = [&](Index at) { return at == none ? none : tangents.own_rows[at]; };

    Partition split = places_by_vertex();
    out_.splits.emplace_back(channel::tangent, refine(split, tangents, row_at));
    for (Index v = count(uses_); v < split.size(); ++v)
      uses_.push_back(corner_at(split.leaders[v]));
    indices_ = std::move(split.class_of);
    tangents.own_rows =
        tabulate<Index>(split.size(), [&](Index v) { return row_at(split.leaders[v]); });
    tangents_ = std::move(tangents);
  }

  /// The edges or vertices of the faces.
  void add_outline() {
    const bool is_lines = options_.topology == Topology::lines;
    const Adjacency adjacency(faces_, faces_.vertices(), soup_.vertex_count());
    indices_ = collect<Index>(faces_.corner_count(), [&](Index corner, std::vector<Index>& out) {
      const Index from = faces_.vertex(corner);
      const Index to = faces_.vertex(faces_.next(corner));
      if (!is_drawable(from)) return;
      if (!is_lines && uses_[from] == corner) out.push_back(from);
      if (is_lines && adjacency.is_last(corner) && from != to && is_drawable(to))
        out.append_range(std::array{split_of_[corner], split_of_[faces_.next(corner)]});
    });
    if (!indices_.empty())
      out_.ranges.push_back(
          {is_lines ? Primitive::lines : Primitive::points, none, 0, count(indices_)});
  }

  void add_lines_and_points() {
    const Channel* groups = soup_.attributes.find(options_.group_by, Domain::vertex);
    std::map<Index, Index> added;
    const auto add = [&](Primitive primitive, std::span<const Index> vertices) {
      if (!std::ranges::all_of(vertices, [&](Index v) { return is_drawable(v); })) return;
      const Index group = label_of(groups, vertices[0]);
      if (out_.ranges.empty() || out_.ranges.back().primitive != primitive ||
          out_.ranges.back().group != group)
        out_.ranges.push_back({primitive, none, count(indices_), 0, group});
      out_.ranges.back().size += count(vertices);
      for (const Index vertex : vertices) {
        const auto [entry, is_new] = added.try_emplace(vertex, count(uses_));
        if (is_new) uses_.push_back(faces_.corner_count() + vertex);
        indices_.push_back(entry->second);
      }
    };
    for (Index line = 0; line < soup_.lines.size(); ++line)
      for (std::size_t i = 0; i + 1 < soup_.lines[line].size(); ++i)
        add(Primitive::lines, soup_.lines[line].subspan(i, 2));
    for (const Index& vertex : soup_.points) add(Primitive::points, {&vertex, 1});
  }

  std::span<Index> indices_of(const DrawRange& range) {
    return std::span(indices_).subspan(range.first, range.size);
  }

  void turn_triangles() {
    for (const DrawRange& range : out_.ranges)
      for (Index at = range.first; has_area(range.primitive) && at < range.first + range.size;
           at += 3)
        std::swap(indices_[at + 1], indices_[at + 2]);
  }

  bool makes_strips() const {
    return options_.topology == Topology::strips || options_.topology == Topology::joined_strips;
  }

  void order_triangles() {
    if (options_.order == Order::given) return;
    std::vector<float> positions = positions_of(uses_);
    if (options_.is_clockwise)  // overdraw goes by which way triangles face
      for (float& coordinate : positions) coordinate = -coordinate;
    run_tasks(count(out_.ranges), [&](Index i) {
      if (!has_area(out_.ranges[i].primitive)) return;
      optimize_cache_order(indices_of(out_.ranges[i]), positions, makes_strips());
      if (options_.order == Order::overdraw)
        optimize_overdraw(indices_of(out_.ranges[i]), positions);
    });
  }

  /// Closes the gaps in the numbers of `indices_`, and returns the old ones.
  std::vector<Index> used_in_order() {
    const bool is_whole =
        !triangles_ && options_.topology < Topology::lines && !std::ranges::contains(uses_, none);
    return is_whole ? tabulate<Index>(count(uses_), std::identity{}) : rank_all(indices_);
  }

  void chain_triangles() {
    if (!makes_strips() && options_.topology != Topology::fans) return;
    std::vector<std::vector<Index>> chains(out_.ranges.size());
    run_tasks(count(chains), [&](Index i) {
      DrawRange& range = out_.ranges[i];
      const std::span<const Index> indices = indices_of(range);
      if (has_area(range.primitive))
        range.primitive = makes_strips() ? Primitive::strips : Primitive::fans;
      chains[i] =
          range.primitive == Primitive::strips
              ? to_strips(indices, options_.topology == Topology::strips && options_.is_indexed)
          : range.primitive == Primitive::fans ? to_fans(indices)
                                               : std::vector(std::from_range, indices);
    });
    for (Index i = 0, first = 0; i < count(chains); first += count(chains[i++])) {
      out_.ranges[i].first = first;
      out_.ranges[i].size = count(chains[i]);
    }
    indices_ = joined(chains);
  }

  /// `given` holds the indices before they were reordered, and `vertices` their numbers then.
  void map_faces(std::span<const Index> given, const std::vector<Index>& vertices) {
    out_.indices = indices_;
    std::vector<Triangle> drawn = drawn_triangles(out_);
    out_.indices = {};
    if (drawn.empty()) return;
    for (Triangle& triangle : drawn)
      for (Index& vertex : triangle) vertex = vertices[vertex];
    const Index size = triangles_ ? count(*triangles_) : faces_.size();
    out_.source_faces =
        match_triangles({reinterpret_cast<const Triangle*>(given.data()), size}, drawn);
    for (Index& face : out_.source_faces)
      if (face != none) face = faces_.face_of(corner_at(3 * face));
  }

  std::vector<float> positions_of(std::span<const Index> uses) const {
    std::vector<float> values = large_vector<float>(3 * uses.size());
    parallel_for(count(uses), [&](std::size_t i) {
      if (uses[i] != none)
        Eigen::Map<Eigen::Vector3f>{&values[3 * i]} =
            (soup_.positions[vertex_of(uses[i])] - out_.origin).cast<float>();
    });
    return values;
  }

  /// `width` numbers from `first` on, of each vertex's row.
  static std::vector<float> values_of(const Column& column, Index first, Index width,
                                      Index vertices, const auto& row_at) {
    std::vector<float> values = large_vector<float>(std::size_t{width} * vertices);
    parallel_for(vertices, [&](Index i) {
      const float* row = column.at(row_at(i)) + first;
      for (std::size_t k = 0; k < width; ++k) values[std::size_t{width} * i + k] = row[k];
    });
    return values;
  }

  void fill_arrays(const std::vector<Index>& vertices) {
    const std::vector<Index> uses = gather(uses_, vertices);
    out_.positions = positions_of(uses);
    for (const Column& column : columns_) {
      const auto values = [&](Index first, Index width) {
        return values_of(column, first, width, count(uses),
                         [&](Index i) { return row_of(column, uses[i]); });
      };
      if (column.name == channel::skin) {
        for (Index set = 0; set < column.width / 8; ++set) {
          out_.others.push_back(
              {"joints" + std::to_string(set), 4, Scalar::uint16, values(4 * set, 4)});
          out_.others.push_back({"weights" + std::to_string(set), 4, Scalar::float32,
                                 values(column.width / 2 + 4 * set, 4)});
        }
        continue;
      }
      (column.name == channel::normal ? out_.normals
       : column.name == channel::uv   ? out_.uvs
       : column.name == channel::color
           ? out_.colors
           : out_.others.emplace_back(VertexStream{column.name, column.width, column.type})
                 .values) = values(0, column.width);
    }
    if (tangents_)
      out_.tangents = values_of(*tangents_, 0, 4, count(uses), [&](Index i) {
        return tangents_->row(tangents_->own_rows, vertices[i]);
      });
    if (!options_.maps) return;
    out_.source_vertices =
        tabulate<Index>(count(uses), [&](Index i) { return vertex_of(uses[i]); });
    out_.source_corners = tabulate<Index>(
        count(uses), [&](Index i) { return uses[i] < faces_.corner_count() ? uses[i] : none; });
  }

  const Soup& soup_;
  const Faces& faces_;
  const FlattenOptions& options_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  std::optional<Column> tangents_;  // its own rows go by split vertex
  std::vector<Index> split_of_;     // the split vertex of each corner
  std::vector<Index> uses_;         // one for each split vertex; `none` if it has none
  std::optional<std::vector<Triangle>> triangles_;  // their corners, unless they are just the faces
  std::vector<Index> indices_;
  RenderBuffers out_;
};

}  // namespace

std::vector<std::string> usual_attributes(const Soup& soup, const FlattenOptions& options) {
  std::vector<std::string> names;
  if (options.topology < Topology::lines) names.emplace_back(channel::normal);
  if (soup.attributes.find(channel::uv) != nullptr) names.emplace_back(channel::uv);
  if (soup.attributes.find(channel::color) != nullptr || options.color)
    names.emplace_back(channel::color);
  return names;
}

RenderBuffers flatten(const Soup& soup, const FlattenOptions& options) {
  return Flattener(soup, options).run();
}

RenderBuffers flatten_in_order(const Soup& soup, const NormalRule& normals, const Vec3& origin,
                               std::vector<Triangle>& corners) {
  return Flattener(soup, {.normals = normals, .origin = origin}).run_in_order(corners);
}

}  // namespace hem
