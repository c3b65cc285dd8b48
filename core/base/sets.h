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
inline std::vector<Index> as_set(std::span<const Index> items) {
  return as_set(std::vector(items.begin(), items.end()));
}

template <class T>
bool contains(const std::vector<T>& set, const T& item) {
  return std::ranges::binary_search(set, item);
}

/// The place of an item in a set.
template <class T>
Index rank(const std::vector<T>& set, const T& item) {
  return static_cast<Index>(std::ranges::lower_bound(set, item) - set.begin());
}

/// Replaces each item but `none` by its rank, and returns the set of them.
std::vector<Index> rank_all(std::vector<Index>& items);

template <class T, class Range>
void append(std::vector<T>& items, const Range& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

}  // namespace hem
