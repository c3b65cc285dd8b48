#pragma once

// What a Mesh keeps in order to roll its edits back. Only the mesh module includes this.

#include <optional>

#include "hem/core/detect/tolerance.h"
#include "hem/core/mesh/kernel.h"
#include "hem/core/mesh/mesh.h"

namespace hem {

/// What one change overwrote. All else that it did was to append. Each entry is made before the
/// overwriting, so that a change can be rolled back from wherever it runs out of memory.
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
  std::vector<Halfedge> halfedges{};  ///< where one is there twice, the first is the older
  std::vector<Vertex> vertices{};
  std::vector<Index> face_halfedges{};  ///< of the faces in `arrays.replaced`
  std::string channel{};
  std::vector<Row> rows{};  ///< of that corner channel
  std::optional<Channels> channels{};
};

struct Mesh::Journal {
  std::vector<Change> changes{};
  /// The corner channels that were made only so that an edit can leave a seam in a coarser one.
  std::vector<std::string> lent{};
  std::vector<Index> held;  ///< the set of vertices that lines and points use
  Tolerance tolerance;
};

/// Brings the kernel in line with faces that were replaced or added. It looks only at those and at
/// their edges, so a change beside a vertex of many faces costs no more than elsewhere.
class Mesh::Relinker {
 public:
  Relinker(Mesh& mesh, Change& change);

  /// Throws Refusal if they are no oriented manifold. `change` can then still be rolled back.
  void run();

 private:
  /// What the change does at one vertex.
  struct Star {
    Index leaving = none, arriving = none;  // its border, if it has one
    Index gaps = 0;         // new ones between its edges: new corners, and a border that has moved
    Index some_gap = none;  // the half-edge that leaves along one of them
    bool has_new_border = false;
    bool is_untouched = false;  // it has old faces, and the new ones share no edge with them
  };

  Star& star_of(Index vertex);
  void save(Index halfedge);
  void save_vertices();
  std::vector<Index> find_or_add_halfedges();
  void detach_old_faces();
  void attach(Index face, std::span<const Index> halfedges);
  void find_borders();
  void close_fan(Index vertex, Star& star);
  Index check_fan(Index vertex, const Star& star) const;

  Mesh& mesh_;
  Kernel& kernel_;
  const Faces& faces_;
  Change& change_;
  std::vector<Index> made_;      // the faces that have new corners
  std::vector<Index> vertices_;  // those of the old faces and the new
  std::vector<Index> ranks_;     // in that set, of each new corner's vertex
  std::vector<Star> stars_;      // by rank
};

}  // namespace hem
