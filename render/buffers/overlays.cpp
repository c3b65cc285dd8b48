#include "hem/render/buffers/overlays.h"

#include "hem/core/io/fit.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
using enum DefectKind;

namespace {

/// A vertex without a position cannot be drawn, but the rim of the gap that its faces leave can.
void mark_gaps(Marks& marks, const Soup& soup) {
  const auto is_drawn = [&](Index vertex) { return is_finite(soup.positions[vertex]); };
  for (Index face = 0; face < soup.faces.size(); ++face) {
    if (std::ranges::all_of(soup.faces[face], is_drawn)) continue;
    for (const Index side : soup.faces.corners(face))
      if (const std::array ends{soup.faces.vertex(side), soup.faces.vertex(soup.faces.next(side))};
          std::ranges::all_of(ends, is_drawn))
        marks.add(Primitive::lines, soup, ends);
  }
}

}  // namespace

void mark_defect(Marks& marks, const Soup& soup, DefectKind kind, const Defect& defect) {
  const std::span<const Index> v = defect.vertices;
  switch (kind) {
    case non_finite_vertex:
    case missing_resource: break;
    case unused_vertex:
    case non_manifold_vertex: marks.add(Primitive::points, soup, v); break;
    case t_junction:
      marks.add(Primitive::points, soup, v.first(1));
      marks.add(Primitive::lines, soup, v.subspan(1));
      break;
    case crack:
    case non_orientable:
    case non_manifold_edge: marks.add(Primitive::lines, soup, v); break;
    case degenerate_face:  // has no area to tint, and perhaps no length
      marks.add(Primitive::points, soup, v);
      marks.add_loop(soup, v);
      break;
    case hole: marks.add_loop(soup, v); break;
    default:
      for (const Index face : defect.faces) {
        marks.add_face(soup, face);
        if (kind != inside_out_shell) marks.add_loop(soup, soup.faces[face]);
      }
  }
}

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
  if (is_note(kind)) return {"white", {1, 1, 1}};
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

std::vector<RenderBuffers> defect_marks(const Model& model, const Defects& defects,
                                        Severity severity) {
  std::vector<Marks> marks(model.parts.size());
  std::vector<bool> has_gaps(model.parts.size());
  for (const DefectKind kind : defect_kinds) {
    if (kind == missing_resource || is_note(kind) != (severity == Severity::note)) continue;
    for (Index i = 0; i < defects[kind].size(); ++i) {
      const Defect defect = defects[kind][i];
      const Soup& soup = model.parts[defect.part].soup;
      marks[defect.part].color = highlight_of(kind).color;
      mark_defect(marks[defect.part], soup, kind, defect);
      if (kind != non_finite_vertex || has_gaps[defect.part]) continue;
      mark_gaps(marks[defect.part], soup);
      has_gaps[defect.part] = true;
    }
  }
  return tabulate<RenderBuffers>(count(marks),
                                 [&](Index i) { return std::move(marks[i]).finish(); });
}

}  // namespace hem
