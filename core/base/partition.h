#pragma once

// Ways to sort indices into classes. A class is named by its lowest member, its leader.

#include <atomic>
#include <bit>
#include <vector>

#include "hem/core/base/parallel.h"

namespace hem {

/// Folds `word` into a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word ^ (word >> 32)) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 29);
}

/// For each index, the lowest one that is `equal` to it. Equal ones must have equal hashes.
template <class Hash, class Equal>
std::vector<Index> first_equal(Index size, const Hash& hash, const Equal& equal) {
  constexpr auto relaxed = std::memory_order_relaxed;
  const std::size_t slots = std::size_t{size} + size / 3 + 1;
  std::vector<Index> table = large_vector<Index>(slots, none);
  std::vector<Index> slot_of = large_vector<Index>(size);
  for_each_block(size, [&](Index, Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      slot_of[i] = static_cast<Index>((hash(i) >> 32) * slots >> 32);
    for (Index i = begin; i < end; ++i) {
      if (i + 16 < end) __builtin_prefetch(&table[slot_of[i + 16]]);
      for (Index& slot = slot_of[i];; slot = slot + 1 == slots ? 0 : slot + 1) {
        const std::atomic_ref entry(table[slot]);
        Index held = entry.load(relaxed);
        if (held == none && entry.compare_exchange_strong(held, i, relaxed)) break;
        if (!equal(held, i)) continue;
        while (i < held && !entry.compare_exchange_weak(held, i, relaxed)) {
        }
        break;
      }
    }
  });
  parallel_for(size, [&](Index i) { slot_of[i] = table[slot_of[i]]; });
  return slot_of;
}

/// Union-find that many threads may use at once.
class DisjointSets {
 public:
  explicit DisjointSets(Index size) : parent_(tabulate<Index>(size, std::identity{})) {}

  Index find(Index i) {
    for (Index parent = load(i); parent != i; parent = load(i)) {
      const Index grandparent = load(parent);
      if (grandparent != parent)
        std::atomic_ref(parent_[i]).store(grandparent, std::memory_order_relaxed);
      i = grandparent;
    }
    return i;
  }

  void join(Index a, Index b) {
    while ((a = find(a)) != (b = find(b))) {
      Index high = std::max(a, b);
      if (std::atomic_ref(parent_[high]).compare_exchange_weak(high, std::min(a, b))) return;
    }
  }

  /// The leader of each index.
  std::vector<Index> leaders() {
    return tabulate<Index>(count(parent_), [&](Index i) { return find(i); });
  }

 private:
  Index load(Index i) { return std::atomic_ref(parent_[i]).load(std::memory_order_relaxed); }

  std::vector<Index> parent_;
};

/// Classes numbered from 0, in the order of their leaders.
struct Partition {
  std::vector<Index> class_of;
  std::vector<Index> leaders;

  Partition() = default;
  explicit Partition(std::vector<Index> leader_of)
      : class_of(std::move(leader_of)),
        leaders(indices_where(count(class_of), [&](Index i) { return class_of[i] == i; })) {
    // Leaders take their numbers first, marked so that the others can be told from them.
    constexpr Index mark = Index{1} << 31;
    parallel_for(size(), [&](Index number) { class_of[leaders[number]] = number | mark; });
    parallel_for(count(class_of), [&](Index i) {
      if (class_of[i] < mark) class_of[i] = class_of[class_of[i]] & ~mark;
    });
    parallel_for(size(), [&](Index number) { class_of[leaders[number]] = number; });
  }

  Index size() const { return count(leaders); }
};

/// Sums `add(i, total)` over the members of each class. `T` needs `+=`.
template <class T, class Add>
std::vector<T> class_totals(const Partition& partition, const Add& add) {
  // Neighbours mostly share a class, so each block sums runs of them and few totals are merged.
  using Run = std::pair<Index, T>;
  const auto runs = collect<Run>(count(partition.class_of), [&](Index i, std::vector<Run>& out) {
    if (out.empty() || out.back().first != partition.class_of[i])
      out.emplace_back(partition.class_of[i], T{});
    add(i, out.back().second);
  });
  std::vector<T> totals(partition.size());
  for (const auto& [number, total] : runs) totals[number] += total;
  return totals;
}

}  // namespace hem
