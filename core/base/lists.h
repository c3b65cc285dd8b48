#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "hem/core/base/parallel.h"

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
    items.insert(items.end(), list.begin(), list.end());
    starts.push_back(count(items));
  }

  bool operator==(const Lists&) const = default;
};

/// For each key below `keys`, the indices below `size` that have it, ascending. An index whose key
/// is `none` is left out.
template <class KeyOf>
Lists group_by(Index size, Index keys, const KeyOf& key_of) {
  constexpr auto relaxed = std::memory_order_relaxed;
  std::vector<Index> cursors = large_vector<Index>(keys);
  parallel_for(size, [&](Index i) {
    if (const Index key = key_of(i); key != none)
      std::atomic_ref(cursors[key]).fetch_add(1, relaxed);
  });
  Lists groups;
  groups.starts = offsets(keys, [&](Index key) { return cursors[key]; });
  groups.items = large_vector<Index>(groups.starts.back());
  std::copy_n(groups.starts.begin(), keys, cursors.begin());
  parallel_for(size, [&](Index i) {
    if (const Index key = key_of(i); key != none)
      groups.items[std::atomic_ref(cursors[key]).fetch_add(1, relaxed)] = i;
  });
  parallel_for(keys, [&](Index key) {
    const auto begin = groups.items.begin() + groups.starts[key];
    const auto end = groups.items.begin() + groups.starts[key + 1];
    if (!std::is_sorted(begin, end)) std::sort(begin, end);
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
