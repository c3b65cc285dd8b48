#pragma once

// Sets as sorted arrays, which cost what they hold and not what they could.

#include <algorithm>
#include <span>
#include <vector>

#include "hem/core/base/index.h"

namespace hem {

/// The items in ascending order, each once.
template <class T>
std::vector<T> as_set(std::vector<T> items) {
  if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}
/// The same in linear time, where there are many.
std::vector<Index> as_set(std::vector<Index> items);
inline std::vector<Index> as_set(std::span<const Index> items) {
  return as_set(std::vector(std::from_range, items));
}

/// The place of an item in a set, or of the next one after it.
template <class T>
Index rank(const std::vector<T>& set, const T& item) {
  auto first = set.begin();
  auto last = set.end();
  if constexpr (std::is_same_v<T, Index>) {
    // No two are equal, so a set with few gaps, such as a large selection, leaves little to search.
    if (set.empty() || item <= set.front()) return 0;
    if (item > set.back()) return count(set);
    last = first + std::min(item - set.front(), count(set));
    first = set.end() - 1 - std::min(set.back() - item, count(set) - 1);
  }
  return static_cast<Index>(std::lower_bound(first, last, item) - set.begin());
}

template <class T>
bool contains(const std::vector<T>& set, const T& item) {
  const Index place = rank(set, item);
  return place < count(set) && set[place] == item;
}

/// Replaces each item but `none` by its rank, and returns the set of them.
std::vector<Index> rank_all(std::vector<Index>& items);

}  // namespace hem
