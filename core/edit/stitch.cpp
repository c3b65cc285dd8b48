// The operator that closes borders by welding them.

#include "hem/core/base/partition.h"
#include "hem/core/detect/t_junctions.h"
#include "hem/core/edit/kit.h"
#include "hem/core/mesh/flaws.h"

namespace hem::edit {
namespace {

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
    ends_.append_range(made);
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
      const Index h = mesh_.first_outgoing(vertex);
      open.append_range(std::array{h, mesh_.previous(h)});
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
    vertices.append_range(std::array{one.a, one.b, other.a, other.b});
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

std::vector<Edge> stitch(Mesh& mesh, std::span<const Edge> edges, std::optional<double> distance) {
  const std::vector<Index> open = open_halfedges(mesh, edges);
  if (distance && !(*distance >= 0)) refuse("the distance must not be negative");
  std::vector<Index> ends;
  for (const Index h : open) ends.append_range(std::array{mesh.from(h), mesh.to(h)});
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
