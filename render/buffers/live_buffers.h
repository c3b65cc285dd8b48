#pragma once

#include <map>

#include "hem/core/mesh/mesh.h"
#include "hem/render/buffers/flatten.h"

namespace hem {

/// Render buffers that follow a Mesh's edits, at a cost in proportion to each. They are split as
/// `flatten` splits them, but are not reordered, and have spare slots. Unused slots draw nothing.
class LiveBuffers {
 public:
  /// `soup` may be a Mesh's arrays.
  LiveBuffers(const Soup& soup, const FlattenOptions& options);

  /// Catches up with edits, or with their undoing.
  void update(const Mesh& mesh, const Touched& touched);

  const RenderBuffers& buffers() const { return buffers_; }
  /// The edges of the polygons, as lines in the same index buffer.
  DrawRange edges() const {
    return {Primitive::lines, none, 3 * triangles_.capacity(), 6 * triangles_.used};
  }

  struct Stretch {
    Index first, size;
  };
  /// What a copy on the GPU lacks.
  struct Stale {
    bool is_all = true;  ///< the arrays have grown
    std::vector<Stretch> vertices{}, indices{};
  };
  /// What has been written since the last call.
  Stale take_stale();

 private:
  /// Slots in a buffer, each listed under the vertex or face that owns it.
  struct Slots {
    std::vector<Index> first;  // by owner
    std::vector<Index> next;   // by slot
    Index used = 0;            // all from here on are spare
    std::vector<Index> written;

    Index capacity() const { return count(next); }
    /// Reuses a free slot, or takes a spare one.
    Index take(Index owner, std::vector<Index>& free);
    template <class Visit>
    void release(Index owner, const Visit& visit);
  };

  void rewrite(const Soup& soup, std::vector<Index> faces,
               const std::function<bool(Index)>& is_stale);
  void make_room(const RenderBuffers& fresh);
  void copy_vertex(const RenderBuffers& fresh, Index from, Index to);
  void release_face(Index face);

  FlattenOptions options_;
  RenderBuffers buffers_;
  Slots vertices_, triangles_;
  std::vector<Index> free_vertices_;
  std::map<Index, std::vector<Index>> free_triangles_;  // by material
  std::vector<Index> slot_of_corner_;
  bool has_grown_ = true;
};

}  // namespace hem
