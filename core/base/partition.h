#pragma once

// Ways to sort indices into classes. A class is named by its lowest member, its leader.

#include <array>
#include <atomic>
#include <bit>
#include <tuple>
#include <vector>

#include "hem/core/base/buckets.h"

namespace hem {

template <class... Words>
constexpr std::uint64_t hash_of(Words... words) {
  std::uint64_t hash = 0;
  ((hash = std::rotl((hash ^ words ^ (std::uint64_t{words} >> 32)) * 0x9E3779B97F4A7C15ULL, 32)),
   ...);
  return hash * 0xD6E8FEB86659FD93ULL ^ hash;
}

/// For each index, the lowest one with the same `key_of`, which is an array of unsigned words.
template <class KeyOf>
std::vector<Index> first_equal(Index size, const KeyOf& key_of) {
  using Key = decltype(key_of(0));
  struct Record {
    Key key;
    Index index, hash;
  };
  struct Seen {
    Key key;
    Index index = none;
  };
  const auto same = [](const Key& a, const Key& b) {
    return std::apply(
        [&](auto... x) { return std::apply([&](auto... y) { return ((x ^ y) | ...) == 0; }, b); },
        a);
  };
  std::vector<Index> first = large_vector<Index>(size);
  // Most repeats follow soon after, and a small cache of recent keys settles those at once.
  const auto fill = [&](Index begin, Index end, Record* const records) {
    std::vector<Seen> recent(std::bit_ceil((end - begin + 3) / 4));
    Index* const firsts = first.data();
    Index made = 0;
    for (Index i = begin; i < end; ++i) {
      const Key key = key_of(i);
      const std::uint64_t hash = std::apply([](auto... words) { return hash_of(words...); }, key);
      Seen& seen = recent[hash & (recent.size() - 1)];
      if (seen.index == none || !same(seen.key, key)) {
        seen = {key, i};
        records[made++] = {key, i, static_cast<Index>(hash >> 32)};
      }
      firsts[i] = seen.index;
    }
    return records + made;
  };
  const auto bits = std::min<Index>(9, std::bit_width(size >> 14));
  const Index mask = (1U << bits) - 1;
  const Buckets<Record> buckets(size, mask + 1, fill,
                                [mask](const Record& r) { return r.hash & mask; });
  run_tasks(mask + 1, [&](Index bucket) {
    std::vector<const Record*> table(std::bit_ceil(2 * buckets.size_of(bucket) + 1));
    buckets.for_each(bucket, [&](const Record& record) {
      std::size_t slot = (record.hash >> bits) & (table.size() - 1);
      while (table[slot] != nullptr && !same(table[slot]->key, record.key))
        slot = (slot + 1) & (table.size() - 1);
      if (table[slot] == nullptr)
        table[slot] = &record;
      else
        first[record.index] = table[slot]->index;
    });
  });
  parallel_for(size, [&](Index i) {
    if (const Index leader = first[first[i]]; leader != first[i]) first[i] = leader;
  });
  return first;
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

  void prefetch(Index i) const { __builtin_prefetch(&parent_[i]); }

  void join(Index a, Index b) {
    if (load(a) == load(b)) return;  // as they mostly are, and that needs no search
    while ((a = find(a)) != (b = find(b))) {
      Index high = std::max(a, b);
      if (std::atomic_ref(parent_[high]).compare_exchange_weak(high, std::min(a, b))) return;
    }
  }

  Index size() const { return count(parent_); }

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

  /// Indices with the same label, which is below `labels`, make a class. `none` is like no other.
  static Partition by_label(std::vector<Index> label_of, Index labels) {
    Partition made;
    made.class_of = std::move(label_of);
    std::vector<Index> number = large_vector<Index>(labels, none);
    for (Index i = 0; i < count(made.class_of); ++i) {
      Index own = none;
      Index& known = made.class_of[i] == none ? own : number[made.class_of[i]];
      if (known == none) {
        known = made.size();
        made.leaders.push_back(i);
      }
      made.class_of[i] = known;
    }
    return made;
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
