#include "hem/core/detect/defect.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <utility>

#include "hem/core/base/parallel.h"

namespace hem {

std::string_view name(DefectKind kind) {
  static constexpr std::array<std::string_view, defect_kinds.size()> names{"non_finite_vertex",
                                                                           "degenerate_face",
                                                                           "duplicate_face",
                                                                           "crack",
                                                                           "t_junction",
                                                                           "flipped_face",
                                                                           "inside_out_shell",
                                                                           "non_orientable",
                                                                           "non_manifold_edge",
                                                                           "non_manifold_vertex",
                                                                           "hole",
                                                                           "self_intersection",
                                                                           "unused_vertex",
                                                                           "sliver_face",
                                                                           "non_planar_face",
                                                                           "missing_resource"};
  return names[std::to_underlying(kind)];
}

std::string_view name(Goal goal) { return goal == Goal::solid ? "solid" : "surface"; }

Defect DefectList::operator[](Index i) const {
  const auto& [position, part, start, vertex_count, face_count] = entries_[i];
  const std::span<const Index> own = std::span(indices_).subspan(start);
  return {part, position, own.first(vertex_count), own.subspan(vertex_count, face_count)};
}

void DefectList::push_back(const Defect& defect) {
  entries_.push_back(
      {defect.position, defect.part, count(indices_), count(defect.vertices), count(defect.faces)});
  for (const Index vertex : defect.vertices) indices_.push_back(vertex);
  for (const Index face : defect.faces) indices_.push_back(face);
}

void DefectList::add_each(Index size, Index vertex_count, Index face_count,
                          const Describe& describe) {
  const Index first = count(entries_);
  const Index base = count(indices_);
  const Index stride = vertex_count + face_count;
  const auto lengthen = [](auto& values, std::size_t length) {
    reserve_large(values, length);
    values.resize(length);
  };
  lengthen(entries_, first + size);
  lengthen(indices_, base + std::size_t{stride} * size);
  parallel_for(size, [&](Index i) {
    const Index start = base + stride * i;
    const std::span<Index> own = std::span(indices_).subspan(start, stride);
    entries_[first + i] = {describe(i, own.first(vertex_count), own.last(face_count)), 0, start,
                           vertex_count, face_count};
  });
}

void DefectList::append(DefectList others, Index part) {
  for (Entry& entry : others.entries_) entry.part = part;
  if (empty()) {
    *this = std::move(others);
    return;
  }
  for (Index i = 0; i < others.size(); ++i) push_back(others[i]);
}

void DefectList::renumber(std::span<const Index> vertices, std::span<const Index> faces) {
  parallel_for(size(), [&](Index i) {
    const Entry& entry = entries_[i];
    const auto own =
        std::span(indices_).subspan(entry.start, entry.vertex_count + entry.face_count);
    for (Index& vertex : own.first(entry.vertex_count)) vertex = vertices[vertex];
    for (Index& face : own.last(entry.face_count)) face = faces[face];
  });
}

void Defects::append(Defects others, Index part) {
  for (const DefectKind kind : defect_kinds) (*this)[kind].append(std::move(others[kind]), part);
}

bool Defects::empty() const { return std::ranges::all_of(lists_, &DefectList::empty); }

std::string Defects::summary() const {
  std::string text;
  for (const DefectKind kind : defect_kinds)
    if (const Index size = (*this)[kind].size(); size > 0)
      text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", name(kind), size);
  return text;
}

std::string describe(DefectKind kind, const Defect& defect) {
  using enum DefectKind;
  const auto& v = defect.vertices;
  switch (kind) {
    case non_finite_vertex:
    case non_manifold_vertex:
    case unused_vertex: return fmt::format("vertex {}", v[0]);
    case crack: return fmt::format("edges {}-{} and {}-{}", v[0], v[1], v[2], v[3]);
    case t_junction: return fmt::format("vertex {} in edge {}-{}", v[0], v[1], v[2]);
    case non_orientable:
    case non_manifold_edge: return fmt::format("edge {}-{}", v[0], v[1]);
    case inside_out_shell: return fmt::format("the shell of face {}", defect.faces[0]);
    case hole: return fmt::format("{} edges from vertex {}", v.size(), v[0]);
    case self_intersection:
      return defect.faces.size() == 1
                 ? fmt::format("the buried shell of face {}", defect.faces[0])
                 : fmt::format("faces {} and {}", defect.faces[0], defect.faces[1]);
    case missing_resource: return "a companion file";
    default: return fmt::format("face {}", defect.faces[0]);
  }
}

}  // namespace hem
