#include "hem/core/soup/deformation.h"

#include <map>
#include "hem/core/base/partition.h"

namespace hem {

bool deform_alike(const Soup& soup, Index a, Index b) {
  return std::ranges::all_of(soup.attributes, [&](const Channel& channel) {
    return !deforms(channel) || channel.same_rows(channel.rows[a], channel.rows[b]);
  });
}

bool follows_edge(const Soup& soup, Index vertex, Index a, Index b) {
  if (std::ranges::none_of(soup.attributes, deforms)) return true;
  constexpr double leeway = 0.05;
  const Vec3 edge = soup.positions[b] - soup.positions[a];
  const double share = (soup.positions[vertex] - soup.positions[a]).dot(edge) / edge.squaredNorm();
  return std::ranges::all_of(soup.attributes, [&](const Channel& channel) {
    if (!deforms(channel)) return true;
    const bool is_skin = channel.blend == Blend::skin;
    const Index size = is_skin ? channel.width / 2 : channel.width;
    std::map<double, double> gaps;  // by joint or axis
    for (const auto& [element, weight] : {Weight{a, 1 - share}, {b, share}, {vertex, -1}})
      for (Index k = 0; k < size && channel.rows[element] != none; ++k)
        gaps[is_skin ? channel.at(element)[k] : k] +=
            weight * channel.at(element)[is_skin ? size + k : k];
    return std::ranges::all_of(gaps, [&](const auto& gap) {
      return std::abs(gap.second) <= leeway * (is_skin ? 1 : edge.norm());
    });
  });
}

void part_by_deformation(const Soup& soup, std::span<const Index> vertices,
                         std::vector<Index>& leaders) {
  if (std::ranges::none_of(soup.attributes, deforms)) return;
  const std::vector<Index> odd = indices_where(count(leaders), [&](Index i) {
    return leaders[i] != i && !deform_alike(soup, vertices[i], vertices[leaders[i]]);
  });
  const std::vector<Index> first = first_equal(count(odd), [&](Index i) {
    std::uint64_t hash = 0;
    for (const Channel& channel : soup.attributes)
      if (deforms(channel))
        for (const double value : channel.at(vertices[odd[i]]))
          hash = hash_of(hash, std::bit_cast<std::uint64_t>(value + 0));
    return std::array{std::uint64_t{leaders[odd[i]]}, hash};
  });
  for (Index i = 0; i < count(odd); ++i) leaders[odd[i]] = odd[first[i]];
}

}  // namespace hem
