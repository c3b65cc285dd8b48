#include "hem/core/solid/write_back.h"

#include "hem/core/geometry/triangle.h"

namespace hem {
namespace {

/// A point on or beside a triangle, as a sum of its corners.
std::vector<Weight> corner_weights(const Soup& soup, Index face, const Vec3& point) {
  const auto [a, b, c] = corners_of(soup.positions, soup.faces.triangles()[face]);
  Vec3 shares = barycentric(point, a, b, c).cwiseMax(0);
  shares = is_finite(shares) ? Vec3(shares / shares.sum()) : Vec3::UnitX();
  return {{3 * face, shares[0]}, {3 * face + 1, shares[1]}, {3 * face + 2, shares[2]}};
}

}  // namespace

void write_back(const Skin& skin, Soup& soup, Origins& origins) {
  const std::vector<Vec3>& points = skin.soup.positions;
  const auto is_whole = [&](Index t) {
    return skin.triangles()[t] == soup.faces.triangles()[skin.sources[t]];
  };
  std::vector<std::uint8_t> stays(soup.faces.size());
  parallel_for(count(skin.sources), [&](Index t) {
    if (is_whole(t)) stays[skin.sources[t]] = 1;
  });
  Patch patch(soup);
  for (const Index face : indices_where(count(stays), [&](Index f) { return stays[f] == 0; }))
    patch.remove_face(face);

  const Index given = soup.vertex_count();
  std::vector<Index> added(points.size() - given, none);
  for (const Index t : indices_where(count(skin.sources), std::not_fn(is_whole))) {
    const Index face = skin.sources[t];
    const Triangle& old = soup.faces.triangles()[face];
    std::array<Patch::Corner, 3> corners{};
    for (Index k = 0; k < 3; ++k) {
      const Index vertex = skin.triangles()[t][k];
      std::vector<Weight> weights = corner_weights(soup, face, points[vertex]);
      const auto same = std::ranges::find_if(
          old, [&](Index v) { return v == vertex || soup.positions[v] == points[vertex]; });
      corners[k] = {vertex, same == old.end() ? patch.blend_corners(weights)
                                              : 3 * face + static_cast<Index>(same - old.begin())};
      if (vertex < given) continue;
      for (Weight& term : weights) term.element = soup.faces.vertex(term.element);
      if (added[vertex - given] == none)
        added[vertex - given] = patch.add_vertex(points[vertex], std::move(weights));
      corners[k].vertex = added[vertex - given];
    }
    if (skin.soup.area_vector(t).dot(soup.area_vector(face)) > 0)
      patch.add_face(face, corners);
    else
      patch.add_turned_face(face, corners);
  }
  patch.apply(soup, &origins);
  std::copy_n(points.begin(), given, soup.positions.begin());
}

}  // namespace hem
