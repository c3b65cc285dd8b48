#pragma once

#include "hem/core/base/sets.h"
#include "hem/core/detect/defect.h"
#include "hem/core/soup/patch.h"

namespace hem {

/// Which defects surface repair is to mend: all, or those of one kind at some vertices and faces.
class Scope {
 public:
  Scope() = default;
  Scope(DefectKind kind, std::span<const Defect> defects) : kind_(family(kind)) {
    for (const Defect& defect : defects) {
      vertices_.append_range(defect.vertices);
      faces_.append_range(defect.faces);
    }
    vertices_ = as_set(std::move(vertices_));
    faces_ = as_set(std::move(faces_));
  }

  /// Closing a T-junction or a hole takes closing the cracks at it.
  bool takes(DefectKind kind) const {
    return !kind_ || family(kind) == *kind_ ||
           (kind == DefectKind::crack &&
            (*kind_ == DefectKind::t_junction || *kind_ == DefectKind::hole));
  }

  // `origins` is empty while the soup is unchanged.
  bool has_vertex(const Origins& origins, Index vertex) const {
    return !kind_ ||
           contains(vertices_, origins.vertices.empty() ? vertex : origins.vertices[vertex]);
  }
  bool has_face(const Origins& origins, Index face) const {
    return !kind_ || contains(faces_, origins.faces.empty() ? face : origins.faces[face]);
  }

 private:
  /// One of the kinds that the same step mends.
  static DefectKind family(DefectKind kind) {
    using enum DefectKind;
    return kind == inside_out_shell                                ? flipped_face
           : kind == non_orientable || kind == non_manifold_vertex ? non_manifold_edge
                                                                   : kind;
  }

  std::optional<DefectKind> kind_;
  std::vector<Index> vertices_, faces_;
};

}  // namespace hem
