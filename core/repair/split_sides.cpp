#include "hem/core/repair/split_sides.h"

namespace hem {
namespace {

using Corner = Patch::Corner;

/// A triangle's three corners, and the corners inserted after each.
struct Outline {
  std::array<Corner, 3> corners;
  std::array<std::span<const Corner>, 3> inserted;
};

Corner on_new_side(Corner corner) {
  corner.side = none;
  return corner;
}

/// Fans the side with the most insertions from the corner opposite it. The two outer triangles of
/// the fan hold the other sides, and are cut in turn. No piece is flat, whatever the shape.
void cut_triangle(const Outline& outline, Index parent, Patch& patch) {
  const auto base = static_cast<std::size_t>(
      std::ranges::max_element(outline.inserted, {}, &std::span<const Corner>::size) -
      outline.inserted.begin());
  const std::span<const Corner> along = outline.inserted[base];
  if (along.empty()) {
    patch.add_face(parent, outline.corners);
    return;
  }
  const std::size_t next = (base + 1) % 3;
  const std::size_t apex = (base + 2) % 3;
  const Corner inner_apex = on_new_side(outline.corners[apex]);
  cut_triangle({{outline.corners[base], on_new_side(along.front()), outline.corners[apex]},
                {{{}, {}, outline.inserted[apex]}}},
               parent, patch);
  for (std::size_t i = 0; i + 1 < along.size(); ++i)
    patch.add_face(parent, std::array{along[i], on_new_side(along[i + 1]), inner_apex});
  cut_triangle(
      {{along.back(), outline.corners[next], inner_apex}, {{{}, outline.inserted[next], {}}}},
      parent, patch);
}

}  // namespace

void split_sides(const Soup& soup, std::span<const TJunction> insertions, Patch& patch) {
  const Faces& faces = soup.faces;
  // Enough for triangles, each of which gives one piece more than it has insertions.
  patch.reserve(2 * count(insertions), 6 * count(insertions), count(insertions));
  std::vector<Corner> ring;
  std::vector<Index> old_at;  // where in the ring the old corners stand
  const auto face_of = [&](const TJunction& t) { return faces.face_of(t.side); };
  for_each_run(insertions, face_of, [&](std::span<const TJunction> run) {
    const Index face = face_of(run[0]);
    ring.clear();
    old_at.clear();
    for (const Index side : faces.corners(face)) {
      old_at.push_back(count(ring));
      ring.push_back(same_corner(faces, side));
      for (; !run.empty() && run[0].side == side; run = run.subspan(1)) {
        const std::array<Weight, 2> ends{
            {{side, 1 - run[0].along}, {faces.next(side), run[0].along}}};
        ring.push_back({run[0].vertex, patch.blend_corners(ends), side});
      }
    }
    patch.remove_face(face);
    if (faces.degree(face) != 3) {
      patch.add_face(face, ring);
      return;
    }
    old_at.push_back(count(ring));
    Outline outline{};
    for (std::size_t k = 0; k < 3; ++k) {
      outline.corners[k] = ring[old_at[k]];
      outline.inserted[k] = std::span(ring).subspan(old_at[k] + 1, old_at[k + 1] - old_at[k] - 1);
    }
    cut_triangle(outline, face, patch);
  });
}

}  // namespace hem
