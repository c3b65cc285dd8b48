#include "hem/core/detect/shells.h"

#include <optional>

#include "hem/core/detect/surroundings.h"

namespace hem {
namespace {

/// With this share of its area in dissent, a shell's winding says nothing about what was meant.
constexpr double aimless_dissent = 0.25;

struct Bounds {
  Box box;
  void operator+=(const Bounds& other) { box.extend(other.box); }
};

std::vector<Bounds> shell_bounds(const Soup& soup, const Partition& shells) {
  return class_totals<Bounds>(shells, [&](Index face, Bounds& total) {
    for (const Index vertex : soup.faces[face]) total.box.extend(soup.positions[vertex]);
  });
}

}  // namespace

Facing find_facing(const Survey& survey, const Stitching& stitching) {
  const Soup& soup = survey.soup;
  const Partition& shells = stitching.shells;
  const std::vector<Stitching::Shell>& extents = stitching.measures;
  std::vector<std::uint8_t> is_open(shells.size());
  for (const Index side : stitching.border) is_open[shells.class_of[soup.faces.face_of(side)]] = 1;

  // Outer shells are settled first. One that is flat but for rounding has no inside.
  std::vector<Index> closed = indices_where(shells.size(), [&](Index s) {
    return is_open[s] == 0 && !survey.is_malformed(shells.leaders[s]) &&
           std::abs(extents[s].volume) > extents[s].area * survey.tolerance.noise / 2;
  });
  std::ranges::stable_sort(closed, {}, [&](Index s) { return -std::abs(extents[s].volume); });

  Facing facing;
  std::vector<std::uint8_t> turned(shells.size());
  std::vector<Bounds> boxes;
  Box inverted;  // around the shells that were cleanly inside out
  std::optional<Surroundings> surroundings;
  const auto is_enclosed = [&](Index shell, const auto& weight) {
    if (shells.size() == 1) return false;
    if (!surroundings) surroundings.emplace(survey, stitching, is_open, closed);
    return surroundings->encloses(shell, weight);
  };
  const auto as_settled = [&](Index s) { return turned[s] != 0 ? -1 : 1; };
  const auto as_inverted = [&](Index s) { return extents[s].dissent == 0 ? -1 : 0; };
  for (const Index shell : closed) {
    const bool inward = extents[shell].volume < 0;
    // A model that is inside out as a whole has cavities that face outward.
    const bool is_cavity = inward || extents[shell].dissent > aimless_dissent
                               ? is_enclosed(shell, as_settled)
                               : !boxes.empty() && inverted.contains(boxes[shell].box) &&
                                     is_enclosed(shell, as_inverted) &&
                                     is_enclosed(shell, as_settled);
    facing.cavities += is_cavity ? 1 : 0;
    turned[shell] = inward != is_cavity ? 1 : 0;
    if (!inward || is_cavity || extents[shell].dissent > 0) continue;
    if (boxes.empty()) boxes = shell_bounds(soup, shells);
    inverted.extend(boxes[shell].box);
  }

  facing.reversed = indices_where(soup.faces.size(), [&](Index face) {
    return stitching.against_shell[face] != turned[shells.class_of[face]];
  });
  const auto is_inside_out = [&](Index s) { return turned[s] != 0 && extents[s].dissent == 0; };
  facing.inside_out_shells = indices_where(shells.size(), is_inside_out);
  facing.flipped_faces =
      filter(facing.reversed, [&](Index face) { return !is_inside_out(shells.class_of[face]); });
  return facing;
}

}  // namespace hem
