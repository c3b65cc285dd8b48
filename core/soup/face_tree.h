#pragma once

#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// Finds faces by place, and keeps up with a Mesh's edits. Searches may visit more faces than they
/// ask for, but never one without corners.
class FaceTree {
 public:
  explicit FaceTree(const Soup& soup);

  /// Takes in a face that has changed, or the next new one. That is found through `neighbour`.
  void update(const Soup& soup, Index face, Index neighbour);
  /// Forgets the faces from this number on.
  void truncate(Index faces);
  /// Whether so many faces would be better served by a new tree.
  bool is_outgrown_by(Index faces) const;

  /// Visits the faces in the boxes that pass `enter(box)`.
  template <class Enter, class Visit>
  void search(const Soup& soup, const Enter& enter, const Visit& visit) const {
    tree_.search(enter, [&](Index host) {
      for (Index face = host; face != none; face = next_[face])
        if (soup.faces.degree(face) > 0) visit(face);
    });
  }

 private:
  Bvh tree_;
  // A new face becomes the guest of an item of the tree, which lists its guests newest first.
  std::vector<Index> next_;
  std::vector<Index> hosts_;  // of the guests
};

/// The box around a face; empty if it is not finite.
Box face_bounds(const Soup& soup, Index face);

}  // namespace hem
