#include "hem/core/soup/split.h"

#include <numeric>

namespace hem {
namespace {

/// Renumbers `indices` to count only those that occur, and returns these, ascending.
std::vector<Index> compact(std::span<Index> indices) {
  Index low = none;
  Index high = 0;
  for (const Index i : indices)
    if (i != none) low = std::min(low, i), high = std::max(high, i);
  if (low == none) return {};
  std::vector<Index> occurring;
  if (high - low < 16 * indices.size()) {  // the usual case: a table is quicker than sorting
    std::vector<Index> number(high - low + 1, none);
    for (const Index i : indices)
      if (i != none) number[i - low] = 0;
    for (Index i = low; i <= high; ++i)
      if (number[i - low] == 0) number[i - low] = count(occurring), occurring.push_back(i);
    for (Index& i : indices)
      if (i != none) i = number[i - low];
    return occurring;
  }
  std::ranges::remove_copy(indices, std::back_inserter(occurring), none);
  std::ranges::sort(occurring);
  occurring.erase(std::unique(occurring.begin(), occurring.end()), occurring.end());
  for (Index& i : indices)
    if (i != none)
      i = static_cast<Index>(std::ranges::lower_bound(occurring, i) - occurring.begin());
  return occurring;
}

Soup extract(const Soup& whole, const std::vector<std::uint8_t>& used, Section begin, Section end) {
  const Index first_corner = whole.faces.first_corner(begin.face);
  const Index corners = whole.faces.first_corner(end.face) - first_corner;
  std::vector<Index> references;
  const auto refer = [&](std::span<const Index> all, Index from, Index to) {
    references.insert(references.end(), all.begin() + from, all.begin() + to);
  };
  refer(whole.faces.vertices(), first_corner, first_corner + corners);
  refer(whole.lines.items, whole.lines.starts[begin.line], whole.lines.starts[end.line]);
  refer(whole.points, begin.point, end.point);
  for (Index vertex = begin.vertex; vertex < end.vertex; ++vertex)
    if (used[vertex] == 0) references.push_back(vertex);
  const std::vector<Index> vertices = compact(references);

  Soup part{.positions = gather(whole.positions, vertices), .precision = whole.precision};
  std::span<const Index> rest = references;
  const auto take = [&](std::size_t size) {
    return std::exchange(rest, rest.subspan(size)).first(size);
  };
  for (Index f = begin.face; f < end.face; ++f) part.faces.push_back(take(whole.faces.degree(f)));
  for (Index l = begin.line; l < end.line; ++l) part.lines.push_back(take(whole.lines[l].size()));
  std::ranges::copy(take(end.point - begin.point), std::back_inserter(part.points));

  for (const Channel& all : whole.attributes) {
    Channel own{all.name, all.domain, all.width, all.blend, all.type};
    const auto first = all.rows.begin() + (all.domain == Domain::face ? begin.face : first_corner);
    own.rows = all.domain == Domain::vertex
                   ? gather(all.rows, vertices)
                   : std::vector(first, first + part.element_count(all.domain));
    for (const Index row : compact(own.rows)) {
      if (all.width == 0) own.texts.push_back(all.texts[row]);
      own.add_row(all.row(row));
    }
    if (own.row_count() > 0) part.attributes.set(std::move(own));
  }
  return part;
}

}  // namespace

std::vector<Soup> split(Soup whole, std::span<const Section> starts) {
  std::vector<Soup> parts(starts.size());
  if (parts.size() == 1) {
    parts[0] = std::move(whole);
    return parts;
  }
  const std::vector<std::uint8_t> used = used_vertices(whole);
  run_tasks(count(starts), [&](Index i) {
    parts[i] = extract(whole, used, starts[i],
                       i + 1 < starts.size() ? starts[i + 1] : Section::end_of(whole));
  });
  return parts;
}

}  // namespace hem
