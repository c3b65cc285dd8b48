#pragma once

#include <map>

#include "hem/render/export/options.h"

namespace hem {

/// What a model costs in one form. Each part counts once.
struct FormStats {
  std::string name;
  std::size_t vertices = 0, indices = 0, bytes = 0;
  std::size_t triangles = 0;
  std::size_t cache_misses = 0;  ///< in a cache of the last 16 vertices
};

struct ExportStats {
  std::size_t mesh_vertices = 0;              ///< that faces, lines or points use
  std::map<std::string, std::size_t> splits;  ///< how many each attribute adds to them
  std::vector<FormStats> forms;
};

/// Flattens a model into each form, with the attributes and normals that the options ask for.
ExportStats compare_forms(const Model& model, const ExportOptions& options = {});

}  // namespace hem
