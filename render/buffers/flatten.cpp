#include "hem/render/buffers/flatten.h"

#include <map>

#include "hem/core/io/fit.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/positions.h"
#include "hem/core/soup/triangulate.h"
#include "hem/render/buffers/cache_order.h"

namespace hem {
namespace {

/// One vertex as the GPU sees it. UV and colour are rows of their channels.
struct SplitVertex {
  Index vertex;
  std::array<float, 3> normal;
  Index uv = none;
  Index color = none;
};

float finite_or_zero(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : 0;
}

float to_linear(double srgb) {
  srgb = std::clamp<double>(finite_or_zero(srgb), 0, 1);
  return static_cast<float>(srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4));
}

class Flattener {
 public:
  Flattener(const Soup& soup, const FlattenOptions& options)
      : soup_(soup),
        options_(options),
        uvs_(soup.attributes.find(channel::uv)),
        colors_(soup.attributes.find(channel::color)) {}

  RenderBuffers run() && {
    out_.origin = float_origin(soup_);
    add_triangles(split_vertices());
    add_lines_and_points();
    const std::vector<float> positions = positions_of(vertices_);
    run_tasks(count(out_.ranges), [&](Index i) {
      const DrawRange& range = out_.ranges[i];
      if (range.primitive == Primitive::triangles)
        optimize_cache_order(std::span(indices_).subspan(range.first, range.size), positions);
    });
    fill_arrays(number_by_first_use());
    return std::move(out_);
  }

  RenderBuffers run_in_order(const Vec3& origin, std::vector<Triangle>& corners) && {
    out_.origin = origin;
    corners = add_triangles(split_vertices());
    fill_arrays(vertices_);
    return std::move(out_);
  }

 private:
  std::array<float, 2> uv_of(const SplitVertex& v) const {
    if (v.uv == none) return {0, 0};
    return {finite_or_zero(uvs_->row(v.uv)[0]), finite_or_zero(1 - uvs_->row(v.uv)[1])};
  }

  bool same(const SplitVertex& a, const SplitVertex& b) const {
    return a.vertex == b.vertex && a.normal == b.normal && (a.uv == b.uv || uv_of(a) == uv_of(b)) &&
           (a.color == b.color || colors_->same_rows(a.color, b.color));
  }

  /// Fills `vertices_`, and returns the one of each corner.
  std::vector<Index> split_vertices() {
    // Normals are smoothed across vertices in one place, so that an unwelded model looks whole.
    const std::vector<Index> spots =
        gather(first_at_same_position(soup_.positions), soup_.faces.vertices());
    const Lists corners_at = corners_by_vertex(spots, soup_.vertex_count());
    const CornerNormals normals(soup_, spots, options_.normals);

    std::vector<Index> split_of = large_vector<Index>(spots.size());
    std::vector<std::vector<SplitVertex>> blocks(block_count(corners_at.size()));
    for_each_block(corners_at.size(), [&](Index block, Index begin, Index end) {
      CornerNormals::Scratch scratch;
      std::vector<SplitVertex> made;
      made.reserve(end - begin);
      for (Index spot = begin; spot < end; ++spot) {
        for (const Index corner : corners_at[std::min(spot + 4, end - 1)]) {
          normals.prefetch(corner);
          __builtin_prefetch(&soup_.faces.vertices()[corner]);
          __builtin_prefetch(&split_of[corner], 1);
        }
        split_spot(corners_at[spot], normals.at(corners_at[spot], scratch), made, split_of);
      }
      blocks[block] = std::move(made);
    });
    const std::vector<Index> bases =
        offsets(count(blocks), [&](Index block) { return count(blocks[block]); });
    vertices_ = large_vector<SplitVertex>(bases.back());
    run_tasks(count(blocks), [&](Index block) {
      std::ranges::copy(blocks[block], vertices_.begin() + bases[block]);
    });
    parallel_for(count(spots),
                 [&](Index corner) { split_of[corner] += bases[spots[corner] / block_size]; });
    return split_of;
  }

  void split_spot(std::span<const Index> corners, std::span<const Eigen::Vector3f> normals,
                  std::vector<SplitVertex>& made, std::vector<Index>& split_of) const {
    const auto row = [&](const Channel* c, Index corner) {
      return c == nullptr ? none : soup_.row_at_corner(*c, corner);
    };
    // Searching all that were made would be quadratic at the tip of a fine cone.
    const bool is_crowded = corners.size() > 32;
    std::map<std::tuple<Index, std::array<float, 3>, std::array<float, 2>, std::vector<double>>,
             Index>
        known;
    const Index first = count(made);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Index corner = corners[i];
      const SplitVertex v{soup_.faces.vertex(corner),
                          {normals[i].x(), normals[i].y(), normals[i].z()},
                          row(uvs_, corner),
                          row(colors_, corner)};
      Index at = first;
      if (is_crowded) {
        const auto color = v.color == none ? std::span<const double>{} : colors_->row(v.color);
        at = known
                 .try_emplace({v.vertex, v.normal, uv_of(v), {color.begin(), color.end()}},
                              count(made))
                 .first->second;
      } else {
        while (at < count(made) && !same(made[at], v)) ++at;
      }
      if (at == count(made)) made.push_back(v);
      split_of[corner] = at;
    }
  }

  bool is_drawable(Index vertex) const {
    return (soup_.positions[vertex] - out_.origin).cast<float>().allFinite();
  }

  /// Returns their corners.
  std::vector<Triangle> add_triangles(const std::vector<Index>& split_of) {
    std::vector<Triangle> triangles = corner_triangles(soup_);
    if (any_index(soup_.vertex_count(), [&](Index v) { return !is_drawable(v); }))
      std::erase_if(triangles, [&](const Triangle& t) {
        return !std::ranges::all_of(t, [&](Index c) { return is_drawable(soup_.faces.vertex(c)); });
      });
    const Channel* materials = soup_.attributes.find(channel::material, Domain::face);
    const auto material = [&](const Triangle& t) {
      const auto value = materials == nullptr ? std::span<const double>{}
                                              : materials->at(soup_.faces.face_of(t[0]));
      return !value.empty() && value[0] >= 0 && value[0] < none ? static_cast<Index>(value[0])
                                                                : none;
    };
    if (materials != nullptr && !std::ranges::is_sorted(triangles, {}, material))
      std::ranges::stable_sort(triangles, {}, material);
    for (auto begin = triangles.begin(); begin != triangles.end();) {
      const auto end =
          std::ranges::upper_bound(begin, triangles.end(), material(*begin), {}, material);
      out_.ranges.push_back({Primitive::triangles, material(*begin),
                             static_cast<Index>(3 * (begin - triangles.begin())),
                             static_cast<Index>(3 * (end - begin))});
      begin = end;
    }
    indices_ = tabulate<Index>(3 * count(triangles),
                               [&](Index i) { return split_of[triangles[i / 3][i % 3]]; });
    return triangles;
  }

  void add_lines_and_points() {
    std::map<Index, Index> split_of;
    const auto add_range = [&](Primitive primitive, const std::vector<Index>& vertices) {
      if (!vertices.empty())
        out_.ranges.push_back({primitive, none, count(indices_), count(vertices)});
      for (const Index vertex : vertices) {
        const auto [entry, is_new] = split_of.try_emplace(vertex, count(vertices_));
        const bool has_color = colors_ != nullptr && colors_->domain == Domain::vertex;
        if (is_new)
          vertices_.push_back({vertex, {0, 0, 1}, none, has_color ? colors_->rows[vertex] : none});
        indices_.push_back(entry->second);
      }
    };
    std::vector<Index> ends;
    for (Index line = 0; line < soup_.lines.size(); ++line) {
      const std::span<const Index> path = soup_.lines[line];
      for (std::size_t i = 1; i < path.size(); ++i)
        if (is_drawable(path[i - 1]) && is_drawable(path[i]))
          ends.insert(ends.end(), {path[i - 1], path[i]});
    }
    add_range(Primitive::lines, ends);
    std::vector<Index> points = soup_.points;
    std::erase_if(points, [&](Index vertex) { return !is_drawable(vertex); });
    add_range(Primitive::points, points);
  }

  /// Renumbers `indices_` so that vertices are fetched in order, and returns them in that order.
  std::vector<SplitVertex> number_by_first_use() {
    std::vector<Index> number = large_vector<Index>(vertices_.size(), none);
    std::vector<Index> order = large_vector<Index>(vertices_.size() + 1);
    Index used = 0;
    for (Index& index : indices_) {
      order[used] = index;  // kept only if it is new, but written anyway to spare a branch
      Index& assigned = number[index];
      index = assigned = std::min(assigned, used);
      used += assigned == used ? 1 : 0;
    }
    return gather(vertices_, std::span(order).first(used));
  }

  template <std::size_t Width>
  static std::vector<float> per_vertex(std::span<const SplitVertex> vertices,
                                       const auto& value_of) {
    std::vector<float> values = large_vector<float>(Width * vertices.size());
    parallel_for(count(vertices), [&](Index i) {
      const auto value = value_of(vertices[i]);
      std::copy_n(value.data(), Width, &values[Width * i]);
    });
    return values;
  }

  std::vector<float> positions_of(std::span<const SplitVertex> vertices) const {
    return per_vertex<3>(vertices, [&](const SplitVertex& v) -> Eigen::Vector3f {
      return (soup_.positions[v.vertex] - out_.origin).cast<float>();
    });
  }

  void fill_arrays(const std::vector<SplitVertex>& vertices) {
    out_.positions = positions_of(vertices);
    out_.normals = per_vertex<3>(vertices, [](const SplitVertex& v) { return v.normal; });
    if (uvs_ != nullptr)
      out_.uvs = per_vertex<2>(vertices, [&](const SplitVertex& v) { return uv_of(v); });
    if (colors_ != nullptr)
      out_.colors = per_vertex<4>(vertices, [&](const SplitVertex& v) -> std::array<float, 4> {
        if (v.color == none) return {1, 1, 1, 1};
        const std::span<const double> c = colors_->row(v.color);
        return {to_linear(c[0]), to_linear(c[1]), to_linear(c[2]),
                c.size() > 3 ? std::clamp(finite_or_zero(c[3]), 0.F, 1.F) : 1};
      });
    if (vertices.size() <= std::numeric_limits<std::uint16_t>::max())
      out_.indices = std::vector<std::uint16_t>(indices_.begin(), indices_.end());
    else
      out_.indices = std::move(indices_);
  }

  const Soup& soup_;
  const FlattenOptions& options_;
  const Channel* uvs_;
  const Channel* colors_;
  std::vector<SplitVertex> vertices_;
  std::vector<Index> indices_;
  RenderBuffers out_;
};

}  // namespace

RenderBuffers flatten(const Soup& soup, const FlattenOptions& options) {
  validate(soup);
  return Flattener(soup, options).run();
}

RenderBuffers flatten_in_order(const Soup& soup, const FlattenOptions& options, const Vec3& origin,
                               std::vector<Triangle>& corners) {
  validate(soup);
  return Flattener(soup, options).run_in_order(origin, corners);
}

}  // namespace hem
