#include "hem/core/process/parts.h"

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/detect/tolerance.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

Defects make_manifold(Soup& soup, const Progress& progress) {
  SurfaceReport report = repair_surface(soup, {.progress = progress});
  if (!report.settled)
    throw Error("the surface cannot be made a manifold; 'hem repair --solid' rebuilds it");
  return std::move(report.mended);
}

}  // namespace

Defects repair_surfaces(Model& model, const Progress& progress) {
  std::vector<Defects> found(model.parts.size());
  run_tasks(count(found),
            [&](Index i) { found[i] = make_manifold(model.parts[i].soup, progress); });
  Defects all;
  for (Index i = 0; i < count(found); ++i) all.append(std::move(found[i]), i);
  return all;
}

void append_vertices(const Soup& soup, const DefectList& defects, std::vector<Index>& vertices) {
  for (Index i = 0; i < defects.size(); ++i) {
    vertices.append_range(defects[i].vertices);
    for (const Index face : defects[i].faces) vertices.append_range(soup.faces[face]);
  }
}

void keep_borders_apart(Soup& soup) {
  constexpr int most_rounds = 12;
  for (int round = 0; round < most_rounds; ++round) {
    std::optional<Soup> mended;
    const Defects found = rehearse_surface_repair(soup, {}, mended).mended;
    std::vector<Index> troubled;
    for (const DefectKind kind : {DefectKind::crack, DefectKind::t_junction,
                                  DefectKind::degenerate_face, DefectKind::duplicate_face,
                                  DefectKind::non_manifold_edge, DefectKind::non_manifold_vertex})
      append_vertices(soup, found[kind], troubled);
    if (troubled.empty()) return;
    troubled = as_set(std::move(troubled));
    const double step = 2 * tolerance_for(soup).gap;
    const Lists corners_at = corners_by_vertex(soup.faces.vertices(), soup.vertex_count());
    for (const Index vertex : troubled) {
      Vec3 inward = Vec3::Zero();
      Vec3 outward = Vec3::Zero();  // for sheets that lie back to back
      for (const Index corner : corners_at[vertex]) {
        inward += (soup.centre(soup.faces.face_of(corner)) - soup.positions[vertex]) /
                  count(corners_at[vertex]);
        outward += soup.area_vector(soup.faces.face_of(corner));
      }
      // Neighbours and twins must not all go the same way.
      const double length =
          step * (1 + round) *
          (0.5 + static_cast<double>(hash_of(vertex, static_cast<Index>(round)) >> 56) / 256);
      soup.positions[vertex] +=
          std::fmin(length / inward.norm(), 0.3) * inward + length * outward.normalized();
    }
  }
}

void make_triangles(Model& model) {
  run_tasks(count(model.parts), [&](Index i) {
    Soup& soup = model.parts[i].soup;
    if (soup.faces.all_triangles()) return;
    triangulate(soup);
    // A polygon may have left no choice but a flat triangle or a double edge.
    make_manifold(soup, {});
  });
}

}  // namespace hem
