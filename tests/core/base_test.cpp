#include <map>
#include <set>

#include "hem/core/base/lists.h"
#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/tests/support/support.h"

namespace hem::test {

TEST_CASE("grouping and matching agree with a plain map, at any size") {
  std::mt19937 random(1);
  for (const Index size : {0U, 1U, 100U, 8193U, 150'000U}) {
    const Index key_count = size / 3 + 1;
    std::vector<Index> keys(size);
    std::map<Index, std::vector<Index>> expected;
    for (Index i = 0; i < size; ++i) expected[keys[i] = random() % key_count].push_back(i);

    const Lists groups = group_by(size, key_count, [&](Index i) { return keys[i]; });
    const std::vector<Index> first =
        first_equal(size, [&](Index i) { return std::array{keys[i]}; });
    CHECK(groups.items.size() == size);
    CHECK(std::ranges::all_of(expected, [&](const auto& entry) {
      return std::ranges::equal(groups[entry.first], entry.second);
    }));
    CHECK_FALSE(any_index(size, [&](Index i) { return first[i] != expected.at(keys[i])[0]; }));
  }
}

TEST_CASE("sets of indices agree with a plain one, whether dense or sparse") {
  std::mt19937 random(1);
  for (const Index size : {0U, 1U, 40U, 1000U})
    for (const Index range : {1U, 300U, 100'000U}) {
      std::vector<Index> items(size);
      for (Index& item : items) item = random() % 50 == 0 ? none : 5 + random() % range;
      const std::set<Index> expected(std::from_range, items);
      const std::vector<Index> set = as_set(items);
      REQUIRE(std::ranges::equal(set, expected));
      CHECK_FALSE(any_index(range + 10, [&](Index i) {
        return contains(set, i) != expected.contains(i) ||
               rank(set, i) != std::ranges::lower_bound(set, i) - set.begin();
      }));
    }
}

TEST_CASE("sets joined in parallel are named by their lowest member") {
  DisjointSets sets(100'000);
  parallel_for(100'000 - 7, [&](Index i) { sets.join(i + 7, i); });
  CHECK(sets.leaders() == tabulate<Index>(100'000, [](Index i) { return i % 7; }));
}

TEST_CASE("of several failing tasks, the first is reported") {
  const auto fail = [](Index i) {
    if (i >= 3) throw Error(std::to_string(i));
  };
  CHECK(error_of([&] { run_tasks(64, fail); }) == "3");
}

}  // namespace hem::test
