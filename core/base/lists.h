#pragma once

#include <bit>
#include <span>
#include <vector>

#include "hem/core/base/buckets.h"

namespace hem {

/// Many lists of indices in two flat arrays.
struct Lists {
  std::vector<Index> starts{0};
  std::vector<Index> items;

  Index size() const { return count(starts) - 1; }
  bool empty() const { return size() == 0; }

  std::span<const Index> operator[](Index list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }

  void push_back(std::span<const Index> list) {
    items.append_range(list);
    starts.push_back(count(items));
  }

  bool operator==(const Lists&) const = default;
};

/// For each key below `keys`, the indices below `size` that have it, ascending. An index whose key
/// is `none` is left out.
template <class KeyOf>
Lists group_by(Index size, Index keys, const KeyOf& key_of) {
  struct Record {
    Index key, item;
  };
  const auto shift = std::max<Index>(13, std::bit_width(keys >> 10));
  const Index bucket_count = (keys >> shift) + 1;
  const auto fill = [&](Index begin, Index end, Record* out) {
    for (Index i = begin; i < end; ++i)
      if (const Index key = key_of(i); key != none) *out++ = {key, i};
    return out;
  };
  const Buckets<Record> buckets(size, bucket_count, fill,
                                [shift](const Record& r) { return r.key >> shift; });
  const std::vector<Index> bases =
      offsets(bucket_count, [&](Index b) { return buckets.size_of(b); });
  Lists groups{large_vector<Index>(keys + 1), large_vector<Index>(bases.back())};
  run_tasks(bucket_count, [&](Index b) {
    Index* const ends = groups.starts.data() + 1;
    Index* const items = groups.items.data();
    buckets.for_each(b, [ends](Record r) { ++ends[r.key]; });
    std::exclusive_scan(ends + (b << shift), ends + std::min(keys, (b + 1) << shift),
                        ends + (b << shift), bases[b]);
    buckets.for_each(b, [ends, items](Record r) { items[ends[r.key]++] = r.item; });
  });
  return groups;
}

/// Calls `visit(run)` for each run of neighbours in `items` that have the same `key_of`.
template <class Range, class KeyOf, class Visit>
void for_each_run(Range& items, const KeyOf& key_of, const Visit& visit) {
  const std::span all(items);
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    const auto key = std::invoke(key_of, all[begin]);
    for (end = begin + 1; end < all.size() && std::invoke(key_of, all[end]) == key;) ++end;
    visit(all.subspan(begin, end - begin));
  }
}

}  // namespace hem
