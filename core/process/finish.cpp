#include "hem/core/process/finish.h"

#include "hem/core/base/parallel.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

/// For each of some corners, the soup's corner to take its values from.
std::vector<Index> choose_sources(const Workpiece& work, std::span<const Index> faces) {
  const Soup& soup = work.soup;
  const Channel* normals = soup.attributes.find(channel::normal, Domain::corner);
  const Lists corners_at =
      normals == nullptr ? Lists() : corners_by_vertex(soup.faces.vertices(), soup.vertex_count());
  return tabulate<Index>(3 * count(faces), [&](Index i) {
    const Index corner = 3 * faces[i / 3] + i % 3;
    const Index given = work.given_corner(work.corners[corner].source);
    if (normals == nullptr || work.is_untouched(faces[i / 3]) ||
        corners_at[soup.faces.vertex(given)].size() > Workpiece::Fan::capacity)
      return given;
    const Vec3 own = work.normal(corner);
    const auto fit = [&](Index c) {
      return normals->rows[c] == none ? 0 : Vec3(normals->at(c).data()).dot(own);
    };
    const auto is_alike = [&](Index c) {
      return std::ranges::all_of(soup.attributes, [&](const Channel& channel) {
        return channel.domain != Domain::corner || is_shading(channel) ||
               channel.close_rows(channel.rows[c], channel.rows[given]);
      });
    };
    Index best = given;
    for (const Index c : corners_at[soup.faces.vertex(given)])
      if (fit(c) > fit(best) && is_alike(c)) best = c;
    return best;
  });
}

}  // namespace

Patch patch_of(const Workpiece& work) {
  Patch patch(work.soup);
  for (Index face = 0; face < work.soup.faces.size(); ++face) patch.remove_face(face);
  for (Index v = 0; v < count(work.points); ++v)
    if (work.first_corners[v] != none) patch.move_vertex(work.given_vertices[v], work.points[v]);
  const std::vector<Index> faces =
      indices_where(work.face_count(), [&](Index face) { return work.has_face(face); });
  const std::vector<Index> sources = choose_sources(work, faces);
  patch.reserve(count(faces), 3 * count(faces));
  for (Index i = 0; i < count(faces); ++i) {
    const auto corner = [&](Index k) {
      return Patch::Corner{work.given_vertices[work.from(3 * faces[i] + k)], sources[3 * i + k],
                           sources[3 * i + k]};
    };
    patch.add_face(work.given_faces[faces[i]], std::array{corner(0), corner(1), corner(2)});
  }
  return patch;
}

Soup applied_and_tidied(const Patch& patch, Soup soup) {
  const std::vector<std::uint8_t> was_faceted = faceted_faces(soup);
  const std::vector<std::uint8_t> was_used = used_vertices(soup);
  Origins origins = Origins::of(soup);
  patch.apply(soup, &origins);
  drop_abandoned_vertices(soup, was_used, origins);
  refit_normals(soup, [&](Index face) { return was_faceted[origins.faces[face]] != 0; });
  for (Channel& channel : soup.attributes) channel.drop_unused_rows();
  return soup;
}

}  // namespace hem
