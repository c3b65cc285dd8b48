#include "hem/core/edit/selection.h"

#include <fmt/format.h>

#include <unordered_set>

#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/mesh/query.h"

namespace hem::edit {
namespace {

std::vector<Edge> edge_set(std::vector<Edge> edges) {
  for (Edge& edge : edges) edge = edge.sorted();
  auto lows = tabulate<Index>(count(edges), [&](Index i) { return edges[i].a; });
  const Index low_count = count(rank_all(lows));
  edges = gather(edges, group_by(count(edges), low_count, [&](Index i) { return lows[i]; }).items);
  for_each_run(edges, &Edge::a, [](std::span<Edge> run) { std::ranges::sort(run); });
  return as_set(std::move(edges));
}

/// Keeps the first of each run of equal items, wherever the others stand.
template <class T, class Key>
void drop_repeats(std::vector<T>& items, const Key& key_of) {
  const std::vector<Index> first =
      first_equal(count(items), [&](Index i) { return key_of(items[i]); });
  items = gather(items, indices_where(count(items), [&](Index i) { return first[i] == i; }));
}

/// All elements of a kind that touch any of the vertices.
Selection touching(const Mesh& mesh, std::span<const Index> vertices, Element kind) {
  if (kind == Element::face) return Selection::of_faces(faces_around(mesh, vertices));
  std::vector<Edge> edges;
  for (const Index vertex : vertices)
    for (const Index other : neighbours(mesh, vertex)) edges.push_back({vertex, other});
  const Selection found = Selection::of_edges(edge_set(std::move(edges)));
  return kind == Element::edge ? found : Selection::of_vertices(vertices_of(mesh.arrays(), found));
}

}  // namespace

void Selection::add(const Selection& more) {
  indices.append_range(more.indices);
  edges.append_range(more.edges);
  drop_repeats(indices, [](Index i) { return std::array{i}; });
  drop_repeats(edges, [](Edge e) { return std::array{e.sorted().a, e.sorted().b}; });
}

void Selection::remove(const Selection& fewer) {
  std::erase_if(indices, [set = as_set(fewer.indices)](Index i) { return contains(set, i); });
  std::erase_if(edges, [set = edge_set(fewer.edges)](Edge e) { return contains(set, e.sorted()); });
}

Index halfedge_of(const Mesh& mesh, Edge edge) {
  const Index halfedge = mesh.find_halfedge(edge.a, edge.b);
  if (halfedge == none) throw Refusal(fmt::format("there is no edge {}-{}", edge.a, edge.b));
  return halfedge;
}

std::vector<Index> vertices_of(const Soup& soup, const Selection& selection) {
  if (selection.kind == Element::vertex) return selection.indices;
  std::vector<Index> vertices;
  for (const Edge edge : selection.edges) vertices.append_range(std::array{edge.a, edge.b});
  for (const Index face : selection.indices) vertices.append_range(soup.faces[face]);
  drop_repeats(vertices, [](Index v) { return std::array{v}; });
  return vertices;
}

std::vector<Edge> edges_of_faces(const Soup& soup, std::span<const Index> faces) {
  std::vector<Edge> edges;
  for (const Index face : faces)
    for (const Index side : soup.faces.corners(face))
      edges.push_back({soup.faces.vertex(side), soup.faces.vertex(soup.faces.next(side))});
  return edge_set(std::move(edges));
}

std::vector<Edge> edges_of(const Mesh& mesh, const Selection& selection) {
  if (selection.kind == Element::edge) return selection.edges;
  if (selection.kind == Element::face) return edges_of_faces(mesh.arrays(), selection.indices);
  const std::vector<Index> set = as_set(selection.indices);
  std::vector<Edge> edges;
  for (const Index vertex : selection.indices)
    for (const Index other : neighbours(mesh, vertex))
      if (vertex < other && contains(set, other)) edges.push_back({vertex, other});
  return edges;
}

std::vector<Index> faces_of(const Mesh& mesh, const Selection& selection) {
  if (selection.kind == Element::face) return selection.indices;
  const std::vector<Edge> edges = edge_set(edges_of(mesh, selection));
  return filter(faces_around(mesh, vertices_of(mesh.arrays(), selection)), [&](Index face) {
    return std::ranges::all_of(halfedges_of(mesh, face),
                               [&](Index h) { return contains(edges, edge_of(mesh, h).sorted()); });
  });
}

Selection converted(const Mesh& mesh, const Selection& selection, Element kind) {
  return kind == Element::vertex ? Selection::of_vertices(vertices_of(mesh.arrays(), selection))
         : kind == Element::edge ? Selection::of_edges(edges_of(mesh, selection))
                                 : Selection::of_faces(faces_of(mesh, selection));
}

std::vector<Edge> edge_loop(const Mesh& mesh, Edge edge) {
  const Index start = halfedge_of(mesh, edge);
  if (mesh.is_border_edge(start)) return borders_through(mesh, std::array{edge.a});
  const auto straight_on = [&](Index h) { return mesh.next(Mesh::twin(mesh.next(h))); };
  const auto ends_at_crossing =
      [&](Index h) {  // of four edges: only there the way back is this one
        return !mesh.is_border_vertex(mesh.to(h)) && straight_on(h) != Mesh::twin(h) &&
               straight_on(Mesh::twin(straight_on(h))) == Mesh::twin(h);
      };
  std::vector<Edge> loop{edge};
  for (Index h : {start, Mesh::twin(start)})
    while (ends_at_crossing(h)) {
      h = straight_on(h);
      if (h == start) return loop;
      loop.push_back(edge_of(mesh, h));
    }
  return loop;
}

std::vector<Edge> edge_ring(const Mesh& mesh, Edge edge) {
  const Index start = halfedge_of(mesh, edge);
  std::unordered_set<Index> crossed;  // a row that runs into itself ends there
  const auto cross = [&](Index& h) {
    const Index face = mesh.face(h);
    if (face == none || mesh.vertices(face).size() != 4 || !crossed.insert(face).second)
      return false;
    h = Mesh::twin(mesh.next(mesh.next(h)));
    return true;
  };
  std::vector<Edge> ahead{edge};
  for (Index h = start; cross(h);) ahead.push_back(edge_of(mesh, h));
  std::vector<Edge> ring;
  for (Index h = Mesh::twin(start); cross(h);) ring.push_back(edge_of(mesh, Mesh::twin(h)));
  std::ranges::reverse(ring);
  ring.append_range(ahead);
  return ring;
}

std::vector<Edge> borders_through(const Mesh& mesh, std::span<const Index> vertices) {
  std::vector<Edge> edges;
  std::unordered_set<Index> seen;
  for (const Index vertex : vertices)
    if (mesh.is_border_vertex(vertex))
      for (Index h = mesh.first_outgoing(vertex); seen.insert(h).second; h = mesh.next(h))
        edges.push_back(edge_of(mesh, h));
  return edges;
}

std::vector<Index> shells_through(const Mesh& mesh, std::span<const Index> vertices) {
  std::vector<Index> faces = faces_around(mesh, vertices);
  std::vector<bool> is_seen(mesh.face_count());
  for (const Index face : faces) is_seen[face] = true;
  for (std::size_t i = 0; i < faces.size(); ++i)
    for (const Index h : halfedges_of(mesh, faces[i]))
      if (const Index face = mesh.face(Mesh::twin(h)); face != none && !is_seen[face]) {
        is_seen[face] = true;
        faces.push_back(face);
      }
  return as_set(std::move(faces));
}

Selection grown(const Mesh& mesh, const Selection& selection) {
  Selection more = selection;
  more.add(touching(mesh, vertices_of(mesh.arrays(), selection), selection.kind));
  return more;
}

Selection shrunk(const Mesh& mesh, const Selection& selection) {
  Selection beyond = grown(mesh, selection);
  beyond.remove(selection);
  Selection fewer = selection;
  fewer.remove(grown(mesh, beyond));
  return fewer;
}

}  // namespace hem::edit
