#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/mesh/journal.h"

namespace hem {
namespace {

/// Moves a corner channel's values back to its vertices or faces, if their corners agree.
bool give_back(const Soup& soup, const Channel& fine, Channel& coarse) {
  std::vector<Index> rows(coarse.rows.size(), none);
  for (Index corner = 0; corner < soup.faces.corner_count(); ++corner) {
    Index& row = rows[soup.element_at_corner(coarse.domain, corner)];
    const Index own = fine.rows[corner];
    if (row == none) row = own;
    if (own != none && !fine.close_rows(row, own)) return false;
  }
  if (fine.width == 0) return true;
  Channel made{coarse.name, coarse.domain, coarse.width, coarse.blend, coarse.type};
  for (Index i = 0; i < count(rows); ++i) {
    const std::span<const double> value = rows[i] == none ? coarse.at(i) : fine.row(rows[i]);
    made.rows.push_back(value.empty() ? none : made.add_row(value));
  }
  coarse = std::move(made);
  return true;
}

/// Makes the rows from `first` on share equal values, as OBJ needs if it is to show no seam there.
void share_equal_rows(Channel& channel, Index first) {
  const Index width = channel.width;
  if (width == 0 || width > 4 || first >= channel.row_count()) return;
  const std::vector<Index> leader = first_equal(channel.row_count() - first, [&](Index i) {
    std::array<std::uint64_t, 4> bits{};
    for (Index k = 0; k < width; ++k)
      bits[k] = std::bit_cast<std::uint64_t>(channel.row(first + i)[k] + 0);
    return bits;
  });
  const Partition equals(leader);
  for (Index i = 0; i < equals.size(); ++i)
    for (Index k = 0; k < width; ++k)
      channel.values[std::size_t{first + i} * width + k] =
          channel.row(first + equals.leaders[i])[k];
  channel.values.resize(std::size_t{first + equals.size()} * width);
  for (Index& row : channel.rows)
    if (row != none && row >= first) row = first + equals.class_of[row - first];
}

}  // namespace

Soup Mesh::to_soup(Origins* origins) const {
  if (!journal_) {
    if (origins != nullptr) *origins = Origins::of(soup_);
    return soup_;
  }
  Excerpt live = excerpt(soup_, indices_where(face_count(), [&](Index f) { return has_face(f); }),
                         indices_where(vertex_count(), [&](Index v) { return has_vertex(v); }));
  Soup& soup = live.soup;
  live.take_along(soup_.lines, soup_.points);

  std::vector<std::string> returned = journal_->lent;
  if (revision() == 0) {
    soup.attributes = soup_.attributes;  // with the values that nothing uses
  } else {
    const std::vector<Index>& given = journal_->changes[0].arrays.row_counts;
    auto whole = soup_.attributes.begin();
    for (std::size_t i = 0; Channel& channel : soup.attributes) {
      Index first_new = channel.row_count();
      if (channel.domain == Domain::corner && i < given.size())
        for (Index c = 0; c < count(live.corners); ++c)
          if (whole->rows[live.corners[c]] >= given[i])
            first_new = std::min(first_new, channel.rows[c]);
      share_equal_rows(channel, first_new);
      ++whole;
      ++i;
    }
    std::erase_if(returned, [&](const std::string& name) {
      Channel* coarse = soup.attributes.find(name, Domain::vertex);
      if (coarse == nullptr) coarse = soup.attributes.find(name, Domain::face);
      return !give_back(soup, *soup.attributes.find(name, Domain::corner), *coarse);
    });
  }
  soup.attributes.remove_if([&](const Channel& channel) {
    return channel.domain == Domain::corner && std::ranges::contains(returned, channel.name);
  });
  if (origins != nullptr) *origins = {std::move(live.vertices), std::move(live.faces)};
  return std::move(soup);
}

}  // namespace hem
