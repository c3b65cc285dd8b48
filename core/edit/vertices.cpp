// Operators that merge, split and move vertices.

#include "hem/core/base/partition.h"
#include "hem/core/edit/kit.h"

namespace hem::edit {
namespace {

bool is_feature(const Mesh& mesh, Index halfedge) {
  return mesh.is_border_edge(halfedge) || !seam_along(mesh, halfedge).empty();
}

/// Whether a border or a seam would be bent if the start of a half-edge slid along it.
bool is_pinned(const Mesh& mesh, Index halfedge) {
  const auto features = std::ranges::count_if(mesh.outgoing(mesh.from(halfedge)),
                                              [&](Index h) { return is_feature(mesh, h); });
  return features != (is_feature(mesh, halfedge) ? 2 : 0);
}

/// The link condition of Dey et al. 1999, "Topology Preserving Edge Contraction".
void require_collapsible(const Mesh& mesh, Index halfedge) {
  const auto [a, b] = edge_of(mesh, halfedge);
  if (!mesh.is_border_edge(halfedge) && mesh.is_border_vertex(a) && mesh.is_border_vertex(b))
    refuse("edge {}-{} runs from border to border, and would pinch the surface", a, b);
  std::vector<Index> tips;
  for (const Index h : {halfedge, Mesh::twin(halfedge)}) {
    if (mesh.face(h) == none || mesh.vertices(mesh.face(h)).size() != 3) continue;
    const Index tip = mesh.to(mesh.next(h));
    if (std::ranges::contains(tips, tip) ||
        (mesh.is_border_edge(mesh.next(h)) && mesh.is_border_edge(mesh.previous(h))))
      refuse("nothing would be left of the shell at edge {}-{}; delete it instead", a, b);
    tips.push_back(tip);
  }
  const std::vector<Index> around = as_set(neighbours(mesh, a));
  for (const Index other : neighbours(mesh, b))
    if (contains(around, other) && !std::ranges::contains(tips, other))
      refuse(
          "vertices {} and {} are both joined to {}, and the surface would be pinched shut there",
          a, b, other);
}

/// Makes all corners at one vertex use another, which moves to `position`.
void relink_all(const Mesh& mesh, Index gone, Index stays, const Vec3& position, Patch& patch) {
  patch.move_vertex(stays, position);
  for (const Index vertex : {gone, stays})  // the faces at both change shape
    for (const Index h : mesh.outgoing(vertex))
      if (mesh.corner(h) != none) patch.relink(mesh.corner(h), stays);
}

Index collapse_edge(Mesh& mesh, Edge edge, double share) {
  const Index forward = halfedge_of(mesh, edge);
  require_collapsible(mesh, forward);
  if (const bool a_holds = is_pinned(mesh, forward);
      a_holds != is_pinned(mesh, Mesh::twin(forward)))
    share = a_holds ? 0 : 1;
  const auto [stays, gone] = edge.sorted();
  Patch patch(mesh.arrays());
  relink_all(mesh, gone, stays, (1 - share) * mesh.position(edge.a) + share * mesh.position(edge.b),
             patch);
  Slide slide{stays, {}};
  for (const Index h : {forward, Mesh::twin(forward)}) {
    if (mesh.face(h) == none) continue;
    std::array ends{mesh.corner(h), mesh.corner(mesh.next(h))};
    if (h != forward) std::swap(ends[0], ends[1]);
    for (const Index end : ends)
      slide.samples.push_back({end, {{ends[0], 1 - share}, {ends[1], share}}});
    patch.remove_face(mesh.face(h));
    std::vector<Corner> ring = corners_between(mesh, mesh.next(h), h);
    ring.pop_back();
    ring[0].vertex = stays;
    if (ring.size() >= 3) patch.add_face(mesh.face(h), ring);
  }
  commit(mesh, patch);
  require_volume(mesh, faces_around(mesh, stays));
  resample(mesh, {&slide, 1});
  return stays;
}

}  // namespace

std::vector<Index> collapse(Mesh& mesh, std::span<const Edge> edges) {
  checked_halfedges(mesh, edges);
  return all_or_nothing(mesh, [&] {
    const std::vector<Index> ends =
        as_set(vertices_of(mesh.arrays(), Selection::of_edges({std::from_range, edges})));
    DisjointSets merged(count(ends));
    std::vector<Index> sizes(ends.size(), 1);  // so that a chain of edges ends at its centre
    const auto leader_of = [&](Index vertex) { return merged.find(rank(ends, vertex)); };
    // A collapse costs all the faces at both ends, so a long chain goes piece by piece.
    for (Index most = 32; most < 2 * count(ends) + 32; most *= 2)
      for (const Edge given : edges) {
        const auto [low, high] = Edge{leader_of(given.a), leader_of(given.b)}.sorted();
        const Index size = sizes[low] + sizes[high];
        if (low == high || size > most) continue;
        collapse_edge(mesh, {ends[low], ends[high]}, static_cast<double>(sizes[high]) / size);
        sizes[low] = size;
        merged.join(low, high);
      }
    return gather(ends, as_set(merged.leaders()));
  });
}

Index merge(Mesh& mesh, Index a, Index b) {
  if (checked_vertices(mesh, std::array{a, b}).size() < 2)
    refuse("it needs two different vertices");
  const Edge pair = Edge{a, b}.sorted();
  return all_or_nothing(mesh, [&] {
    if (mesh.find_halfedge(a, b) != none) return collapse_edge(mesh, pair, 0.5);
    const std::vector<Index> faces = as_set(faces_around(mesh, a));
    if (std::ranges::any_of(faces_around(mesh, b),
                            [&](Index face) { return contains(faces, face); }))
      return collapse_edge(mesh, connect(mesh, pair.a, pair.b), 0.5);
    const auto closes_on = [&](Index from, Index to) {
      return mesh.is_border_vertex(from) && mesh.to(mesh.next(mesh.first_outgoing(from))) == to;
    };
    if (!closes_on(a, b) && !closes_on(b, a))
      refuse(
          "vertices {} and {} share no edge, face or neighbour along a border, so the surface "
          "would be pinched; to join borders, stitch them",
          a, b);
    Patch patch(mesh.arrays());
    relink_all(mesh, pair.b, pair.a, (mesh.position(a) + mesh.position(b)) / 2, patch);
    commit(mesh, patch);
    return pair.a;
  });
}

Index split_vertex(Mesh& mesh, Index vertex, Index left, Index right, double share) {
  const Index first = halfedge_of(mesh, {vertex, left});
  const Index last = halfedge_of(mesh, {vertex, right});
  if (!(share > 0 && share < 1)) refuse("the share must lie between 0 and 1");
  Fan fan;
  for (Index h = first; h != last; h = turned(mesh, h)) fan.push_back(h);
  if (fan.empty()) refuse("it needs two different edges");
  if (std::ranges::contains(fan, none, [&](Index h) { return mesh.face(h); }))
    return split_vertex(mesh, vertex, right, left, share);  // the border stays where it is

  const Index middle = fan[fan.size() / 2];
  const Vec3 goal = fan.size() % 2 == 0 ? mesh.position(mesh.to(middle))
                                        : mesh.arrays().centre(mesh.face(middle));
  const Vec3 position = mesh.position(vertex) + share * (goal - mesh.position(vertex));
  Patch patch(mesh.arrays());
  const Index made = patch.add_vertex(position, {{vertex, 1}});
  for (const Index h : fan) patch.relink(mesh.corner(h), made);
  const Index near = mesh.corner(first);
  patch.add_face(mesh.face(first),
                 std::array{Corner{vertex, near}, Corner{left, mesh.corner(mesh.next(first))},
                            Corner{made, near}});
  const Index far = mesh.corner(fan.back());
  patch.add_face(mesh.face(fan.back()),
                 std::array{Corner{made, far}, Corner{right, mesh.corner(Mesh::twin(last))},
                            Corner{vertex, far}});
  const Slide slide = slide_to(mesh, mesh.outgoing(vertex), position, made);
  commit(mesh, patch);
  resample(mesh, {&slide, 1});
  return made;
}

Index split_vertex(Mesh& mesh, Index vertex, double share) {
  checked_vertices(mesh, {&vertex, 1});
  const std::vector<Index> spokes = mesh.outgoing(vertex);
  if (spokes.empty()) refuse("vertex {} has no face", vertex);
  const auto opposite = [&](Index from) {
    const Vec3 direction = vector_of(mesh, from).normalized();
    return std::ranges::min(spokes, {}, [&](Index h) {
      return h == from ? 2 : vector_of(mesh, h).normalized().dot(direction);
    });
  };
  const Index first = opposite(spokes[0]);
  return split_vertex(mesh, vertex, mesh.to(first), mesh.to(opposite(first)), share);
}

void transform(Mesh& mesh, std::span<const Index> vertices, const Transform& by) {
  const std::vector<Index> set = checked_vertices(mesh, vertices);
  const auto positions =
      tabulate<Vec3>(count(set), [&](Index i) -> Vec3 { return by * mesh.position(set[i]); });
  if (!std::ranges::all_of(positions, is_finite)) refuse("a position would not be finite");
  move_vertices(mesh, set, positions, by.linear());
  if (by.linear().determinant() >= 0) return;
  const std::vector<Index> frontier = filter(set, [&](Index vertex) {
    return !std::ranges::all_of(neighbours(mesh, vertex),
                                [&](Index v) { return contains(set, v); });
  });
  Selection mirrored = Selection::of_faces(faces_around(mesh, set));
  mirrored.remove(Selection::of_faces(shells_through(mesh, frontier)));
  if (!mirrored.empty()) reverse(mesh, mirrored.indices);
}

std::vector<Index> reverse(Mesh& mesh, std::span<const Index> faces) {
  std::vector<Index> shells = shells_through(
      mesh, vertices_of(mesh.arrays(), Selection::of_faces(checked_faces(mesh, faces))));
  Patch patch(mesh.arrays());
  for (const Index face : shells) patch.reverse_face(face);
  mesh.apply(patch);
  return shells;
}

}  // namespace hem::edit
