#include "hem/core/soup/split.h"

#include <numeric>
#include "hem/core/base/sets.h"
#include "hem/core/soup/excerpt.h"

namespace hem {
namespace {

Soup extract(const Soup& whole, const std::vector<std::uint8_t>& used, Section begin, Section end) {
  Lists lines;
  for (Index line = begin.line; line < end.line; ++line) lines.push_back(whole.lines[line]);
  const std::vector<Index> points(whole.points.begin() + begin.point,
                                  whole.points.begin() + end.point);
  std::vector<Index> more = lines.items;
  more.append_range(points);
  for (Index vertex = begin.vertex; vertex < end.vertex; ++vertex)
    if (used[vertex] == 0) more.push_back(vertex);
  Excerpt part = excerpt(
      whole, tabulate<Index>(end.face - begin.face, [&](Index i) { return begin.face + i; }), more);
  part.take_along(std::move(lines), points);
  part.soup.attributes.remove_if([](const Channel& channel) { return channel.row_count() == 0; });
  return std::move(part.soup);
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
