#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/render/buffers/flatten.h"

namespace hem {

/// One attribute of a soup as the GPU is to see it: a table of finite floats, and the rows in it.
struct Column : VertexStream {
  Domain domain = Domain::corner;
  std::span<const Index> rows{};  ///< of the elements; `none` means the last row, as does no entry
  std::vector<Index> own_rows{};  ///< what `rows` shows, unless that is in the soup
  std::vector<Index> vertex_rows{};  ///< for the soup's lines and points

  Index row(std::span<const Index> of, Index element) const {
    return element < of.size() && of[element] != none ? of[element] : count(values) / width - 1;
  }
  const float* at(Index row) const { return &values[std::size_t{width} * row]; }
  bool same_rows(Index a, Index b) const {
    return a == b || std::equal(at(a), at(a) + width, at(b));
  }
};

/// The soup's channel of that name, converted as the options say. Null if there is no such channel
/// and nothing stands in for it.
std::optional<Column> make_column(const Soup& soup, const std::string& name,
                                  const FlattenOptions& options);

/// Splits the classes whose elements differ in a column, and returns how many that adds. They are
/// numbered on from the others. A class may be empty, with `none` for its leader.
template <class RowOf>
Index refine(Partition& classes, const Column& column, const RowOf& row_of) {
  std::vector<Index>& class_of = classes.class_of;
  const auto leading_rows = tabulate<Index>(classes.size(), [&](Index c) {
    return classes.leaders[c] == none ? none : row_of(classes.leaders[c]);
  });
  const std::vector<Index> odd = indices_where(count(class_of), [&](Index i) {
    return !column.same_rows(row_of(i), leading_rows[class_of[i]]);
  });

  std::vector<Index> keys = gather(class_of, odd);
  for (Index k = 0; k < column.width; k += 3)
    keys = first_equal(count(odd), [&](Index i) {
      const float* value = column.at(row_of(odd[i]));
      const auto word = [&](Index j) {
        return j < column.width ? std::bit_cast<Index>(value[j] + 0) : 0;
      };
      return std::array{keys[i], word(k), word(k + 1), word(k + 2)};
    });
  const Partition added(std::move(keys));
  parallel_for(count(odd), [&](Index i) { class_of[odd[i]] = classes.size() + added.class_of[i]; });
  classes.leaders.append_range(gather(odd, added.leaders));
  return added.size();
}

}  // namespace hem
