#pragma once

// What a Mesh keeps in order to roll its edits back. Only the mesh module includes this.

#include <optional>

#include "hem/core/detect/tolerance.h"
#include "hem/core/mesh/kernel.h"
#include "hem/core/mesh/mesh.h"

namespace hem {

/// What one change overwrote. All else that it did was to append.
struct Mesh::Change {
  struct Halfedge {
    Index halfedge, corner;
    Kernel::Halfedge links;
  };
  struct Vertex {
    Index vertex, halfedge;
    bool is_deleted;
  };
  struct Row {
    Index corner, row;
  };
  struct Channels {
    Attributes attributes;
    std::vector<std::string> lent;
  };

  Checkpoint arrays;
  Index edge_count;
  std::vector<Halfedge> halfedges{};
  std::vector<Vertex> vertices{};
  std::vector<Index> face_halfedges{};  ///< of the faces in `arrays.replaced`
  std::string channel{};
  std::vector<Row> rows{};  ///< of that corner channel
  std::shared_ptr<const Channels> channels{};
};

struct Mesh::Journal {
  std::vector<Change> changes;
  /// The corner channels that were made only so that an edit can leave a seam in a coarser one.
  std::vector<std::string> lent;
  std::vector<Index> held;  ///< the set of vertices that lines and points use
  Tolerance tolerance;
};

/// Brings the kernel in line with faces that were replaced or added.
class Mesh::Relinker {
 public:
  Relinker(Mesh& mesh, Change& change);

  /// Throws Refusal if they are no oriented manifold. `change` can then still be rolled back.
  void run();

 private:
  /// What is left at a vertex: the number of its edges, and the half-edge to start from.
  struct Star {
    Index edges = 0;
    Index first = none;
  };

  void save_surroundings();
  void detach_old_faces();
  std::vector<Index> find_or_add_halfedges();
  Index find_or_add_halfedge(Index from, Index to);
  void attach(Index face, std::span<const Index> halfedges);
  std::vector<Star> stars() const;
  void close_fan(Index vertex, const Star& star);

  Mesh& mesh_;
  Kernel& kernel_;
  const Faces& faces_;
  Change& change_;
  std::vector<Index> made_;        // the faces that have new corners
  std::vector<Index> vertices_;    // those of the old faces and the new
  std::vector<Index> ranks_;       // in that set, of each new corner's vertex
  Lists spokes_;                   // the old half-edges that leave each, by the vertex they lead to
  std::vector<Index> new_starts_;  // the rank of the vertex that each new half-edge leaves
};

}  // namespace hem
