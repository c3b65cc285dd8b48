// Operators that close borders.

#include <numbers>
#include <unordered_set>

#include "hem/core/base/partition.h"
#include "hem/core/detect/t_junctions.h"
#include "hem/core/edit/kit.h"
#include "hem/core/holes/cover.h"
#include "hem/core/holes/fill.h"
#include "hem/core/mesh/flaws.h"

namespace hem::edit {
namespace {

/// The set of those of the edges' half-edges that have no face.
std::vector<Index> open_halfedges(const Mesh& mesh, std::span<const Edge> edges) {
  std::vector<Index> open =
      filter(checked_halfedges(mesh, edges), [&](Index h) { return mesh.face(h) == none; });
  if (open.empty()) throw NothingToDo("none of the edges lies on a border");
  return open;
}

/// A stretch of border, in the direction that a new face must follow.
struct Chain {
  std::vector<Corner> corners;  ///< with the values of the faces along it
  bool is_closed;
};

std::vector<Chain> chains_of(const Mesh& mesh, const std::vector<Index>& open) {
  std::vector<Chain> chains;
  std::unordered_set<Index> seen;
  for (const bool is_closed : {false, true})
    for (const Index start : open) {
      if (seen.contains(start) || (!is_closed && contains(open, mesh.previous(start)))) continue;
      Chain chain{{{mesh.from(start), mesh.corner(mesh.next(Mesh::twin(start)))}}, is_closed};
      for (Index h = start; contains(open, h) && seen.insert(h).second; h = mesh.next(h))
        chain.corners.push_back({mesh.to(h), mesh.corner(Mesh::twin(h))});
      if (is_closed) chain.corners.pop_back();
      chains.push_back(std::move(chain));
    }
  return chains;
}

std::vector<Vec3> points_of(const Mesh& mesh, std::span<const Corner> corners) {
  return tabulate<Vec3>(count(corners), [&](Index i) { return mesh.position(corners[i].vertex); });
}

/// The corner of one rim that lies across from the first of another of the same size, untwisted.
Index corner_across(std::span<const Vec3> a, std::span<const Vec3> b) {
  const Index size = count(a);
  return std::ranges::min(std::views::iota(Index{0}, size), {}, [&](Index start) {
    double total = 0;
    for (Index i = 0; i < size; i += 1 + size / 64)
      total += (a[i] - b[(start + size - i) % size]).squaredNorm();
    return total;
  });
}

/// The faces around some vertices, and outward from there until they have this area.
std::vector<Index> collar_of(const Mesh& mesh, std::span<const Index> vertices, double area) {
  std::vector<Index> faces = faces_around(mesh, vertices);
  std::unordered_set<Index> seen(faces.begin(), faces.end());
  for (std::size_t i = 0; i < faces.size() && area > 0; ++i) {
    area -= mesh.arrays().area_vector(faces[i]).norm();
    for (const Index face : faces_around(mesh, mesh.vertices(faces[i])))
      if (seen.insert(face).second) faces.push_back(face);
  }
  return faces;
}

/// Looks for what lies along some border vertices, with repair's detectors on the faces nearby.
class Stitcher {
 public:
  Stitcher(Mesh& mesh, std::vector<Index> ends, Tolerance tolerance)
      : mesh_(mesh), ends_(as_set(std::move(ends))), tolerance_(tolerance) {}

  /// Gives each edge a vertex of its own wherever another lies in it, which leaves a plain crack.
  void split_at_t_junctions() {
    const Excerpt near = surroundings();
    const Survey survey(near.soup, tolerance_);
    const Faces& faces = mesh_.arrays().faces;
    Patch patch(mesh_.arrays());
    std::vector<TJunction> insertions;
    std::vector<Index> made;
    for (const TJunction& found : find_t_junctions(survey, hem::stitch(survey))) {
      const Index side = near.corners[found.side];
      const Index guest = near.vertices[found.vertex];
      if (!is_border(side) || !mesh_.is_border_vertex(guest) ||
          !(is_chosen(side) || contains(ends_, guest)))
        continue;
      made.push_back(patch.add_vertex(
          mesh_.position(guest),
          {{faces.vertex(side), 1 - found.along}, {faces.vertex(faces.next(side)), found.along}}));
      insertions.push_back({side, found.along, made.back()});
    }
    std::ranges::sort(insertions);
    split_sides(mesh_.arrays(), insertions, patch);
    commit(mesh_, patch);
    append(ends_, made);
  }

  /// Pairs of edges that are to be one, end for end.
  std::vector<std::array<Edge, 2>> find_seams() const {
    const Excerpt near = surroundings();
    const Survey survey(near.soup, tolerance_);
    const Stitching stitching = hem::stitch(survey);
    std::vector<std::array<Edge, 2>> seams;
    for (const Index crack : find_cracks(survey, stitching)) {
      const Index side = near.corners[crack];
      const Index other = near.corners[stitching.twin[crack]];
      if (!is_border(side) || !is_border(other) || !(is_chosen(side) || is_chosen(other))) continue;
      if (survey.from(crack) == survey.from(stitching.twin[crack]))
        refuse("the faces on the two sides face opposite ways; reverse one shell first");
      seams.push_back({ends_of(side), {ends_of(other).b, ends_of(other).a}});
    }
    return seams;
  }

 private:
  Edge ends_of(Index side) const {
    const Faces& faces = mesh_.arrays().faces;
    return {faces.vertex(side), faces.vertex(faces.next(side))};
  }
  bool is_border(Index side) const {
    return mesh_.is_border_edge(halfedge_of(mesh_, ends_of(side)));
  }
  bool is_chosen(Index side) const {
    return contains(ends_, ends_of(side).a) && contains(ends_, ends_of(side).b);
  }

  Excerpt surroundings() const {
    std::vector<Index> open;
    for (const Index vertex : ends_) {
      const Index h = mesh_.outgoing(vertex)[0];
      append(open, std::array{h, mesh_.previous(h)});
    }
    const Selection near = Selection::of_faces(border_faces_near(mesh_, open, 2 * tolerance_.gap));
    return excerpt(mesh_.arrays(), faces_around(mesh_, vertices_of(mesh_.arrays(), near)));
  }

  Mesh& mesh_;
  std::vector<Index> ends_;  // a set
  Tolerance tolerance_;
};

/// Merges the vertices along seams at their mean, and returns the edges that this closes.
std::vector<Edge> weld(Mesh& mesh, std::span<const std::array<Edge, 2>> seams) {
  std::vector<Index> vertices;
  for (const auto& [one, other] : seams)
    append(vertices, std::array{one.a, one.b, other.a, other.b});
  vertices = as_set(std::move(vertices));
  DisjointSets sets(count(vertices));
  for (const auto& [one, other] : seams) {
    sets.join(rank(vertices, one.a), rank(vertices, other.a));
    sets.join(rank(vertices, one.b), rank(vertices, other.b));
  }
  const Lists members = group_by(count(vertices), count(vertices),
                                 [leaders = sets.leaders()](Index i) { return leaders[i]; });
  Patch patch(mesh.arrays());
  for (Index leader = 0; leader < members.size(); ++leader) {
    if (members[leader].size() < 2) continue;
    const Vec3& start = mesh.position(vertices[leader]);
    Vec3 offset = Vec3::Zero();
    for (const Index member : members[leader]) {
      offset += (mesh.position(vertices[member]) - start) / count(members[leader]);
      for (const Index h : mesh.outgoing(vertices[member]))
        if (mesh.corner(h) != none) patch.relink(mesh.corner(h), vertices[leader]);
    }
    patch.move_vertex(vertices[leader], start + offset);
  }
  commit(mesh, patch);
  const auto merged = [&](Index vertex) { return vertices[sets.find(rank(vertices, vertex))]; };
  std::vector<Edge> closed;
  for (const auto& [one, other] : seams) closed.push_back({merged(one.a), merged(one.b)});
  return closed;
}

}  // namespace

Index add_face(Mesh& mesh, std::span<const Index> vertices) {
  const std::vector<Index> set = checked_vertices(mesh, vertices);
  if (set.size() < 3 || set.size() != vertices.size())
    refuse("a face needs three or more different vertices");
  std::vector<Index> open;
  for (const Index vertex : set) {
    const std::vector<Index> spokes = mesh.outgoing(vertex);
    if (spokes.empty()) continue;
    if (!mesh.is_border_vertex(vertex)) refuse("vertex {} has faces all around it already", vertex);
    if (contains(set, mesh.to(spokes[0]))) open.push_back(spokes[0]);
  }
  const std::vector<Chain> chains = chains_of(mesh, as_set(std::move(open)));
  if (chains.size() > 1 && chains.back().is_closed)
    refuse("one face cannot close a rim and more; to join two rims, bridge them");

  Patch patch(mesh.arrays());
  std::vector<const Chain*> chain_of(set.size());
  for (const Chain& chain : chains)
    for (const Corner& corner : chain.corners) chain_of[rank(set, corner.vertex)] = &chain;
  std::vector<Corner> ring;
  std::unordered_set<const Chain*> used;
  for (const Index vertex : vertices) {
    const Chain* chain = chain_of[rank(set, vertex)];
    if (chain == nullptr && mesh.is_border_vertex(vertex))
      refuse(
          "the face would touch the mesh at vertex {} alone; select a neighbour along its border "
          "too",
          vertex);
    if (chain == nullptr)
      ring.push_back({vertex, patch.blend_corners({})});
    else if (used.insert(chain).second)
      append(ring, chain->corners);
  }
  patch.add_turned_face(
      chains.empty() ? none : mesh.arrays().faces.face_of(chains[0].corners[0].source), ring);
  return commit(mesh, patch)[0];
}

std::vector<Index> bridge(Mesh& mesh, std::span<const Edge> edges) {
  const std::vector<Chain> chains = chains_of(mesh, open_halfedges(mesh, edges));
  if (chains.size() != 2)
    refuse("it needs two rims or two stretches of border, not {}", chains.size());
  if (chains[0].is_closed != chains[1].is_closed)
    refuse("a whole rim can only be bridged to another whole rim");
  const bool is_closed = chains[0].is_closed;
  const std::vector<Corner>& a = chains[0].corners;
  const std::vector<Corner>& b = chains[1].corners;
  const Index size = count(a);
  Patch patch(mesh.arrays());
  const auto add = [&](std::initializer_list<Corner> ring) {
    patch.add_turned_face(mesh.arrays().faces.face_of(ring.begin()->source), ring);
  };
  if (size == b.size()) {
    const Index start =
        is_closed ? corner_across(points_of(mesh, a), points_of(mesh, b)) : size - 1;
    for (Index i = 0; i + (is_closed ? 0 : 1) < size; ++i)
      add({a[i], a[(i + 1) % size], b[(start + size - i - 1) % size],
           b[(start + size - i) % size]});
    return commit(mesh, patch);
  }
  std::vector<Corner> all = a;
  append(all, b);
  std::vector<Triangle> triangles;
  if (is_closed) {
    std::array<Rim, 2> rims{};
    rims[0].points = points_of(mesh, a);
    rims[1].points = points_of(mesh, b);
    triangles = cover_between(rims[0], rims[1]).triangles;
  } else {
    triangulate_polygon(
        points_of(mesh, all),
        [&](Index i, Index j) { return mesh.find_halfedge(all[i].vertex, all[j].vertex) != none; },
        triangles);
  }
  for (const auto& [i, j, k] : triangles) add({all[i], all[j], all[k]});
  return commit(mesh, patch);
}

std::vector<Index> fill(Mesh& mesh, std::span<const Edge> edges) {
  std::vector<Index> open = open_halfedges(mesh, edges);
  for (Index& item : open) item = mesh.from(item);
  const std::vector<Chain> rims =
      chains_of(mesh, open_halfedges(mesh, borders_through(mesh, open)));

  // A hole is told from a sheet's outer border by the area around it, so enough of that comes
  // along.
  std::vector<Index> near;
  for (const Chain& rim : rims) {
    std::vector<Index> vertices;
    double length = 0;
    for (const Corner& corner : rim.corners) {
      vertices.push_back(corner.vertex);
      length += vector_of(mesh, mesh.outgoing(corner.vertex)[0]).norm();
    }
    append(near, collar_of(mesh, vertices, length * length / (2 * std::numbers::pi)));
  }
  const Excerpt part = excerpt(mesh.arrays(), as_set(std::move(near)));
  Lists borders;
  for (const Chain& rim : rims) {
    std::vector<Index> sides;
    for (const Corner& corner : std::views::reverse(rim.corners)) {
      const Index h = Mesh::twin(mesh.outgoing(corner.vertex)[0]);
      sides.push_back(part.soup.faces.first_corner(rank(part.faces, mesh.face(h))) +
                      mesh.corner(h) - mesh.arrays().faces.first_corner(mesh.face(h)));
    }
    borders.push_back(sides);
  }
  const Filling filling = fill_holes(part.soup, borders);
  if (filling.filled.empty())
    throw NothingToDo(
        "that is a slit or the outer border of a sheet, not a hole; stitch it, or add a face");
  return commit(mesh, filling.patch.in_terms_of(mesh.arrays(), part));
}

std::vector<Edge> stitch(Mesh& mesh, std::span<const Edge> edges, std::optional<double> distance) {
  const std::vector<Index> open = open_halfedges(mesh, edges);
  if (distance && !(*distance >= 0)) refuse("the distance must not be negative");
  std::vector<Index> ends;
  for (const Index h : open) append(ends, std::array{mesh.from(h), mesh.to(h)});
  const Tolerance tolerance =
      distance ? Tolerance{*distance, std::min(*distance, mesh.tolerance().noise)}
               : mesh.tolerance();
  return all_or_nothing(mesh, [&] {
    const Index revision = mesh.revision();
    Stitcher stitcher(mesh, std::move(ends), tolerance);
    stitcher.split_at_t_junctions();
    std::vector<std::array<Edge, 2>> seams = stitcher.find_seams();
    if (seams.empty() && open.size() == 2) {
      mesh.roll_back(revision);
      seams.push_back({edge_of(mesh, open[0]), edge_of(mesh, Mesh::twin(open[1]))});
    }
    if (seams.empty())
      throw NothingToDo(
          fmt::format("no other border lies along these within {:.3g}; give a greater distance",
                      tolerance.gap));
    return weld(mesh, seams);
  });
}

}  // namespace hem::edit
