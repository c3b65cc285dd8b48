#pragma once

#include "hem/apps/cli/conversion.h"
#include "hem/core/process/remesh.h"
#include "hem/core/process/simplify.h"
#include "hem/core/process/smooth.h"
#include "hem/core/process/subdivide.h"

// The commands that change a model's resolution, and the one that measures what they did.

namespace hem::cli {

struct ReshapeJob {
  enum class Kind : std::uint8_t { simplify, subdivide, remesh, smooth };

  Kind kind = Kind::simplify;
  Conversion conversion;
  std::optional<Goal> goal;
  bool json = false;
  SimplifyOptions simplify;
  SubdivideOptions subdivide;
  RemeshOptions remesh;
  int smoothing_steps = usual_smoothing_steps;
};

struct CompareJob {
  std::array<Path, 2> files;
  ReadOptions read;
  bool json = false;
};

int run_reshape(const ReshapeJob& job);
int run_compare(const CompareJob& job);

/// Writes NAME_LOD0, NAME_LOD1 and so on, each with a share of the triangles. Returns a line on
/// each.
std::string save_lods(Model model, const Conversion& job, std::span<const double> ratios);

}  // namespace hem::cli
