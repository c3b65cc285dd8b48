#include "hem/core/soup/excerpt.h"

#include "hem/core/base/sets.h"

namespace hem {
namespace {

Channel channel_of(const Channel& whole, std::span<const Index> elements) {
  Channel part{whole.name, whole.domain, whole.width, whole.blend, whole.type};
  part.rows = gather(whole.rows, elements);
  const std::vector<Index> rows = rank_all(part.rows);
  const Index width = whole.width;
  if (width == 0) part.texts = gather(whole.texts, rows);
  part.values = tabulate<double>(width * count(rows),
                                 [&](Index i) { return whole.row(rows[i / width])[i % width]; });
  return part;
}

}  // namespace

void Excerpt::take_along(Lists lines, std::vector<Index> points) {
  soup.lines = std::move(lines);
  soup.points = std::move(points);
  for (std::vector<Index>* used : {&soup.lines.items, &soup.points})
    for (Index& vertex : *used) vertex = rank(vertices, vertex);
}

Excerpt excerpt(const Soup& whole, std::vector<Index> faces, std::span<const Index> more_vertices) {
  Excerpt part;
  Lists polygons;
  polygons.starts = offsets(count(faces), [&](Index i) { return whole.faces.degree(faces[i]); });
  part.corners = large_vector<Index>(polygons.starts.back());
  parallel_for(count(faces), [&](Index i) {
    std::ranges::copy(whole.faces.corners(faces[i]), part.corners.begin() + polygons.starts[i]);
  });
  polygons.items = tabulate<Index>(count(part.corners),
                                   [&](Index c) { return whole.faces.vertex(part.corners[c]); });
  polygons.items.append_range(more_vertices);
  part.vertices = rank_all(polygons.items);
  polygons.items.resize(part.corners.size());
  part.faces = std::move(faces);
  part.soup = {.positions = gather(whole.positions, part.vertices),
               .faces = Faces(std::move(polygons)),
               .precision = whole.precision};
  for (const Channel& channel : whole.attributes)
    part.soup.attributes.set(channel_of(channel, channel.domain == Domain::vertex ? part.vertices
                                                 : channel.domain == Domain::face ? part.faces
                                                                                  : part.corners));
  return part;
}

}  // namespace hem
