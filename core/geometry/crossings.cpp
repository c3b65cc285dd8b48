#include "hem/core/geometry/crossings.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/hulls.h"
#include "hem/core/geometry/triangle_pair.h"

namespace hem {
namespace {

class CrossingFinder {
 public:
  CrossingFinder(std::span<const Vec3> points, std::span<const Triangle> triangles)
      : points_(points),
        tree_(triangle_tree(points, triangles)),
        nodes_(tree_.nodes()),
        triangles_(tabulate<Triangle>(count(triangles),
                                      [&](Index i) { return triangles[tree_.items()[i]]; })),
        hulls_(tree_, points, triangles_) {
    round_boxes();
  }

  std::vector<Crossing> run(const Progress& progress, std::size_t most) const {
    std::vector<NodePair> tasks;
    descend({0, 0}, count(triangles_) > 1024 ? 512 : none,
            [&](NodePair pair) { tasks.push_back(pair); });
    std::vector<std::vector<Crossing>> found(tasks.size());
    std::atomic<std::size_t> total = 0;
    run_tasks(count(tasks), [&](Index task) {
      tell(progress, "finding crossings", static_cast<double>(task) / count(tasks));
      descend(tasks[task], Bvh::leaf_size, [&](NodePair leaves) {
        const std::size_t before = found[task].size();
        test(leaves, found[task]);
        if (found[task].size() == before) return;
        total += found[task].size() - before;
        if (total > most)
          throw TooLarge(fmt::format("more than {:g} million pairs of triangles cross",
                                     static_cast<double>(most) / 1e6));
      });
    });
    std::vector<Crossing> all = joined(found);
    std::ranges::sort(all);
    return all;
  }

 private:
  using NodePair = std::array<Index, 2>;

  /// Rounding keeps the order of numbers, so boxes that touch still do.
  void round_boxes() {
    const Vec3 origin = nodes_[0].bounds().center();
    for (std::vector<float>& side : sides_)
      side = large_vector<float>(triangles_.size() + Bvh::leaf_size);
    parallel_for(count(triangles_), [&](Index i) {
      const Box box = box_of(points_, triangles_[i]);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        sides_[axis][i] = static_cast<float>(box.min()[axis] - origin[axis]);
        sides_[axis + 3][i] = static_cast<float>(box.max()[axis] - origin[axis]);
      }
    });
  }

  /// Visits the pairs of nodes below a pair that may cross, once they have at most `size` items.
  template <class Visit>
  void descend(NodePair pair, Index size, const Visit& visit) const {
    auto [a, b] = pair;
    if (nodes_[a].size() < nodes_[b].size()) std::swap(a, b);
    if (nodes_[a].size() <= size) return visit(NodePair{a, b});
    const Index child = nodes_[a].first_child;
    if (a == b) {
      descend({child, child}, size, visit);
      descend({child + 1, child + 1}, size, visit);
      if (hulls_.may_cross(child, child + 1)) descend({child, child + 1}, size, visit);
      return;
    }
    if (hulls_.may_cross(child, b)) descend({child, b}, size, visit);
    if (hulls_.may_cross(child + 1, b)) descend({child + 1, b}, size, visit);
  }

  /// A bit for each of the triangles from `first` on whose box touches that of triangle `i`.
  unsigned touching(Index i, Index first) const {
    using Lanes = Eigen::Array<float, Bvh::leaf_size, 1>;
    const auto gap = [&](std::size_t axis) {
      return (Lanes::Map(&sides_[axis][first]) - sides_[axis + 3][i])
          .max(sides_[axis][i] - Lanes::Map(&sides_[axis + 3][first]));
    };
    const Lanes widest = gap(0).max(gap(1)).max(gap(2));
    unsigned apart = 0;
    for (Index lane = 0; lane < Bvh::leaf_size; ++lane)
      apart |= (widest[lane] > 0 ? 1U : 0U) << lane;
    return ~apart;
  }

  void test(NodePair leaves, std::vector<Crossing>& found) const {
    const Bvh::Node& a = nodes_[leaves[0]];
    const Bvh::Node& b = nodes_[leaves[1]];
    const auto reaching = [&](const Bvh::Node& leaf, Index other) {
      return &a == &b ? ~0U
                      : hulls_.may_reach(
                            points_, std::span(triangles_).subspan(leaf.begin, leaf.size()), other);
    };
    const unsigned in_a = reaching(a, leaves[1]);
    const unsigned in_b = in_a == 0 ? 0 : reaching(b, leaves[0]);
    if (in_b == 0) return;
    for (Index i = a.begin; i < a.end; ++i) {
      if ((in_a >> (i - a.begin) & 1) == 0) continue;
      unsigned others =
          in_b & touching(i, b.begin) & ((1U << (&a == &b ? i - a.begin : b.size())) - 1);
      if (others == 0) continue;
      const Screen screen(points_, triangles_[i]);
      for (; others != 0; others &= others - 1) {
        const Index j = b.begin + std::countr_zero(others);
        if (screen.clears(triangles_[j]) || Screen(points_, triangles_[j]).clears(triangles_[i]) ||
            !triangles_cross(points_, triangles_[i], triangles_[j]))
          continue;
        const auto [low, high] = std::minmax(tree_.items()[i], tree_.items()[j]);
        found.push_back({low, high});
      }
    }
  }

  std::span<const Vec3> points_;
  Bvh tree_;
  std::span<const Bvh::Node> nodes_;
  std::vector<Triangle> triangles_;          // in the tree's order, and so are
  std::array<std::vector<float>, 6> sides_;  // the low and high sides of their boxes
  Hulls hulls_;
};

}  // namespace

std::vector<Crossing> find_crossings(std::span<const Vec3> points,
                                     std::span<const Triangle> triangles, const Progress& progress,
                                     std::size_t most) {
  if (triangles.empty()) return {};
  return CrossingFinder(points, triangles).run(progress, most);
}

std::vector<Crossing> find_crossings_near(std::span<const Vec3> points,
                                          std::span<const Triangle> triangles,
                                          std::span<const Index> suspects,
                                          const Progress& progress) {
  if (suspects.size() > triangles.size() / 4) return find_crossings(points, triangles, progress);
  const Bvh tree(count(suspects), [&](Index i) { return box_of(points, triangles[suspects[i]]); });
  const std::vector<Index> near = indices_where(count(triangles), [&](Index t) {
    const Box box = box_of(points, triangles[t]);
    bool is_near = false;
    tree.search([&](const Box& node) { return !is_near && touch(node, box); },
                [&](Index) { is_near = true; });
    return is_near;
  });
  std::vector<Crossing> crossings = find_crossings(
      points, tabulate<Triangle>(count(near), [&](Index i) { return triangles[near[i]]; }),
      progress);
  for (Crossing& pair : crossings) pair = {near[pair[0]], near[pair[1]]};
  return crossings;
}

}  // namespace hem
