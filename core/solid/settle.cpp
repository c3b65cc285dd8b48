#include "hem/core/solid/settle.h"

#include "hem/core/solid/contacts.h"
#include "hem/core/solid/tidy.h"
#include "hem/core/solid/untangle.h"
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
    std::vector<Crossing> crossings = find_crossings_near(skin.soup.positions, skin.triangles(),
                                                          skin.fresh_triangles(), progress);
    for (Skin::Vertex& vertex : skin.vertices) vertex.is_fresh = false;
    return crossings;
  };
  remove_slivers(skin);
  const std::size_t most_faces = 4 * skin.sources.size() + 10'000;
  for (int round = 0, heat = 0; round < 24 && heat < 8 && skin.sources.size() < most_faces;
       ++round) {
    drop_debris(skin, components(skin.soup), is_lining);
    std::vector<Index> tangled = skin.flat_triangles();
    for (const Crossing& pair : search()) tangled.append_range(pair);

    if (!tangled.empty())
      tangled = untangle(skin, std::move(tangled), std::ldexp(skin.grain, 4 + heat), progress);
    if (tangled.empty()) {
      // Sheets may still pass through each other along edges, or a shell may lie in another.
      unite(skin, components(skin.soup), {}, Inside::positive, progress);
      if (!part_contacts(skin)) return {};
      continue;
    }
    heat = std::max(heat, heat_up(skin, tangled));
    remove_slivers(skin);
    skin.drop(skin.flat_triangles());
    unite(skin, components(skin.soup), search(), Inside::positive, progress);
    remove_slivers(skin);
  }
  const Rebuilding rebuilding = rebuild_faulty_bodies(skin, progress);
  unite(skin, components(skin.soup), {}, Inside::positive, progress);
  return rebuilding;
}

}  // namespace hem
