#pragma once

#include "hem/core/base/partition.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/solid/skin.h"

namespace hem {

/// What counts as inside.
enum class Inside : std::uint8_t {
  /// Within any shell, whichever way that faces, unless it is a cavity in the others.
  any_shell,
  /// Wherever the surface as a whole winds positively. Slivers that rounding turned over vanish.
  positive,
};

struct Union {
  bool has_changed = false;
  /// A source of each region that was dropped for being inside.
  std::vector<Index> buried;
  /// The sources of flaps that were dropped for having the outside on both sides, and the width of
  /// the piece that was.
  std::vector<std::pair<Index, double>> flaps;
};

/// Cuts a welded skin along all of its crossings, keeps the boundary of what is inside, facing
/// outward, and rounds the new vertices. `shells` sorts the triangles into sets that are closed.
Union unite(Skin& skin, const Partition& shells, std::span<const Crossing> crossings, Inside inside,
            const Progress& progress);

}  // namespace hem
