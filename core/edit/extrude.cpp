// Operators that add a band of quads along an outline.

#include "hem/core/edit/kit.h"

namespace hem::edit {
namespace {

/// A set of faces, to be parted from the rest along its outline and joined to it again by quads.
class Region {
 public:
  Region(const Mesh& mesh, std::span<const Index> members)
      : faces(checked_faces(mesh, members)), patch(mesh.arrays()), mesh_(mesh) {
    const auto is_member = [&](Index face) { return contains(faces, face); };
    for (const Index vertex : vertices_of(mesh.arrays(), Selection::of_faces(faces)))
      for (Fan& fan : fans_at(mesh, vertex, is_member, [](Index) { return false; }))
        (is_member(mesh.face(Mesh::twin(fan[0]))) ? inner : outer).push_back(std::move(fan));
    if (outer.empty()) refuse("the faces make a whole closed shell, which has no outline");
    outline_ = as_set(tabulate<Index>(count(outer), [&](Index i) { return outer[i][0]; }));
    lifted_.resize(outline_.size());
  }

  /// Gives a fan on the outline a vertex of its own.
  Index detach(const Fan& fan, const Vec3& position) {
    const Index vertex = patch.add_vertex(position, {{mesh_.from(fan[0]), 1}});
    for (const Index h : fan) patch.relink(mesh_.corner(h), vertex);
    lifted_[rank(outline_, fan[0])].a = vertex;
    lifted_[rank(outline_, mesh_.previous(fan.back()))].b = vertex;
    return vertex;
  }

  /// Adds the quad between each side of the outline and where that has gone.
  void add_band(void (Patch::*add)(Index, std::span<const Corner>)) {
    patch.reserve(count(outline_), 4 * count(outline_));
    for (const auto [h, top] : std::views::zip(outline_, lifted_)) {
      const Index start = mesh_.corner(h);
      const Index end = mesh_.corner(mesh_.next(h));
      (patch.*add)(mesh_.face(h), std::array{kept(mesh_, h), Corner{mesh_.to(h), end},
                                             Corner{top.b, end, start}, Corner{top.a, start}});
    }
  }

  const std::vector<Index> faces;
  std::vector<Fan> inner, outer;  ///< those that close around their vertex, and the others
  Patch patch;

 private:
  const Mesh& mesh_;
  std::vector<Index> outline_;  // the set of its half-edges
  std::vector<Edge> lifted_;    // where each has gone
};

/// The step that takes a vertex about one unit above each face of a fan.
Vec3 rise_of(const Mesh& mesh, const FaceNormals& normals, const Fan& fan) {
  Vec3 total = Vec3::Zero();
  std::vector<Vec3> planes;  // each counts once, however it is cut into faces
  for (const Index h : fan) {
    const Vec3 normal = normals(mesh.face(h));
    if (!planes.empty() &&
        std::max(normal.dot(planes.front()), normal.dot(planes.back())) > 1 - 1e-9)
      continue;
    planes.push_back(normal);
    total += normal;
  }
  return total.normalized() / std::max(total.norm() / count(planes), 0.25);
}

void require_finite(double length) {
  if (!std::isfinite(length)) refuse("the length must be finite");
}

}  // namespace

void extrude(Mesh& mesh, std::span<const Index> faces, double distance) {
  require_finite(distance);
  Region region(mesh, faces);
  const FaceNormals normals(mesh);
  const auto raised = [&](const Fan& fan) -> Vec3 {
    return mesh.position(mesh.from(fan[0])) + distance * rise_of(mesh, normals, fan);
  };
  for (const Fan& fan : region.inner) region.patch.move_vertex(mesh.from(fan[0]), raised(fan));
  for (const Fan& fan : region.outer) region.detach(fan, raised(fan));
  region.add_band(&Patch::add_turned_face);
  commit(mesh, region.patch);
}

void inset(Mesh& mesh, std::span<const Index> faces, double width) {
  if (!(width >= 0 && std::isfinite(width))) refuse("the width must be a length of 0 or more");
  Region region(mesh, faces);
  const FaceNormals normals(mesh);
  std::vector<Slide> slides;
  std::vector<Place> places;
  for (const Fan& fan : region.outer) {
    const Vec3 point = inset_point(mesh, normals, fan, width);
    slides.push_back(slide_to(mesh, fan, point, region.detach(fan, point)));
    for (const Index h : fan) places.push_back({mesh.corner(h), point});
  }
  require_unfolded(mesh, std::move(places), "the inset is too wide");
  region.add_band(&Patch::add_face);
  commit(mesh, region.patch);
  resample(mesh, slides);
}

std::vector<Edge> extrude(Mesh& mesh, std::span<const Edge> edges, double distance) {
  require_finite(distance);
  const std::vector<Index> open =
      filter(checked_halfedges(mesh, edges), [&](Index h) { return mesh.face(h) == none; });
  if (open.size() != edges.size()) refuse("only faces, and edges on a border, can be extruded");
  Patch patch(mesh.arrays());
  std::vector<Index> ends;
  for (const Index h : open) ends.append_range(std::array{mesh.from(h), mesh.to(h)});
  ends = as_set(std::move(ends));
  const FaceNormals normals(mesh);
  const auto outward = [&](Index h, Index instead) -> Vec3 {
    return -inward(mesh, normals, Mesh::twin(contains(open, h) ? h : instead));
  };
  for (const Index vertex : ends) {
    const Index leaving = mesh.first_outgoing(vertex);
    const Index arriving = mesh.previous(leaving);
    const Vec3 step = mitre(outward(leaving, arriving), outward(arriving, leaving));
    patch.add_vertex(mesh.position(vertex) + distance * step, {{vertex, 1}});
  }
  const auto far = [&](Index vertex) { return mesh.vertex_count() + rank(ends, vertex); };
  std::vector<Edge> made;
  for (const Index h : open) {
    const auto [a, b] = edge_of(mesh, h);
    const Index start = mesh.corner(mesh.next(Mesh::twin(h)));
    const Index end = mesh.corner(Mesh::twin(h));
    patch.add_face(mesh.face(Mesh::twin(h)),
                   std::array{Corner{a, start, end}, Corner{b, end}, Corner{far(b), end, end},
                              Corner{far(a), start}});
    made.push_back({far(a), far(b)});
  }
  commit(mesh, patch);
  return made;
}

}  // namespace hem::edit
