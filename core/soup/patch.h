#pragma once

#include <span>
#include <vector>

#include "hem/core/soup/excerpt.h"

namespace hem {

/// Where each element of a changed soup came from.
struct Origins {
  std::vector<Index> vertices;
  std::vector<Index> faces;

  /// Those of a soup that has not changed yet.
  static Origins of(const Soup& soup);
};

/// Removes the vertices that changes left without a use. `was_used` goes by their origins.
void drop_abandoned_vertices(Soup& soup, const std::vector<std::uint8_t>& was_used,
                             Origins& origins);

/// What it takes to bring a soup back from changes that only appended to it, or moved vertices.
struct Checkpoint {
  struct Face {
    Index face;
    Faces::Stretch corners;
  };
  struct Vertex {
    Index vertex;
    Vec3 position;
  };

  explicit Checkpoint(const Soup& soup);
  void restore(Soup& soup) const;

  Index vertex_count, face_count, corner_count;
  std::vector<Index> row_counts;  ///< of each channel
  std::vector<Face> replaced;     ///< ascending
  std::vector<Vertex> moved;
};

/// A set of local changes to a soup, all stated in its present indices and applied at once.
/// Attributes follow by themselves: every new element names the old ones that it stands for.
class Patch {
 public:
  /// One corner of an added face.
  struct Corner {
    Index vertex;
    Index source;       ///< the old corner whose values it takes, or the result of `blend_corners`
    Index side = none;  ///< the old side whose edge values the side from here takes
  };

  explicit Patch(const Soup& soup)
      : vertex_count_(soup.vertex_count()), corner_count_(soup.faces.corner_count()) {}

  /// Appends a vertex with the position and values of an old one, and returns its index.
  Index copy_vertex(Index vertex);

  /// Appends a vertex whose values are a weighted sum of old vertices', and returns its index.
  Index add_vertex(const Vec3& position, std::vector<Weight> vertices);

  void move_vertex(Index vertex, const Vec3& position) { moves_.push_back({vertex, position}); }

  /// Makes an old corner use another vertex. It keeps its values: where the two vertices differ in
  /// a channel, that channel gains a corner channel of the same name.
  void relink(Index corner, Index vertex) { relinks_.push_back({vertex, corner}); }

  /// The same for many corners, in parallel.
  void relink_each(std::span<const Index> corners, const std::function<Index(Index)>& vertex_for);

  /// Reverses a face that stays, keeping its first corner. Directions that then oppose it are
  /// turned.
  void reverse_face(Index face) { reversed_.push_back(face); }

  void remove_face(Index face) { removed_.push_back(face); }

  /// Adds a face with the values of `parent`, which may be `none`.
  void add_face(Index parent, std::span<const Corner> corners);

  /// The same, for a face that does not lie like its parent: directions are fitted to it.
  void add_turned_face(Index parent, std::span<const Corner> corners);

  /// A source for a new corner: a weighted sum of old ones.
  Index blend_corners(std::span<const Weight> corners);

  /// Makes room for so many more added faces, their corners, and blends of two corners. A large
  /// patch otherwise spends most of its time on growing.
  void reserve(Index faces, Index corners, Index blends = 0);

  bool empty() const;
  const std::vector<Index>& removed_faces() const { return removed_; }

  const std::vector<Corner>& relinks() const { return relinks_; }
  /// The parent of each added face.
  const std::vector<Index>& parents() const { return parents_; }

  /// A patch for an excerpt, restated for the soup that this was taken from.
  Patch in_terms_of(const Soup& whole, const Excerpt& excerpt) const;

  /// Sets `marks[v]` for each vertex of a face that the patch changes, adding marks for new
  /// vertices.
  void mark_touched(const Faces& faces, std::vector<std::uint8_t>& marks) const;

  /// Vertices keep their indices, even those that fall out of use, and faces keep their order.
  /// Added faces follow their parents.
  void apply(Soup& soup, Origins* origins = nullptr) const;

  /// Throws Error unless all that the patch names is there, and all positions are finite.
  void validate(const Soup& soup) const;

  /// Applies it in time that follows its own size, as a Mesh does. Faces keep their numbers and get
  /// new corners; a removed one has none, unless its first child takes its place. Returns the
  /// number of each added face. `soup` must be unpacked, and its seams must have corner channels.
  std::vector<Index> apply_in_place(Soup& soup, Checkpoint& before) const;

 private:
  std::span<const Weight> blend(Index source) const;
  std::vector<Index> add_blends(Channel& channel) const;
  bool disagrees_with_vertex(const Soup& soup, const Channel& channel, const Corner& corner) const;
  void copy_vertices(Soup& soup, Origins* origins) const;
  void move_seams_to_corners(Soup& soup) const;
  static void reverse_faces(Soup& soup, std::span<const Index> faces);
  std::vector<Index> order_of_faces(Index old_count) const;
  void replace_faces(Soup& soup, Origins* origins) const;

  Index vertex_count_;
  Index corner_count_;
  struct Blended {
    Index vertex;
    Vec3 position;
    std::vector<Weight> terms;
  };

  std::vector<Index> copied_;
  std::vector<Blended> blended_;  // those among the copies that then get values of their own
  struct Move {
    Index vertex;
    Vec3 position;
  };
  std::vector<Move> moves_;
  std::vector<Corner> relinks_;
  std::vector<Index> reversed_;
  std::vector<Index> removed_;
  std::vector<Index> parents_;  // of each added face
  std::vector<Index> turned_;   // the numbers of some added faces, ascending
  std::vector<Index> added_starts_{0};
  std::vector<Corner> added_corners_;
  std::vector<Index> blend_starts_{0};
  std::vector<Weight> blend_terms_;
};

}  // namespace hem
