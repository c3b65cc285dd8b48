#pragma once

#include <optional>

#include "hem/core/check/check.h"
#include "hem/core/mesh/mesh.h"
#include "hem/core/soup/face_tree.h"

namespace hem::edit {

/// One part of a document: a Mesh if it can be one, and otherwise the soup as it is.
class Body {
 public:
  explicit Body(Soup soup);

  bool is_manifold() const { return obstacle_.empty(); }
  /// Throws Refusal, with what stands in the way, if it is no manifold.
  Mesh& mesh();
  const Mesh& mesh() const;

  // As a Mesh has them, for either.
  const Soup& arrays() const { return is_manifold() ? mesh_.arrays() : soup_; }
  Soup to_soup(Origins* origins = nullptr) const;
  const FaceTree& tree();
  bool has_vertex(Index vertex) const {
    return is_manifold() ? mesh_.has_vertex(vertex) : vertex < soup_.vertex_count();
  }
  bool has_face(Index face) const {
    return is_manifold() ? mesh_.has_face(face) : face < soup_.faces.size();
  }
  std::vector<Index> faces() const;

 private:
  std::string obstacle_;
  Mesh mesh_;
  Soup soup_;
  std::optional<FaceTree> tree_;  // of the soup
};

/// The cheaper goal under which `check` looks for a kind of defect.
inline Goal goal_that_finds(DefectKind kind) {
  return matters_to(Goal::surface, kind) ? Goal::surface : Goal::solid;
}

/// A body as it is now, to check while edits go on.
struct Snapshot {
  explicit Snapshot(const Body& body);

  /// Its defects, under the body's numbers.
  Defects check(Goal goal) const;
  /// Defects of `model`, under the body's numbers.
  Defects renumbered(Defects found) const;

  Origins origins;
  Model model;
};

}  // namespace hem::edit
