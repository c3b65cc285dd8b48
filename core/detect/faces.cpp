#include "hem/core/detect/faces.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/predicates.h"

namespace hem {
namespace {

bool is_finite_face(const Soup& soup, Index face) {
  return std::ranges::all_of(soup.faces[face],
                             [&](Index v) { return is_finite(soup.positions[v]); });
}

/// By what the rows hold, since equal ones may lie anywhere in a channel.
std::strong_ordering compare_labels(const Channel& label, Index a, Index b) {
  if (a == b || a == none || b == none) return a <=> b;
  if (label.width == 0) return label.texts[a] <=> label.texts[b];
  for (const auto [x, y] : std::views::zip(label.row(a), label.row(b)))
    if (x != y) return std::strong_order(x, y);
  return std::strong_ordering::equal;
}

/// A face that repeats another, and how many repeat that one before it.
struct Copy {
  Index face;
  Index layer;
};

/// The faces that repeat the spots, direction and labels of a better connected or earlier one.
std::vector<Copy> find_copies(const Survey& survey) {
  const Faces& faces = survey.faces;
  const Adjacency& adjacency = survey.adjacency();
  // Copies have the same lowest spot, and leave it along the same edge in the same direction.
  const std::vector<Index> starts = filter(survey.suspect_sides(), [&](Index start) {
    if (adjacency.is_alone(start) || survey.is_malformed(faces.face_of(start))) return false;
    if (adjacency.is_pair(start) && survey.from(adjacency.radial[start]) != survey.from(start))
      return false;
    Index corner = faces.next(start);
    while (survey.from(corner) > survey.from(start)) corner = faces.next(corner);
    return corner == start;
  });
  if (starts.empty()) return {};

  const std::array labels{survey.soup.attributes.find(channel::material, Domain::face),
                          survey.soup.attributes.find(channel::group, Domain::face)};
  const auto compare = [&](Index a, Index b) {
    const Index face = faces.face_of(a);
    const Index other = faces.face_of(b);
    auto order = std::pair(survey.from(a), faces.degree(face)) <=>
                 std::pair(survey.from(b), faces.degree(other));
    for (Index k = 1; k < faces.degree(face) && std::is_eq(order); ++k)
      order = survey.from(a = faces.next(a)) <=> survey.from(b = faces.next(b));
    for (const Channel* label : labels)
      if (label != nullptr && std::is_eq(order))
        order = compare_labels(*label, label->rows[face], label->rows[other]);
    return order;
  };
  Lists stacks = group_by(count(starts), survey.soup.vertex_count(),
                          [&](Index i) { return survey.from(starts[i]); });
  stacks.items = gather(starts, stacks.items);
  parallel_for(stacks.size(), [&](Index spot) {
    std::ranges::sort(std::span(stacks.items).subspan(stacks.starts[spot], stacks[spot].size()),
                      [&](Index a, Index b) {
                        const auto order = compare(a, b);
                        return std::is_eq(order) ? a < b : std::is_lt(order);
                      });
  });
  stacks.starts = indices_where(count(starts) + 1, [&](Index i) {
    return i == 0 || i == count(starts) ||
           std::is_neq(compare(stacks.items[i - 1], stacks.items[i]));
  });

  // The copy to keep is the one on the vertices that the most faces around it use.
  const auto attachment = [&](Index face) {
    Index shared = 0;
    for (const Index side : faces.corners(face))
      for (Index other = adjacency.radial[side], seen = 0; other != side && seen < 8;
           other = adjacency.radial[other], ++seen)
        shared += static_cast<Index>(faces.vertex(faces.next(other)) == faces.vertex(side));
    return shared;
  };
  return collect<Copy>(stacks.size(), [&](Index stack, std::vector<Copy>& out) {
    if (stacks[stack].size() < 2) return;
    std::vector<Index> members;
    for (const Index start : stacks[stack]) members.push_back(faces.face_of(start));
    members.erase(std::ranges::max_element(members, {}, attachment));
    for (Index layer = 0; layer < count(members); ++layer) out.push_back({members[layer], layer});
  });
}

}  // namespace

std::vector<Index> find_non_finite_vertices(const Soup& soup) {
  return indices_where(soup.vertex_count(), [&](Index v) { return !is_finite(soup.positions[v]); });
}

std::vector<Index> find_unused_vertices(const Survey& survey) {
  const Soup& soup = survey.soup;
  // Only a vertex without corners of its own can be unused.
  if (!any_index(soup.vertex_count(),
                 [&](Index v) { return survey.adjacency().corners_at[v].empty(); }))
    return {};
  const std::vector<std::uint8_t> used = used_vertices(soup);
  return indices_where(soup.vertex_count(), [&](Index v) { return used[v] == 0; });
}

bool lie_on_a_line(const Soup& soup, std::span<const Index> vertices) {
  const auto point = [&](std::size_t i) -> const Vec3& { return soup.positions[vertices[i]]; };
  std::size_t second = 1;
  while (second < vertices.size() && point(second) == point(0)) ++second;
  for (std::size_t i = second + 1; i < vertices.size(); ++i)
    if (!collinear(point(0), point(second), point(i))) return false;
  return true;
}

std::vector<Index> find_degenerate_faces(const Survey& survey) {
  return indices_where(survey.faces.size(), [&](Index face) {
    return survey.is_malformed(face)
               ? is_finite_face(survey.soup, face)
               : survey.is_thin(face) && lie_on_a_line(survey.soup, survey.faces[face]);
  });
}

std::vector<Index> find_duplicate_faces(const Survey& survey) {
  const Faces& faces = survey.faces;
  const std::vector<Copy> copies = find_copies(survey);
  if (copies.empty()) return {};

  // Copies go or stay in connected regions, by whether that opens or closes the edges around them.
  struct Use {
    Index edge, layer, copy;
    int direction;
    auto operator<=>(const Use&) const = default;
  };
  std::vector<Use> uses;
  std::vector<int> balance;  // of each edge that a copy touches
  std::vector<Index> edge_of_side = large_vector<Index>(faces.corner_count(), none);
  for (Index i = 0; i < count(copies); ++i) {
    const Index face = copies[i].face;
    for (const Index side : faces.corners(face)) {
      if (edge_of_side[side] == none) {
        int& total = balance.emplace_back();
        survey.adjacency().for_each_on_edge(side, [&](Index other) {
          edge_of_side[other] = count(balance) - 1;
          total += survey.ascends(other) ? 1 : -1;
        });
      }
      uses.push_back({edge_of_side[side], copies[i].layer, i, survey.ascends(side) ? 1 : -1});
    }
  }
  std::ranges::sort(uses);
  DisjointSets sets(count(copies));
  for (std::size_t i = 1; i < uses.size(); ++i)
    if (uses[i].edge == uses[i - 1].edge && uses[i].layer == uses[i - 1].layer)
      sets.join(uses[i].copy, uses[i - 1].copy);
  const std::vector<Index> region = sets.leaders();
  const Lists regions =
      group_by(count(uses), count(copies), [&](Index i) { return region[uses[i].copy]; });

  std::vector<std::uint8_t> goes(copies.size());
  for (Index r = 0; r < regions.size(); ++r) {
    const auto shift = [&](int sign) {
      int opened = 0;
      for (const Index i : regions[r]) {
        int& total = balance[uses[i].edge];
        opened -= std::abs(total);
        total += sign * uses[i].direction;
        opened += std::abs(total);
      }
      return opened;
    };
    goes[r] = shift(-1) <= 0 ? 1 : 0;
    if (goes[r] == 0) shift(1);
  }
  std::vector<Index> duplicates;
  for (Index i = 0; i < count(copies); ++i)
    if (goes[region[i]] != 0) duplicates.push_back(copies[i].face);
  std::ranges::sort(duplicates);
  return duplicates;
}

std::vector<Index> find_sliver_faces(const Survey& survey) {
  return indices_where(survey.faces.size(), [&](Index face) {
    return survey.is_thin(face) && !lie_on_a_line(survey.soup, survey.faces[face]);
  });
}

std::vector<Index> find_non_planar_faces(const Survey& survey) {
  const Soup& soup = survey.soup;
  if (soup.faces.all_triangles()) return {};
  return indices_where(soup.faces.size(), [&](Index face) {
    if (soup.faces.degree(face) <= 3) return false;
    const Vec3 normal = soup.area_vector(face).normalized();
    const Vec3 centre = soup.centre(face);
    double warp = 0;
    double radius = 0;
    for (const Index vertex : soup.faces[face]) {
      warp = std::max(warp, std::abs(normal.dot(soup.positions[vertex] - centre)));
      radius = std::max(radius, (soup.positions[vertex] - centre).norm());
    }
    return warp > std::max(0.01 * 2 * radius, survey.tolerance.gap);
  });
}

}  // namespace hem
