#include "hem/core/process/smooth.h"

#include "hem/core/base/parallel.h"
#include "hem/core/process/parts.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// The filter spares large shapes, but a shell of few faces is all noise to it (Desbrun et al.
/// 1999).
void restore_volumes(const Soup& before, const std::vector<std::uint8_t>& moves, Soup& after) {
  const Partition shells = components(before);
  const std::vector<double> was = shell_volumes(before, shells);
  const std::vector<double> is = shell_volumes(after, shells);
  std::vector<Index> shell_of(before.vertex_count(), none);
  for (Index c = 0; c < before.faces.corner_count(); ++c)
    shell_of[before.faces.vertex(c)] = shells.class_of[before.faces.face_of(c)];
  const Lists members =
      group_by(count(shell_of), shells.size(), [&](Index v) { return shell_of[v]; });
  parallel_for(shells.size(), [&](Index shell) {
    if (!std::ranges::all_of(members[shell], [&](Index v) { return moves[v] != 0; })) return;
    Vec3 centre = Vec3::Zero();
    for (const Index v : members[shell]) centre += after.positions[v] / count(members[shell]);
    // One that has lost most of its volume had no shape but its noise, and is left as it was.
    const double growth = std::cbrt(was[shell] / is[shell]);
    for (const Index v : members[shell])
      after.positions[v] = growth > 0.5 && growth < 2
                               ? Vec3(centre + growth * (after.positions[v] - centre))
                               : before.positions[v];
  });
}

}  // namespace

std::vector<Vec3> smoothed_positions(const Soup& soup, std::span<const Index> chosen, int steps,
                                     const Progress& progress) {
  constexpr double shrink = 0.5, inflate = -0.53;
  constexpr double least_area = 0.02;  // for each squared side; equilateral triangles have 0.43
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  const Lists& around = adjacency.corners_at;
  const auto neighbours = tabulate<std::array<Index, 2>>(count(around.items), [&](Index i) {
    return std::array{faces.vertex(faces.next(around.items[i])),
                      faces.vertex(faces.previous(around.items[i]))};
  });
  std::vector<std::uint8_t> moves(soup.vertex_count());
  for (const Index v : chosen)
    moves[v] = !around[v].empty() && std::ranges::none_of(
                                         around[v], [&](Index c) { return adjacency.is_alone(c); })
                   ? 1
                   : 0;

  // Amid long slivers, the filter would throw a vertex far past its near neighbours.
  const std::vector<Index> filtered = indices_where(count(moves), [&](Index v) {
    double area = 0;
    double squares = 0;
    for (Index i = around.starts[v]; i < around.starts[v + 1]; ++i) {
      const Vec3 side = soup.positions[neighbours[i][0]] - soup.positions[v];
      area += side.cross(soup.positions[neighbours[i][1]] - soup.positions[v]).norm() / 2;
      squares += side.squaredNorm();
    }
    return moves[v] != 0 && area > least_area * squares;
  });

  Soup now{.positions = soup.positions, .faces = faces};
  std::vector<Vec3> next = now.positions;
  for (int pass = 0; pass < 2 * steps; ++pass, now.positions.swap(next)) {
    tell(progress, "smoothing", 0.5 * pass / steps);
    parallel_for(count(filtered), [&, &points = now.positions](Index item) {
      const Index v = filtered[item];
      Vec3 pull = Vec3::Zero();
      Vec3 normal = Vec3::Zero();
      for (Index i = around.starts[v]; i < around.starts[v + 1]; ++i) {
        pull += points[neighbours[i][0]] - points[v];
        normal +=
            (points[neighbours[i][0]] - points[v]).cross(points[neighbours[i][1]] - points[v]);
      }
      normal.normalize();
      next[v] = points[v] +
                (pass % 2 == 0 ? shrink : inflate) * normal.dot(pull) / count(around[v]) * normal;
    });
  }
  restore_volumes(soup, moves, now);
  return std::move(now.positions);
}

Defects smooth(Model& model, int steps, const Progress& progress) {
  Defects mended = repair_surfaces(model, progress);
  run_tasks(count(model.parts), [&](Index i) {
    Soup& soup = model.parts[i].soup;
    const std::vector<std::uint8_t> was_faceted = faceted_faces(soup);
    soup.positions = smoothed_positions(soup, tabulate<Index>(soup.vertex_count(), std::identity{}),
                                        steps, progress);
    const Channel* normals = soup.attributes.find(channel::normal);
    renew_normals(soup, [&](Index side, Index twin) {
      return was_faceted[soup.faces.face_of(side)] != 0 ||
             differs_across(soup, *normals, side, twin);
    });
  });
  return mended;
}

Defects smooth(Soup& soup, int steps, const Progress& progress) {
  return as_model(soup, [&](Model& model) { return smooth(model, steps, progress); });
}

}  // namespace hem
