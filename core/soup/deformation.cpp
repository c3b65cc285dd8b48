#include "hem/core/soup/deformation.h"

#include "hem/core/base/partition.h"

namespace hem {

bool deform_alike(const Soup& soup, Index a, Index b) {
  return std::ranges::all_of(soup.attributes, [&](const Channel& channel) {
    return !deforms(channel) || channel.same_rows(channel.rows[a], channel.rows[b]);
  });
}

void part_by_deformation(const Soup& soup, std::span<const Index> vertices,
                         std::vector<Index>& leaders) {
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
