#pragma once

// Loops over index ranges. Work is cut into blocks of a fixed size and results are combined in
// block order, so nothing depends on the number of threads.

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/base/memory.h"

namespace hem {

/// Runs `task(0)` to `task(tasks - 1)` in parallel. If several throw, the first one's exception is
/// passed on.
void run_tasks(Index tasks, const std::function<void(Index)>& task);

/// Runs `work` on at most `threads` threads.
void with_threads(int threads, const std::function<void()>& work);

/// Caps the threads of all that follows, in the whole process. Each thread that calls the library
/// counts as one of them.
void limit_threads(int threads);

inline constexpr Index block_size = 8192;

constexpr Index block_count(Index size) { return (size + block_size - 1) / block_size; }

/// Calls `body(block, begin, end)` for each block of [0, size).
template <class Body>
void for_each_block(Index size, const Body& body) {
  run_tasks(block_count(size), [&](Index block) {
    body(block, block * block_size, std::min(size, (block + 1) * block_size));
  });
}

template <class Body>
void parallel_for(Index size, const Body& body) {
  for_each_block(size, [&](Index, Index begin, Index end) {
    for (Index i = begin; i < end; ++i) body(i);
  });
}

/// The array of `value_at(i)`.
template <class T, class ValueAt>
std::vector<T> tabulate(Index size, const ValueAt& value_at) {
  std::vector<T> values = large_vector<T>(size);
  parallel_for(size, [&value_at, out = values.data()](Index i) { out[i] = value_at(i); });
  return values;
}

/// Calls `add(i, total)` within each block, and then `merge(total, block_total)` across them.
template <class T, class Add, class Merge>
T fold(Index size, const T& zero, const Add& add, const Merge& merge) {
  struct Slot {
    T total;
  };
  std::vector<Slot> slots(block_count(size), Slot{zero});
  for_each_block(size, [&](Index block, Index begin, Index end) {
    T total = zero;
    for (Index i = begin; i < end; ++i) add(i, total);
    slots[block].total = std::move(total);
  });
  T total = zero;
  for (Slot& slot : slots) merge(total, slot.total);
  return total;
}

template <class T, class Term>
T sum(Index size, const Term& term) {
  return fold(
      size, T{}, [&](Index i, T& total) { total += term(i); },
      [](T& total, const T& part) { total += part; });
}

/// Whether `holds(i)` for any i. It is asked about all of them.
template <class Predicate>
bool any_index(Index size, const Predicate& holds) {
  return sum<Index>(size, [&](Index i) { return holds(i) ? 1U : 0U; }) > 0;
}

/// The blocks, one after the other.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& blocks) {
  std::size_t size = 0;
  for (const std::vector<T>& block : blocks) size += block.size();
  std::vector<T> all;
  reserve_large(all, size);
  for (const std::vector<T>& block : blocks) all.append_range(block);
  return all;
}

/// All that `emit(i, out)` appends to `out`, in the order of i.
template <class T, class Emit>
std::vector<T> collect(Index size, const Emit& emit) {
  std::vector<std::vector<T>> blocks(block_count(size));
  for_each_block(size, [&](Index block, Index begin, Index end) {
    std::vector<T> out;
    for (Index i = begin; i < end; ++i) emit(i, out);
    blocks[block] = std::move(out);
  });
  return joined(blocks);
}

/// The indices for which `holds(i)`, ascending.
template <class Predicate>
std::vector<Index> indices_where(Index size, const Predicate& holds) {
  std::vector<std::vector<Index>> blocks(block_count(size));
  for_each_block(size, [&](Index block, Index begin, Index end) {
    std::array<Index, block_size> found;
    Index* stop = found.data();
    for (Index i = begin; i < end; ++i) {  // without a branch, which would often be mispredicted
      *stop = i;
      stop += holds(i) ? 1 : 0;
    }
    blocks[block].assign(found.data(), stop);
  });
  return joined(blocks);
}

/// The items for which `holds(item)`, in order.
template <class Predicate>
std::vector<Index> filter(std::span<const Index> items, const Predicate& holds) {
  return collect<Index>(count(items), [&](Index i, std::vector<Index>& out) {
    if (holds(items[i])) out.push_back(items[i]);
  });
}

/// The running sums of `size_of(i)`: `size + 1` entries, from 0 to the total.
template <class SizeOf>
std::vector<Index> offsets(Index size, const SizeOf& size_of) {
  std::vector<Index> starts = large_vector<Index>(size + 1);
  std::vector<Index> bases(block_count(size) + 1);
  for_each_block(size, [&](Index block, Index begin, Index end) {
    Index total = 0;
    for (Index i = begin; i < end; ++i) starts[i + 1] = total += size_of(i);
    bases[block + 1] = total;
  });
  for (Index block = 1; block < count(bases); ++block) bases[block] += bases[block - 1];
  for_each_block(size, [&](Index block, Index begin, Index end) {
    const Index base = bases[block];
    for (Index i = begin; i < end; ++i) starts[i + 1] += base;
  });
  return starts;
}

/// `values[picks[i]]` for each i.
template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const Index> picks) {
  return tabulate<T>(count(picks), [&](Index i) { return values[picks[i]]; });
}

}  // namespace hem
