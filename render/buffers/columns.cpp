#include "hem/render/buffers/columns.h"

#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/color.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

using Row = std::span<const double>;

float finite_or_zero(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : 0;
}

/// `convert(row, out)` fills in one value, and gets an empty row for what has none.
void fill_column(const Soup& soup, Column& column, const auto& convert) {
  const Channel* main = soup.attributes.find(column.name);
  const Channel* on_vertices = soup.lines.empty() && soup.points.empty()
                                   ? nullptr
                                   : soup.attributes.find(column.name, Domain::vertex);
  const auto size = [](const Channel* channel) {
    return channel == nullptr ? 0 : channel->row_count();
  };
  const Index first_extra = on_vertices == main ? 0 : size(main);
  const Index total = std::max(size(main), first_extra + size(on_vertices));

  column.values = large_vector<float>(std::size_t{column.width} * (total + 1));
  parallel_for(total + 1, [&](Index row) {
    convert(row == total       ? Row()
            : row < size(main) ? main->row(row)
                               : on_vertices->row(row - first_extra),
            &column.values[std::size_t{column.width} * row]);
  });
  column.domain = main == nullptr ? Domain::vertex : main->domain;
  if (main != nullptr) column.rows = main->rows;
  if (on_vertices != nullptr)
    column.vertex_rows = tabulate<Index>(soup.vertex_count(), [&](Index v) {
      return on_vertices->rows[v] == none ? none : first_extra + on_vertices->rows[v];
    });
}

/// Fills in the file's normals, and returns whether each corner has one.
bool take_normals(const Soup& soup, Column& column) {
  std::atomic<bool> has_gaps = false;
  fill_column(soup, column, [&](Row row, float* out) {
    const Eigen::Vector3f normal =
        row.empty() ? Eigen::Vector3f::UnitZ() : unit_or_zero(Vec3(row.data()));
    if (normal.isZero(0)) has_gaps = true;
    std::copy_n(normal.data(), 3, out);
  });
  return !has_gaps && !column.rows.empty() &&
         !any_index(count(column.rows), [&](Index i) { return column.rows[i] == none; });
}

Column made_normals(const Soup& soup, const NormalRule& rule) {
  // Normals are smoothed across vertices in one place, so that an unwelded model looks whole.
  const std::vector<Index> spots =
      gather(first_at_same_position(soup.positions), soup.faces.vertices());
  const Lists corners_at = corners_by_vertex(spots, soup.vertex_count());
  const CornerNormals normals(soup, spots, rule);
  Column column{{std::string(channel::normal), 3}};
  std::vector<Index>& rows = column.own_rows = large_vector<Index>(spots.size());
  std::vector<std::vector<float>> blocks(block_count(corners_at.size()));
  for_each_block(corners_at.size(), [&](Index block, Index begin, Index end) {
    CornerNormals::Scratch scratch;
    std::vector<float> made;
    for (Index spot = begin; spot < end; ++spot) {
      for (const Index corner : corners_at[std::min(spot + 4, end - 1)]) {
        normals.prefetch(corner);
        __builtin_prefetch(&rows[corner], 1);
      }
      const std::span<const Eigen::Vector3f> around = normals.at(corners_at[spot], scratch);
      for (std::size_t i = 0; i < around.size(); ++i) {
        if (i == 0 || around[i] != around[i - 1]) made.append_range(around[i]);
        rows[corners_at[spot][i]] = count(made) / 3 - 1;
      }
    }
    blocks[block] = std::move(made);
  });
  const std::vector<Index> bases =
      offsets(count(blocks), [&](Index block) { return count(blocks[block]) / 3; });
  parallel_for(count(spots),
               [&](Index corner) { rows[corner] += bases[spots[corner] / block_size]; });
  blocks.push_back({0, 0, 1});
  column.values = joined(blocks);
  column.rows = rows;
  return column;
}

}  // namespace

std::optional<Column> make_column(const Soup& soup, const std::string& name,
                                  const FlattenOptions& options) {
  const Channel* given = soup.attributes.find(name);
  Column column{{name}};
  if (name == channel::normal) {
    column.width = 3;
    if (!options.normals.prefer_file || !take_normals(soup, column))
      return made_normals(soup, options.normals);
  } else if (name == channel::uv) {
    column.width = 2;
    fill_column(soup, column, [&](Row row, float* out) {
      if (row.empty()) return;
      out[0] = finite_or_zero(row[0]);
      out[1] = finite_or_zero(options.is_v_up ? row[1] : 1 - row[1]);
    });
  } else if (name == channel::color) {
    column.width = 4;
    const Eigen::Vector4d blank = options.color.value_or(Eigen::Vector4d::Ones());
    fill_column(soup, column, [&](Row row, float* out) {
      if (row.empty()) row = {blank.data(), 4};
      for (std::size_t k = 0; k < 4; ++k) {
        const double share =
            k < row.size() ? std::clamp<double>(std::isnan(row[k]) ? 0 : row[k], 0, 1) : 1;
        out[k] = static_cast<float>(k == 3 || options.is_srgb ? share : srgb_to_linear(share));
      }
    });
  } else if (given != nullptr && given->width > 0) {
    column.width = given->width;
    const bool is_skin = given->blend == Blend::skin;
    if (given->blend == Blend::label && given->type <= Scalar::uint16) column.type = given->type;
    fill_column(soup, column, [&](Row row, float* out) {
      std::ranges::transform(row, out, finite_or_zero);
      if (row.empty() && is_skin) out[column.width / 2] = 1;
    });
  } else {
    return std::nullopt;
  }
  return column;
}

}  // namespace hem
