#include "hem/core/repair/restitch.h"
#include "hem/core/soup/directions.h"

namespace hem {

void weld(const Survey& survey, const Stitching& stitching, std::span<const Index> cracks,
          Patch& patch) {
  const Faces& faces = survey.faces;
  DisjointSets sets(survey.soup.vertex_count());
  parallel_for(count(cracks), [&](Index i) {
    const Index side = cracks[i];
    const Index twin = stitching.twin[side];
    const bool same_way = survey.from(side) == survey.from(twin);
    sets.join(faces.vertex(side), faces.vertex(same_way ? twin : faces.next(twin)));
    sets.join(faces.vertex(faces.next(side)), faces.vertex(same_way ? faces.next(twin) : twin));
  });
  const std::vector<Index> merged = sets.leaders();
  const auto vertex_for = [&](Index corner) { return merged[faces.vertex(corner)]; };
  patch.relink_each(indices_where(faces.corner_count(),
                                  [&](Index c) { return vertex_for(c) != faces.vertex(c); }),
                    vertex_for);
}

void weld_and_cut(const Survey& survey, const Stitching& stitching, std::span<const Index> spots,
                  Patch& patch) {
  const Faces& faces = survey.faces;
  const Lists& corners_at = survey.adjacency().corners_at;
  const auto vertex_of = [&](Index corner) { return faces.vertex(corner); };
  const auto fan_of = [&](Index corner) { return stitching.fan[corner]; };
  const auto lowest_vertex = [&](std::span<const Index> fan) {
    return vertex_of(std::ranges::min(fan, {}, vertex_of));
  };

  // A spot with one fan gets one vertex, whatever happens elsewhere.
  std::vector<Index> sole_vertex = large_vector<Index>(survey.soup.vertex_count(), none);
  parallel_for(count(spots), [&](Index i) {
    const std::span<const Index> corners = corners_at[spots[i]];
    const auto is_in_first_fan = [&](Index c) {
      return fan_of(c) == corners[0] && !survey.is_malformed(faces.face_of(c));
    };
    if (!corners.empty() &&
        (!survey.is_suspect(spots[i]) || std::ranges::all_of(corners, is_in_first_fan)))
      sole_vertex[spots[i]] = lowest_vertex(corners);
  });
  const auto vertex_for = [&](Index corner) { return sole_vertex[survey.from(corner)]; };
  patch.relink_each(
      filter(survey.loose_sides(),
             [&](Index c) { return vertex_for(c) != none && vertex_for(c) != vertex_of(c); }),
      vertex_for);

  std::vector<std::uint8_t> taken(survey.soup.vertex_count());
  std::vector<Index> corners;
  for (const Index spot : filter(spots, [&](Index s) { return sole_vertex[s] == none; })) {
    corners.assign_range(corners_at[spot]);
    std::erase_if(corners, [&](Index c) { return survey.is_malformed(faces.face_of(c)); });
    std::ranges::sort(corners, {}, [&](Index c) { return std::pair(fan_of(c), c); });
    for_each_run(corners, fan_of, [&](std::span<const Index> fan) {
      Index vertex = lowest_vertex(fan);
      if (std::exchange(taken[vertex], 1) != 0) vertex = patch.copy_vertex(vertex);
      for (const Index corner : fan)
        if (vertex_of(corner) != vertex) patch.relink(corner, vertex);
    });
  }
}

void join_split_vertices(Soup& soup) {
  const Index given = soup.vertex_count();
  Patch patch(soup);
  bool has_more = false;
  if (const Survey survey(soup, {}); survey.has_shared_spots()) {
    // Corners that share a split vertex by chance are parted. A crowded edge is the file's own.
    const Stitching stitching = stitch(survey);
    std::vector<std::uint8_t> is_cracked(given);
    for (const Index side : find_cracks(survey, stitching))
      is_cracked[survey.from(side)] = is_cracked[survey.to(side)] = 1;
    for (const std::vector<Index>* sides :
         {&stitching.crowded_edges.items, &stitching.one_sided_cuts})
      for (const Index side : *sides)
        for (const Index spot : {survey.from(side), survey.to(side)})
          has_more |= std::exchange(is_cracked[spot], 0) != 0;
    weld_and_cut(survey, stitching,
                 indices_where(given, [&](Index spot) { return is_cracked[spot] != 0; }), patch);
  }
  if (patch.empty() && !has_more) return;
  patch.apply(soup);
  if (has_more) {
    Patch rest(soup);
    const Survey survey(soup, {});
    const Stitching stitching = stitch(survey);
    weld(survey, stitching, find_cracks(survey, stitching), rest);
    rest.apply(soup);
  }
  const std::vector<std::uint8_t> used = used_vertices(soup);
  keep_vertices(soup, indices_where(soup.vertex_count(), [&](Index v) { return used[v] != 0; }));
  if (!soup.lines.empty() || !soup.points.empty()) return;
  for (const std::string& name :
       channel_names(soup, [](const Channel& c) { return c.domain == Domain::corner; }))
    soup.attributes.remove_if(
        [&](const Channel& c) { return c.name == name && c.domain == Domain::vertex; });
}

}  // namespace hem
