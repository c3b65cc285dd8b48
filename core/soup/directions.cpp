#include "hem/core/soup/directions.h"

#include <unordered_map>

namespace hem {
namespace {

std::vector<std::string> direction_names(const Soup& soup) {
  return channel_names(soup, [&](const Channel& channel) {
    return holds_directions(channel) && soup.attributes.find(channel.name) == &channel;
  });
}

bool opposes(const Soup& soup, const Channel& directions, Index face) {
  Vec3 total = Vec3::Zero();
  for (const Index corner : soup.faces.corners(face))
    if (const Index row = soup.row_at_corner(directions, corner); row != none)
      total += Vec3(directions.row(row).data());
  return total.dot(soup.area_vector(face)) < 0;
}

}  // namespace

Channel& corner_channel(Soup& soup, const Channel& coarse) {
  if (Channel* existing = soup.attributes.find(coarse.name, Domain::corner)) return *existing;
  Channel fine = coarse;
  fine.domain = Domain::corner;
  fine.rows = tabulate<Index>(soup.faces.corner_count(),
                              [&](Index corner) { return soup.row_at_corner(coarse, corner); });
  return soup.attributes.set(std::move(fine));
}

void fit_directions(Soup& soup, std::span<const Index> faces) {
  if (faces.empty()) return;
  for (const std::string& name : direction_names(soup)) {
    Channel& directions = corner_channel(soup, *soup.attributes.find(name));
    for (const Index face : faces) {
      const Vec3 normal = soup.area_vector(face).normalized();
      for (const Index corner : soup.faces.corners(face)) {
        if (directions.rows[corner] == none || normal.isZero(0)) continue;
        const Vec3 given(directions.at(corner).data());
        const double cosine = given.normalized().dot(normal);
        const Vec3 fitted = cosine < -0.9 ? Vec3(Vec3::Zero() - given) : normal;
        if (cosine < 0.9) directions.rows[corner] = directions.add_row({fitted.data(), 3});
      }
    }
  }
}

void turn_opposed_directions(Soup& soup, std::span<const Index> faces) {
  for (const std::string& name : direction_names(soup)) {
    const Channel& given = *soup.attributes.find(name);
    const std::vector<Index> opposed =
        filter(faces, [&](Index face) { return opposes(soup, given, face); });
    if (opposed.empty()) continue;
    Channel& directions = corner_channel(soup, given);
    std::unordered_map<Index, Index> turned;
    for (const Index face : opposed)
      for (const Index corner : soup.faces.corners(face)) {
        Index& row = directions.rows[corner];
        if (row == none) continue;
        const Vec3 opposite = Vec3::Zero() - Vec3(directions.row(row).data());
        const auto [entry, is_new] = turned.try_emplace(row);
        if (is_new) entry->second = directions.add_row({opposite.data(), 3});
        row = entry->second;
      }
  }
}

}  // namespace hem
