#include "hem/core/detect/defect.h"

#include <fmt/core.h>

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
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name(Goal goal) { return goal == Goal::solid ? "solid" : "surface"; }

void DefectList::push_back(const Defect& defect) {
  parts_.push_back(defect.part);
  positions_.push_back(defect.position);
  vertices_.push_back(defect.vertices);
  faces_.push_back(defect.faces);
}

void DefectList::append(DefectList others, Index part) {
  std::ranges::fill(others.parts_, part);
  if (empty()) {
    *this = std::move(others);
    return;
  }
  for (Index i = 0; i < others.size(); ++i) push_back(others[i]);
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

}  // namespace hem
