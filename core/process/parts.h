#pragma once

#include "hem/core/repair/surface.h"

// What each way to change a model's resolution starts with.

namespace hem {

/// Repairs the surface of each part, and returns what that mended.
Defects repair_surfaces(Model& model, const Progress& progress);

/// Cuts the polygons of sound surfaces into triangles that are sound surfaces too.
void make_triangles(Model& model);

/// Appends the vertices of some defects of a soup, and those of their faces.
void append_vertices(const Soup& soup, const DefectList& defects, std::vector<Index>& vertices);

/// Borders that a change has brought together would pass for cracks, and the next repair would weld
/// them. This draws them back and lifts them, by a few times the tolerance.
void keep_borders_apart(Soup& soup);

/// Returns `work(model)` for a model of one soup, which it then has back.
auto as_model(Soup& soup, const auto& work) {
  Model model = make_model(std::move(soup));
  try {
    auto result = work(model);
    soup = std::move(model.parts[0].soup);
    return result;
  } catch (...) {
    soup = std::move(model.parts[0].soup);
    throw;
  }
}

}  // namespace hem
