#pragma once

#include <memory>
#include <numeric>
#include <vector>

#include "hem/core/base/parallel.h"

namespace hem {

/// Records dealt into buckets, so that each bucket can then be worked on in cache by one thread.
/// On large meshes that beats any table shared between threads, and it keeps the records' order.
template <class Record>
class Buckets {
 public:
  /// `fill(begin, end, out)` writes at most one record for each index of a stretch of [0, size),
  /// and returns where it stopped. `bucket_of(record)` is below `buckets`.
  template <class Fill, class BucketOf>
  Buckets(Index size, Index buckets, const Fill& fill, const BucketOf& bucket_of)
      : buckets_(buckets),
        stretches_((size + stretch - 1) / stretch),
        records_(std::make_unique_for_overwrite<Record[]>(size)),  // NOLINT(*-avoid-c-arrays)
        starts_(std::size_t{stretches_} * (buckets + 1)) {
    expect_to_fill(records_.get(), size * sizeof(Record));
    run_tasks(stretches_, [&](Index s) {
      const Index begin = s * stretch;
      Record* const place = &records_[begin];
      const std::vector<Record> made(place, fill(begin, std::min(size, begin + stretch), place));
      Index* const ends = &starts_[std::size_t{s} * (buckets + 1)];
      // Neighbours often share a bucket, so counts are kept in a register along each run.
      const auto for_each_run = [&](const auto& visit) {
        for (std::size_t i = 0; i < made.size();) {
          const Index bucket = bucket_of(made[i]);
          Index at = ends[bucket + 1];
          do visit(made[i], at++);
          while (++i < made.size() && bucket_of(made[i]) == bucket);
          ends[bucket + 1] = at;
        }
      };
      for_each_run([](const Record&, Index) {});
      std::exclusive_scan(ends + 1, ends + buckets + 1, ends + 1, Index{0});
      for_each_run([&](const Record& record, Index at) { place[at] = record; });
    });
  }

  Index size_of(Index bucket) const {
    Index size = 0;
    for (Index s = 0; s < stretches_; ++s) size += count(slice(s, bucket));
    return size;
  }

  template <class Visit>
  void for_each(Index bucket, const Visit& visit) const {
    for (Index s = 0; s < stretches_; ++s)
      for (const Record& record : slice(s, bucket)) visit(record);
  }

 private:
  static constexpr Index stretch = 4 * block_size;

  std::span<const Record> slice(Index s, Index bucket) const {
    const Index* const start = &starts_[std::size_t{s} * (buckets_ + 1) + bucket];
    return {&records_[std::size_t{s} * stretch] + start[0], start[1] - start[0]};
  }

  Index buckets_;
  Index stretches_;
  std::unique_ptr<Record[]> records_;  // NOLINT(*-avoid-c-arrays): left untouched until filled
  std::vector<Index> starts_;
};

}  // namespace hem
