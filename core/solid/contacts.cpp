#include "hem/core/solid/contacts.h"

#include <numbers>

#include "hem/core/geometry/triangle.h"
#include "hem/core/repair/split_sides.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

/// How far contacts are parted, in leeways: enough for rounding to keep the direction.
constexpr double parting = 4;

/// The sides on an edge, counter-clockwise around `first`.
std::vector<Index> sides_around(const Soup& soup, const Adjacency& adjacency, Index first) {
  const Vec3& a = soup.corner_position(first);
  const Vec3& b = soup.corner_position(soup.faces.next(first));
  const auto apex = [&](Index side) -> const Vec3& {
    return soup.corner_position(soup.faces.previous(side));
  };
  const auto half = [&](Index side) {
    return side == first ? -2 : -orientation(a, b, apex(first), apex(side));
  };
  std::vector<Index> sides;
  adjacency.for_each_on_edge(first, [&](Index side) { sides.push_back(side); });
  std::ranges::sort(sides, [&](Index s, Index t) {
    return half(s) != half(t) ? half(s) < half(t) : orientation(a, b, apex(s), apex(t)) > 0;
  });
  return sides;
}

/// Gives each wedge of solid at a crowded edge a midpoint of its own, a step into the wedge.
bool part_edges(Skin& skin, const Adjacency& adjacency) {
  Soup& soup = skin.soup;
  const Faces& faces = soup.faces;
  std::vector<TJunction> insertions;
  for (const Index edge : indices_where(faces.corner_count(), [&](Index side) {
         return adjacency.is_last(side) && !adjacency.is_pair(side);
       })) {
    const std::vector<Index> sides = sides_around(soup, adjacency, edge);
    const std::array ends{faces.vertex(edge), faces.vertex(faces.next(edge))};
    const Vec3 axis = soup.side_vector(edge).normalized();
    const Vec3 middle = soup.corner_position(edge) + soup.side_vector(edge) / 2;
    const auto inward = [&](Index side) -> Vec3 {
      return soup.area_vector(side / 3).cross(soup.side_vector(side)).normalized();
    };
    // The solid lies clockwise of the sides that run like `edge`, and they take turns.
    for (std::size_t i = 1; i < sides.size(); i += 2) {
      const Index opens = sides[i];
      const Index closes = sides[(i + 1) % sides.size()];
      double angle = std::atan2(inward(opens).cross(inward(closes)).dot(axis),
                                inward(opens).dot(inward(closes)));
      if (angle < -1e-9) angle += 2 * std::numbers::pi;
      const Index vertex = skin.add_vertex(middle, ends);
      skin.move_vertex(vertex, parting * skin.leeway(vertex) *
                                   (Eigen::AngleAxisd(angle / 2, axis) * inward(opens)));
      insertions.insert(insertions.end(), {{opens, 0.5, vertex}, {closes, 0.5, vertex}});
    }
  }
  if (insertions.empty()) return false;
  std::ranges::sort(insertions);
  Patch patch(soup);
  split_sides(soup, insertions, patch);
  Origins origins{{}, std::move(skin.sources)};
  patch.apply(soup, &origins);
  skin.sources = std::move(origins.faces);
  return true;
}

/// Gives each fan at a pinched vertex a copy of its own, a step into the cone that it makes.
bool part_vertices(Skin& skin, const Adjacency& adjacency) {
  struct Fan {
    std::vector<Index> corners;
    Vec3 axis;  // longer the narrower the cone is
  };
  Soup& soup = skin.soup;
  std::vector<bool> seen(soup.faces.corner_count());
  bool has_parted = false;
  for (const Index vertex : indices_where(count(adjacency.is_irregular), [&](Index v) {
         return adjacency.is_irregular[v] != 0;
       })) {
    std::vector<Fan> fans;
    for (const Index first : adjacency.corners_at[vertex]) {
      if (seen[first]) continue;
      Fan& fan = fans.emplace_back(Fan{{}, Vec3::Zero()});
      double total = 0;
      for (Index c = first; !seen[c] && soup.faces.vertex(c) == vertex;
           c = soup.faces.next(adjacency.radial[c])) {
        seen[c] = true;
        fan.corners.push_back(c);
        const Vec3 u = soup.side_vector(c).normalized();
        const Vec3 v = -soup.side_vector(soup.faces.previous(c)).normalized();
        fan.axis += (u - v).norm() * (u + v).normalized();
        total += angle_between(u, v);
      }
      fan.axis /= total;
    }
    // The widest stays. One cone may stand in another, so the narrowest go furthest.
    std::ranges::stable_sort(fans, {}, [](const Fan& fan) { return fan.axis.norm(); });
    for (Index i = 1; i < count(fans); ++i) {
      const Index copy = skin.add_vertex(Vec3(soup.positions[vertex]), {&vertex, 1});
      skin.move_vertex(copy, parting * skin.leeway(copy) * (1 + (i - 1.0) / count(fans)) *
                                 (fans[i].axis.normalized() + skin.jitter(copy)));
      for (const Index c : fans[i].corners) soup.faces.vertices()[c] = copy;
      has_parted = true;
    }
  }
  return has_parted;
}

}  // namespace

bool has_contacts(const Skin& skin) {
  const Faces& faces = skin.soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), skin.soup.vertex_count());
  return std::ranges::contains(adjacency.is_irregular, 1);
}

bool part_contacts(Skin& skin) {
  const auto connect = [&] {
    return Adjacency(skin.soup.faces, skin.soup.faces.vertices(), skin.soup.vertex_count());
  };
  Adjacency adjacency = connect();
  const bool had_crowded_edges = part_edges(skin, adjacency);
  if (had_crowded_edges) adjacency = connect();
  return part_vertices(skin, adjacency) || had_crowded_edges;
}

}  // namespace hem
