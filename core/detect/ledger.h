#pragma once

#include "hem/core/detect/defect.h"
#include "hem/core/detect/shells.h"
#include "hem/core/detect/t_junctions.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Turns what the detectors find into located defects, in the indices that the soup had at first.
class Ledger {
 public:
  /// `origins` is read at each call, and may be null if the soup is unchanged.
  Ledger(Defects& defects, const Soup& soup, const Origins* origins = nullptr)
      : defects_(defects), soup_(soup), origins_(origins) {}

  void add_vertices(DefectKind kind, std::span<const Index> vertices);
  void add_faces(DefectKind kind, std::span<const Index> faces);
  void add_t_junctions(std::span<const TJunction> junctions);
  void add_cracks(const Stitching& stitching, std::span<const Index> sides);

  /// Non-manifold edges and vertices, and the cuts of one-sided surfaces.
  void add_cuts(const Survey& survey, const Stitching& stitching,
                std::span<const Index> non_manifold_vertices);

  void add_facing(const Stitching& stitching, const Facing& facing);
  void add_holes(const Lists& loops);

  /// Pairs of faces that cross, or single faces of buried shells.
  void add_self_intersections(const Lists& faces);

  void add(DefectKind kind, const Vec3& position, std::span<const Index> vertices,
           std::span<const Index> faces);

 private:
  void restate(std::span<Index> vertices, std::span<Index> faces) const;

  /// A defect at the middle of the first side, with that side's ends and the faces of all.
  void add_edge(DefectKind kind, std::span<const Index> sides);

  Defects& defects_;
  const Soup& soup_;
  const Origins* origins_;
  std::vector<Index> vertices_, faces_;
};

}  // namespace hem
