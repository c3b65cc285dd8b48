#include "hem/core/soup/adjacency.h"

#include <array>

namespace hem {
namespace {

/// Links the sides that leave one vertex at a time.
class Linker {
 public:
  Linker(const Faces& faces, std::span<const Index> corner_vertex, Adjacency& adjacency)
      : faces_(faces),
        corner_vertex_(corner_vertex),
        corners_at_(adjacency.corners_at),
        radial_(adjacency.radial),
        is_partial_(corners_at_.items.size() < radial_.size()) {}

  /// The quick way, if the corners make one closed fan: each leaves along the edge that the next
  /// arrives by. False if they do not, or if it cannot tell.
  bool link_closed_fan(std::span<const Index> corners) {
    const Index size = count(corners);
    if (size < 3 || size > spokes_.size()) return false;
    for (Index i = 0; i < size; ++i) {
      const Index arriving = faces_.previous(corners[i]);
      spokes_[i] = {arriving, corner_vertex_[arriving], corner_vertex_[faces_.next(corners[i])]};
      arrives_from_[slot(spokes_[i].from)] = static_cast<std::uint8_t>(i);
    }
    for (Index i = 0, steps = 1;; ++steps) {
      const Index next = arrives_from_[slot(spokes_[i].to)];
      if (next >= size || spokes_[next].from != spokes_[i].to) return false;
      radial_[corners[i]] = spokes_[next].arriving;
      if (is_partial_ && corners_at_[spokes_[i].to].empty())
        radial_[spokes_[next].arriving] = corners[i];
      if (next == 0 || steps == size) return next == 0 && steps == size;
      i = next;
    }
  }

  /// The general way: sorts the sides at the vertex by their other end. Returns whether the
  /// corners make one closed fan.
  bool link_any(Index vertex, std::span<const Index> corners) {
    sides_.clear();
    for (const Index corner : corners) {
      const Index arriving = faces_.previous(corner);
      sides_.emplace_back(corner_vertex_[faces_.next(corner)], corner);
      sides_.emplace_back(corner_vertex_[arriving], arriving);
    }
    std::ranges::sort(sides_);
    bool are_paired = corners.size() >= 3;
    for_each_run(sides_, &Side::first, [&](std::span<Side> edge) {
      are_paired = are_paired && edge.size() == 2 &&
                   corner_vertex_[edge[0].second] != corner_vertex_[edge[1].second];
      for (std::size_t i = 0; i < edge.size(); ++i) {
        const auto [other_end, side] = edge[i];
        if (corner_vertex_[side] == vertex || corners_at_[other_end].empty())
          radial_[side] = other_end == vertex ? side : edge[(i + 1) % edge.size()].second;
      }
    });
    return are_paired && fan_size(corners[0]) == count(corners);
  }

 private:
  struct Spoke {
    Index arriving, from, to;
  };
  using Side = std::pair<Index, Index>;  // its other end, and itself

  static Index slot(Index vertex) { return vertex * 0x9E3779B1U >> 20; }

  /// The faces passed in a turn about the vertex, whose `sides_` must be in pairs. It does not read
  /// `radial_`, of which other threads fill a half.
  Index fan_size(Index first) const {
    Index size = 0;
    for (Index corner = first; size == 0 || corner != first; ++size) {
      const auto pair =
          std::ranges::lower_bound(sides_, corner_vertex_[faces_.next(corner)], {}, &Side::first);
      corner = faces_.next(pair[0].second ^ pair[1].second ^ corner);
    }
    return size;
  }

  const Faces& faces_;
  std::span<const Index> corner_vertex_;
  const Lists& corners_at_;
  std::span<Index> radial_;
  bool is_partial_;
  std::array<Spoke, 64> spokes_{};
  std::array<std::uint8_t, 4096> arrives_from_{};
  std::vector<Side> sides_;
};

}  // namespace

Lists corners_by_vertex(std::span<const Index> corner_vertex, Index vertex_count) {
  return group_by(count(corner_vertex), vertex_count, [&](Index c) { return corner_vertex[c]; });
}

Adjacency::Adjacency(const Faces& faces, std::span<const Index> corner_vertex, Index vertex_count)
    : Adjacency(faces, corner_vertex, corners_by_vertex(corner_vertex, vertex_count)) {}

Adjacency::Adjacency(const Faces& faces, std::span<const Index> corner_vertex, Lists corners)
    : corners_at(std::move(corners)),
      radial(large_vector<Index>(corner_vertex.size())),
      is_irregular(corners_at.size()) {
  for_each_block(corners_at.size(), [&](Index, Index begin, Index end) {
    Linker linker(faces, corner_vertex, *this);
    for (Index vertex = begin; vertex < end; ++vertex) {
      for (Index at = corners_at.starts[vertex] + 32;
           at < std::min(corners_at.starts[vertex + 1] + 32, count(corners_at.items)); ++at) {
        __builtin_prefetch(&corner_vertex[corners_at.items[at]]);
        __builtin_prefetch(&radial[corners_at.items[at]], 1);
      }
      if (corners_at[vertex].empty() || linker.link_closed_fan(corners_at[vertex])) continue;
      is_irregular[vertex] = linker.link_any(vertex, corners_at[vertex]) ? 0 : 1;
    }
  });
}

}  // namespace hem
