#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hem/core/base/lists.h"
#include "hem/core/geometry/vec.h"

namespace hem {

enum class DefectKind : std::uint8_t {
  non_finite_vertex,
  degenerate_face,
  duplicate_face,
  crack,
  t_junction,
  flipped_face,
  inside_out_shell,
  non_orientable,
  non_manifold_edge,
  non_manifold_vertex,
  hole,
  self_intersection,
  unused_vertex,
  sliver_face,
  non_planar_face,
  missing_resource,
};

inline constexpr auto defect_kinds = [] {
  std::array<DefectKind, static_cast<std::size_t>(DefectKind::missing_resource) + 1> kinds{};
  for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = static_cast<DefectKind>(i);
  return kinds;
}();

/// What a mesh is for: a surface to render and edit, or a solid to print or simulate.
enum class Goal : std::uint8_t { surface, solid };

/// The name used in reports and options, such as "t_junction".
std::string_view name(DefectKind kind);
std::string_view name(Goal goal);

/// Notes are worth knowing, but do not fail a check unless it is strict.
constexpr bool is_note(DefectKind kind) { return kind >= DefectKind::unused_vertex; }

constexpr bool matters_to(Goal goal, DefectKind kind) {
  return goal == Goal::solid || (kind != DefectKind::hole && kind != DefectKind::self_intersection);
}

/// One defect. docs/defects.md says what `vertices` and `faces` hold for each kind.
struct Defect {
  Index part = 0;
  Vec3 position;
  std::span<const Index> vertices;
  std::span<const Index> faces;
};

/// The elements of a defect, such as "vertex 8 in edge 0-1".
std::string describe(DefectKind kind, const Defect& defect);

/// Defects of one kind, in flat arrays, since an unwelded soup has one at every edge.
class DefectList {
 public:
  Index size() const { return count(entries_); }
  bool empty() const { return entries_.empty(); }

  /// The spans stay valid until the list changes.
  Defect operator[](Index i) const;

  void push_back(const Defect& defect);

  /// Fills in the vertices and faces of the i-th of some defects, and returns its position.
  using Describe = std::function<Vec3(Index i, std::span<Index> vertices, std::span<Index> faces)>;

  /// Adds `size` defects of part 0, in parallel, which have so many vertices and faces each.
  void add_each(Index size, Index vertex_count, Index face_count, const Describe& describe);

  void append(DefectList others, Index part);

  /// Replaces each vertex and face by its entry in these.
  void renumber(std::span<const Index> vertices, std::span<const Index> faces);

 private:
  struct Entry {
    Vec3 position;
    Index part;
    Index start, vertex_count, face_count;  // in `indices_`, its vertices and then its faces
  };

  std::vector<Entry> entries_;
  std::vector<Index> indices_;
};

/// Defects by kind.
class Defects {
 public:
  DefectList& operator[](DefectKind kind) { return lists_[std::to_underlying(kind)]; }
  const DefectList& operator[](DefectKind kind) const { return lists_[std::to_underlying(kind)]; }

  bool empty() const;

  /// Adds all of `others`, as defects of the given part.
  void append(Defects others, Index part);

  /// Such as "crack (12), t_junction (1)".
  std::string summary() const;

 private:
  std::array<DefectList, defect_kinds.size()> lists_;
};

}  // namespace hem
