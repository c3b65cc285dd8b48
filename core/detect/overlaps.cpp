#include "hem/core/detect/overlaps.h"

#include "hem/core/base/sets.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/geometry/winding.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// The triangles of a soup that have some area, and the face of each.
struct Facets {
  std::vector<Triangle> triangles;
  std::vector<Index> faces;

  void keep(const auto& holds) {
    const std::vector<Index> kept = indices_where(count(faces), holds);
    if (kept.size() == faces.size()) return;
    triangles = gather(triangles, kept);
    faces = gather(faces, kept);
  }
};

Facets facets_of(const Soup& soup, const Origins* origins) {
  std::vector<Index> first_copy;
  if (origins != nullptr)
    first_copy =
        first_equal(soup.vertex_count(), [&](Index v) { return std::array{origins->vertices[v]}; });
  Facets facets{corner_triangles(soup), {}};
  facets.faces = tabulate<Index>(count(facets.triangles), [&](Index t) {
    const Index face = soup.faces.face_of(facets.triangles[t][0]);
    for (Index& corner : facets.triangles[t])
      corner =
          origins == nullptr ? soup.faces.vertex(corner) : first_copy[soup.faces.vertex(corner)];
    return face;
  });
  facets.keep([&](Index t) {
    const auto [a, b, c] = corners_of(soup.positions, facets.triangles[t]);
    return !collinear(a, b, c);
  });
  return facets;
}

/// One face of each closed shell that nothing crosses, and that has solid on both sides.
std::vector<Index> find_buried_shells(const Soup& soup, Facets facets, const Lists& borders,
                                      const Lists& crossed) {
  const Partition all = components(soup);
  if (all.size() < 2) return {};
  std::vector<bool> is_open(all.size());
  std::vector<bool> is_crossed(all.size());
  for (const Index side : borders.items) is_open[all.class_of[soup.faces.face_of(side)]] = true;
  for (const Index face : crossed.items) is_crossed[all.class_of[face]] = true;
  facets.keep([&](Index t) { return !is_open[all.class_of[facets.faces[t]]]; });
  const Partition shells = Partition::by_label(gather(all.class_of, facets.faces), all.size());

  const auto corners = [&](Index shell) {
    return corners_of(soup.positions, facets.triangles[shells.leaders[shell]]);
  };
  const auto windings =
      find_windings(soup.positions, facets.triangles, shells,
                    tabulate<ExactPoint>(shells.size(), [&](Index shell) {
                      const auto [a, b, c] = corners(shell);
                      return ExactPoint::centroid(ExactPoint(a), ExactPoint(b), ExactPoint(c));
                    }));
  return collect<Index>(shells.size(), [&](Index shell, std::vector<Index>& out) {
    const auto [a, b, c] = corners(shell);
    int in_front = probe_side(a, b, c) > 0 ? 0 : -1;
    for (const Winding& winding : windings[shell]) in_front += winding.turns;
    const Index face = facets.faces[shells.leaders[shell]];
    if (in_front != 0 && !is_crossed[all.class_of[face]]) out.push_back(face);
  });
}

}  // namespace

Lists find_self_intersections(const Soup& soup, const Lists& borders, const Origins* origins) {
  Facets facets = facets_of(soup, origins);
  std::vector<Crossing> pairs = find_crossings(soup.positions, facets.triangles);
  for (Crossing& pair : pairs) pair = {facets.faces[pair[0]], facets.faces[pair[1]]};
  Lists found;
  for (const Crossing& pair : as_set(std::move(pairs))) found.push_back(pair);
  for (const Index face : find_buried_shells(soup, std::move(facets), borders, found))
    found.push_back({&face, 1});
  return found;
}

Vec3 where_faces_meet(const Soup& soup, std::span<const Index> faces) {
  std::array<std::vector<Corners>, 2> triangles;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    std::vector<Triangle> own;
    append_corner_triangles(soup, faces[i], own);
    for (const auto& [a, b, c] : own)
      triangles[i].push_back(
          {soup.corner_position(a), soup.corner_position(b), soup.corner_position(c)});
    std::erase_if(triangles[i], [](const Corners& t) { return std::apply(collinear, t); });
  }
  for (const Corners& s : triangles[0])
    for (const Corners& t : triangles[1])
      for (const std::vector<Cut>& cuts : cuts_between(s, t))
        if (!cuts.empty()) return (cuts[0].from.rounded() + cuts[0].to.rounded()) / 2;
  return soup.centre(faces[0]);
}

}  // namespace hem
