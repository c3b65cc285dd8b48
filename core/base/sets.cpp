#include "hem/core/base/sets.h"

#include <utility>

#include "hem/core/base/parallel.h"

namespace hem {

std::vector<Index> rank_all(std::vector<Index>& items) {
  Index low = none;
  Index end = 0;
  for (const Index item : items) {
    low = std::min(low, item);
    end = std::max(end, item + 1);
  }
  if (low == none) return {};
  std::vector<Index> set;
  std::vector<Index> ranks;  // a table, where that is less work than sorting
  if ((end - low) / 32 < count(items)) {
    ranks = large_vector<Index>(end - low, none);
    for (const Index item : items)
      if (item != none) ranks[item - low] = 0;
    set = indices_where(end - low, [&](Index i) { return ranks[i] == 0; });
    parallel_for(count(set), [&](Index i) { ranks[std::exchange(set[i], set[i] + low)] = i; });
  } else {
    set = as_set<Index>(items);
    std::erase(set, none);
  }
  parallel_for(count(items), [&](Index i) {
    if (items[i] != none) items[i] = ranks.empty() ? rank(set, items[i]) : ranks[items[i] - low];
  });
  return set;
}

std::vector<Index> as_set(std::vector<Index> items) {
  if (items.size() < 256 || std::ranges::is_sorted(items)) return as_set<Index>(std::move(items));
  const bool has_none = std::ranges::contains(items, none);
  std::vector<Index> set = rank_all(items);
  if (has_none) set.push_back(none);
  return set;
}

}  // namespace hem
