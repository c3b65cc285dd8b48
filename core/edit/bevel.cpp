// The bevelled edges at a vertex part its faces into fans, and each fan draws back to a vertex of
// its own. Strips fill the gaps along the edges, and a cap the gap between three or more fans.

#include "hem/core/edit/kit.h"

namespace hem::edit {
namespace {

class Beveller {
 public:
  Beveller(Mesh& mesh, std::span<const Edge> edges, double width)
      : mesh_(mesh),
        normals_(mesh),
        width_(width),
        halfedges_(checked_halfedges(mesh, edges)),
        patch_(mesh.arrays()) {}

  std::vector<Index> run() {
    std::vector<Index> ends;
    for (const Index h : halfedges_) {
      require_two_faces(mesh_, h);
      ends.push_back(mesh_.from(h));
    }
    for (const Index vertex : as_set(std::move(ends))) {
      const std::vector<Fan> fans = fans_at(
          mesh_, vertex, [](Index) { return true; }, [&](Index h) { return is_bevelled(h); });
      if (fans.size() == 1)
        end_strip(fans[0]);
      else
        part(fans);
    }
    require_unfolded(mesh_, std::move(places_), "the bevel is too wide");
    sort_stand_ins();
    rewrite_faces();  // first, so that they keep their numbers
    const auto rewritten = std::ssize(patch_.parents());
    for (const Index h : halfedges_)
      if (h % 2 == 0) add_strip(h);
    for (const auto& [parent, ring] : caps_) patch_.add_turned_face(parent, ring);
    std::vector<Index> added = commit(mesh_, patch_);
    resample(mesh_, slides_);
    added.erase(added.begin(), added.begin() + rewritten);
    return added;
  }

 private:
  /// The one or two vertices that replace a corner.
  struct StandIn {
    Index corner, first, second = none;
  };

  bool is_bevelled(Index h) const { return contains(halfedges_, h); }

  /// The point on one edge that is `width_` from another. Both leave the same vertex.
  Vec3 point_along(Index rail, Index bevelled) const {
    const Vec3 along = vector_of(mesh_, rail);
    const double sine = along.normalized().cross(vector_of(mesh_, bevelled).normalized()).norm();
    const double share = width_ / std::max(sine, 0.2) / along.norm();
    if (!(share < 1))
      refuse("the bevel is too wide for edge {}-{}", mesh_.from(rail), mesh_.to(rail));
    return mesh_.position(mesh_.from(rail)) + share * along;
  }

  /// A new vertex for the corners of `moved`. Its faces get their values from those of `sources`.
  Index draw_back(std::span<const Index> moved, std::span<const Index> sources, const Vec3& point) {
    const Index vertex = patch_.add_vertex(point, {{mesh_.from(moved[0]), 1}});
    slides_.push_back(slide_to(mesh_, sources, point, vertex));
    for (const Index h : moved) {
      stand_ins_.push_back({mesh_.corner(h), vertex});
      places_.push_back({mesh_.corner(h), point});
    }
    return vertex;
  }

  void add_cap(Index beside, std::span<const Index> vertices) {
    std::vector<Corner> ring;
    for (const Index vertex : vertices) ring.push_back({vertex, mesh_.corner(beside)});
    caps_.emplace_back(mesh_.face(beside), std::move(ring));
  }

  void part(std::span<const Fan> fans) {
    std::vector<Index> vertices;
    for (const Fan& fan : fans) {
      const Index last = turned(mesh_, fan.back());
      const Vec3 point = !is_bevelled(fan[0]) ? point_along(fan[0], last)
                         : !is_bevelled(last) ? point_along(last, fan[0])
                                              : inset_point(mesh_, normals_, fan, width_);
      Fan sources = fan;  // and then those of the strip on each side, and of the cap
      sources.append_range(std::array{last, mesh_.next(Mesh::twin(fan[0])), fans[0][0]});
      vertices.push_back(draw_back(fan, sources, point));
    }
    if (vertices.size() > 2) add_cap(fans[0][0], vertices);
  }

  /// Where a strip ends, its two faces draw back along their other edges, whose faces gain a
  /// corner.
  void end_strip(const Fan& fan) {
    const Index vertex = mesh_.from(fan[0]);
    if (fan.size() < 3) refuse("a bevel cannot end at vertex {}, which has only two edges", vertex);
    const std::span<const Index> all = fan;
    const Index left = draw_back(all.first(1), fan, point_along(fan[1], fan[0]));
    const Index right = draw_back(all.last(1), fan, point_along(fan.back(), fan[0]));
    if (fan.size() == 3) {
      stand_ins_.push_back({mesh_.corner(fan[1]), right, left});
      return;
    }
    stand_ins_.push_back({mesh_.corner(fan[1]), vertex, left});
    stand_ins_.push_back({mesh_.corner(fan[fan.size() - 2]), right, vertex});
    add_cap(fan[0], std::array{right, left, vertex});
  }

  /// All its values come from one side, so that no texture is smeared across a seam.
  void add_strip(Index h) {
    const Index twin = Mesh::twin(h);
    const auto at = [&](Index corner_of, Index values_of) {
      return Corner{stand_ins_[rank(replaced_, mesh_.corner(corner_of))].first,
                    mesh_.corner(values_of)};
    };
    const Index end = mesh_.next(h);
    patch_.add_turned_face(
        mesh_.face(h), std::array{at(end, end), at(h, h), at(mesh_.next(twin), h), at(twin, end)});
  }

  void sort_stand_ins() {
    auto places = tabulate<Index>(count(stand_ins_), [&](Index i) { return stand_ins_[i].corner; });
    replaced_ = rank_all(places);
    std::vector<StandIn> sorted(replaced_.size());
    for (Index i = 0; i < count(places); ++i) sorted[places[i]] = stand_ins_[i];
    stand_ins_ = std::move(sorted);
  }

  void rewrite_faces() {
    const Faces& faces = mesh_.arrays().faces;
    std::vector<Corner> ring;
    for (const Index face : as_set(tabulate<Index>(
             count(replaced_), [&](Index i) { return faces.face_of(replaced_[i]); }))) {
      ring.clear();
      for (const Index corner : faces.corners(face)) {
        const StandIn in = contains(replaced_, corner) ? stand_ins_[rank(replaced_, corner)]
                                                       : StandIn{corner, faces.vertex(corner)};
        for (const Index vertex : {in.first, in.second})
          if (vertex != none) ring.push_back({vertex, corner, corner});
      }
      patch_.remove_face(face);
      patch_.add_face(face, ring);
    }
  }

  Mesh& mesh_;
  FaceNormals normals_;
  double width_;
  std::vector<Index> halfedges_;
  Patch patch_;
  std::vector<StandIn> stand_ins_;
  std::vector<Index> replaced_;  // the set of their corners
  std::vector<Place> places_;    // of the corners that only move
  std::vector<std::pair<Index, std::vector<Corner>>> caps_;
  std::vector<Slide> slides_;
};

}  // namespace

std::vector<Index> bevel(Mesh& mesh, std::span<const Edge> edges, double width) {
  if (!(width > 0 && std::isfinite(width))) refuse("the width must be a length above 0");
  return Beveller(mesh, edges, width).run();
}

}  // namespace hem::edit
