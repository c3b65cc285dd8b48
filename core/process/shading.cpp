#include "hem/core/process/shading.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/directions.h"

namespace hem {
namespace {

/// The cosine between a corner's normal and a unit vector; 1 if it has no normal.
double agreement(const Soup& soup, const Channel& normals, Index corner, const Vec3& direction) {
  const Index row = soup.row_at_corner(normals, corner);
  return row == none ? 1 : Vec3(normals.row(row).data()).normalized().dot(direction);
}

/// Normals of three or four decimals count as equal.
constexpr double same_direction = 1 - 2e-6;

}  // namespace

bool is_shading(const Channel& channel) {
  return holds_directions(channel) || channel.name == channel::tangent ||
         channel.name == channel::smoothing || channel.name.ends_with(":NORMAL") ||
         channel.name.ends_with(":TANGENT");  // of morph targets
}

std::vector<std::uint8_t> faceted_faces(const Soup& soup) {
  const Channel* normals = soup.attributes.find(channel::normal);
  if (normals == nullptr) return {};
  std::vector<Index> first_row(soup.vertex_count(), none);
  std::vector<std::uint8_t> is_split(soup.vertex_count());
  for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
    const Index vertex = soup.faces.vertex(corner);
    const Index row = soup.row_at_corner(*normals, corner);
    if (first_row[vertex] == none) first_row[vertex] = row;
    if (!normals->close_rows(first_row[vertex], row)) is_split[vertex] = 1;
  }
  return tabulate<std::uint8_t>(soup.faces.size(), [&](Index face) {
    const Vec3 own = soup.area_vector(face).normalized();
    return std::ranges::any_of(soup.faces[face], [&](Index v) { return is_split[v] != 0; }) &&
           std::ranges::all_of(soup.faces.corners(face), [&](Index c) {
             return agreement(soup, *normals, c, own) > same_direction;
           });
  });
}

void refit_normals(Soup& soup, const std::function<bool(Index)>& is_faceted) {
  const Channel* given = soup.attributes.find(channel::normal);
  if (given == nullptr) return;
  const std::vector<Index> unfit = indices_where(soup.faces.corner_count(), [&](Index corner) {
    const Index face = soup.faces.face_of(corner);
    return agreement(soup, *given, corner, soup.area_vector(face).normalized()) <
           (is_faceted(face) ? same_direction : 0);
  });
  if (unfit.empty()) return;
  Channel& normals = corner_channel(soup, *given);
  for_each_run(
      unfit, [&](Index corner) { return soup.faces.face_of(corner); },
      [&](std::span<const Index> corners) {
        const Vec3 own = soup.area_vector(soup.faces.face_of(corners[0])).normalized();
        const Index row = normals.add_row({own.data(), 3});
        for (const Index corner : corners) normals.rows[corner] = row;
      });
}

void renew_normals(Soup& soup, const std::function<bool(Index, Index)>& is_hard) {
  if (soup.attributes.find(channel::normal) == nullptr) return;
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  DisjointSets sets(faces.corner_count());
  parallel_for(faces.corner_count(), [&](Index side) {
    if (adjacency.is_pair(side) && !is_hard(side, adjacency.radial[side]))
      sets.join(side, faces.next(adjacency.radial[side]));
  });
  Partition fans(sets.leaders());
  Channel normals = make_channel(channel::normal, Domain::corner, 3, Scalar::float32);
  normals.values = large_vector<double>(std::size_t{3} * fans.size());
  const auto normal_of = [&](std::size_t fan) {
    return Eigen::Map<Vec3>(&normals.values[3 * fan]);
  };
  const auto face_normals =
      tabulate<Vec3>(faces.size(), [&](Index face) { return soup.area_vector(face).normalized(); });
  parallel_for(soup.vertex_count(), [&](Index vertex) {
    for (const Index c : adjacency.corners_at[vertex])
      normal_of(fans.class_of[c]) +=
          angle_between(soup.side_vector(c), -soup.side_vector(faces.previous(c))) *
          face_normals[faces.face_of(c)];
  });
  parallel_for(fans.size(), [&](Index fan) { normal_of(fan).normalize(); });
  normals.rows = std::move(fans.class_of);
  soup.attributes.remove_if([](const Channel& c) { return c.name == channel::normal; });
  soup.attributes.set(std::move(normals));
}

double attribute_bytes(const Soup& soup) {
  double bytes = 0;
  for (const Channel& channel : soup.attributes) bytes += 2 * sizeof(Index) + 4.0 * channel.width;
  return bytes;
}

}  // namespace hem
