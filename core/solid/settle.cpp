#include "hem/core/solid/settle.h"

#include <fmt/core.h>

#include "hem/core/solid/contacts.h"
#include "hem/core/solid/tidy.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// Drops the shells that uniting left too thin to round, and the voids that lie behind sheets.
bool drop_debris(Skin& skin, const Partition& shells, const std::vector<std::uint8_t>& is_lining) {
  struct Size {
    double area = 0, lining = 0, volume = 0, leeway = 0;
    void operator+=(const Size& other) {
      area += other.area;
      lining += other.lining;
      volume += other.volume;
      leeway = std::max(leeway, other.leeway);
    }
  };
  const Soup& soup = skin.soup;
  const auto sizes = class_totals<Size>(shells, [&](Index t, Size& total) {
    const Vec3 normal = soup.area_vector(t);
    const Vec3& apex = soup.corner_position(3 * shells.leaders[shells.class_of[t]]);
    const Index vertex = std::ranges::max(skin.triangles()[t]);
    total +=
        {normal.norm(), is_lining[skin.sources[t]] * normal.norm(),
         normal.dot(soup.corner_position(3 * t) - apex) / 3,
         skin.vertices[vertex].is_given && skin.vertices[vertex].heat == 0 ? 0
                                                                           : skin.leeway(vertex)};
  });
  const auto stays = [&](const Size& size) {
    return std::abs(size.volume) >= size.area * size.leeway &&
           (size.volume > 0 || size.lining < size.area / 2);
  };
  if (std::ranges::all_of(sizes, stays)) return false;
  skin.keep(
      indices_where(soup.faces.size(), [&](Index t) { return stays(sizes[shells.class_of[t]]); }));
  return true;
}

}  // namespace

Rebuilding settle(Skin& skin, const std::vector<std::uint8_t>& is_lining,
                  const Progress& progress) {
  const auto search = [&] {
    skin.weld();
    return find_crossings_near(skin.soup.positions, skin.triangles(), skin.fresh_triangles(),
                               progress);
  };
  remove_slivers(skin);
  for (int round = 0; round < 40; ++round) {
    Partition shells = components(skin.soup);
    drop_debris(skin, shells, is_lining);
    std::vector<Crossing> crossings = search();
    const int heat = heat_up(skin, crossings);
    if (getenv("DBG"))
      fmt::print(stderr, "round {} faces {} crossings {} heat {}\n", round, skin.sources.size(),
                 crossings.size(), heat);
    if (heat > 12) break;
    if (swell(skin, crossings)) crossings = search();
    for (Skin::Vertex& vertex : skin.vertices) vertex.is_fresh = false;
    shells = components(skin.soup);
    if (unite(skin, shells, crossings, Inside::positive, progress).has_changed) {
      remove_slivers(skin);
    } else if (!part_contacts(skin)) {
      return {};
    }
  }
  return {1, 0};
}

}  // namespace hem
