#include "hem/render/buffers/overlays.h"

#include "hem/core/io/fit.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

using enum DefectKind;

/// Collects coloured primitives on a soup's vertices.
class Marker {
 public:
  explicit Marker(const Soup& soup) : soup_(&soup) { out_.origin = float_origin(soup); }

  void add(DefectKind kind, const Defect& defect) {
    color_ = highlight_of(kind).color;
    const std::span<const Index> v = defect.vertices;
    switch (kind) {
      case non_finite_vertex: break;
      case non_manifold_vertex: add(Primitive::points, v); break;
      case t_junction:
        add(Primitive::points, v.first(1));
        add(Primitive::lines, v.subspan(1));
        break;
      case crack:
      case non_orientable:
      case non_manifold_edge: add(Primitive::lines, v); break;
      case degenerate_face:  // has no area to tint, and perhaps no length
        add(Primitive::points, v);
        add_loop(v);
        break;
      case hole: add_loop(v); break;
      default:
        for (const Index face : defect.faces) {
          add_face(face);
          if (kind != inside_out_shell) add_loop(soup_->faces[face]);
        }
    }
  }

  RenderBuffers finish() && {
    std::vector<Index> all;
    for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
      const std::vector<Index>& indices = indices_[static_cast<std::size_t>(primitive)];
      if (!indices.empty()) out_.ranges.push_back({primitive, none, count(all), count(indices)});
      all.insert(all.end(), indices.begin(), indices.end());
    }
    out_.indices = std::move(all);
    return std::move(out_);
  }

 private:
  void add(Primitive primitive, std::span<const Index> vertices) {
    for (const Index vertex : vertices) {
      const Eigen::Vector3f p = (soup_->positions[vertex] - out_.origin).cast<float>();
      indices_[static_cast<std::size_t>(primitive)].push_back(out_.vertex_count());
      out_.positions.insert(out_.positions.end(), p.begin(), p.end());
      out_.colors.insert(out_.colors.end(), {color_.x(), color_.y(), color_.z(), 1});
    }
  }

  void add_loop(std::span<const Index> ring) {
    for (std::size_t i = 0; i < ring.size(); ++i)
      add(Primitive::lines, std::array{ring[i], ring[(i + 1) % ring.size()]});
  }

  void add_face(Index face) {
    std::vector<Triangle> triangles;
    append_corner_triangles(*soup_, face, triangles);
    for (Triangle& triangle : triangles) {
      for (Index& item : triangle) item = soup_->faces.vertex(item);
      add(Primitive::triangles, triangle);
    }
  }

  const Soup* soup_;
  Eigen::Vector3f color_;
  std::array<std::vector<Index>, 3> indices_;
  RenderBuffers out_;
};

}  // namespace

RenderBuffers wireframe(const Soup& soup) {
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  RenderBuffers out;
  out.origin = float_origin(soup);
  out.positions = tabulate<float>(3 * soup.vertex_count(), [&](Index i) {
    return static_cast<float>(soup.positions[i / 3][i % 3] - out.origin[i % 3]);
  });
  out.indices = collect<Index>(faces.corner_count(), [&](Index side, std::vector<Index>& ends) {
    if (adjacency.is_last(side) && is_finite(soup.side_vector(side)))
      ends.insert(ends.end(), {faces.vertex(side), faces.vertex(faces.next(side))});
  });
  out.ranges = {{Primitive::lines, none, 0, out.index_count()}};
  return out;
}

Highlight highlight_of(DefectKind kind) {
  switch (kind) {
    case crack: return {"orange", {1, 0.26F, 0}};
    case t_junction: return {"yellow", {1, 0.85F, 0}};
    case degenerate_face: return {"cyan", {0, 0.85F, 1}};
    case duplicate_face: return {"blue", {0.02F, 0.12F, 1}};
    case flipped_face:
    case inside_out_shell: return {"pink", {1, 0.1F, 0.45F}};
    case hole: return {"green", {0.05F, 0.9F, 0.05F}};
    case self_intersection: return {"red", {1, 0.01F, 0.01F}};
    default: return {"violet", {0.5F, 0.06F, 1}};
  }
}

std::vector<RenderBuffers> defect_marks(const Model& model, const Defects& defects) {
  std::vector<Marker> markers;
  markers.reserve(model.parts.size());
  for (const Part& part : model.parts) markers.emplace_back(part.soup);
  for (const DefectKind kind : defect_kinds)
    for (Index i = 0; i < defects[kind].size() && !is_note(kind); ++i)
      markers[defects[kind][i].part].add(kind, defects[kind][i]);
  std::vector<RenderBuffers> marks;
  marks.reserve(markers.size());
  for (Marker& marker : markers) marks.push_back(std::move(marker).finish());
  return marks;
}

}  // namespace hem
