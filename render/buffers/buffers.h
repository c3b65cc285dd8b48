#pragma once

#include <string>
#include <vector>

#include "hem/core/geometry/vec.h"
#include "hem/core/soup/attributes.h"

namespace hem {

enum class Primitive : std::uint8_t { triangles, lines, points, strips, fans };

/// OpenGL's number for a primitive, which glTF uses too.
constexpr int gl_mode(Primitive primitive) {
  return std::array{4, 1, 0, 5, 6}[static_cast<std::size_t>(primitive)];
}

constexpr bool has_area(Primitive primitive) {
  return primitive != Primitive::lines && primitive != Primitive::points;
}

/// A stretch of the indices, or of the vertices if there are none, that is drawn in one call.
struct DrawRange {
  Primitive primitive = Primitive::triangles;
  Index material = none;  ///< an index into Model::materials
  Index first = 0;
  Index size = 0;
  Index group = none;  ///< see FlattenOptions::group_by
};

/// One attribute of all vertices.
struct VertexStream {
  std::string name;
  Index width = 1;
  Scalar type = Scalar::float32;  ///< an integer type if all values are labels that fit it
  std::vector<float> values{};
};

/// What a GPU draws: one array of floats for each attribute, and indices into them. All but the
/// positions may be empty. pack.h lays them out in bytes.
struct RenderBuffers {
  Vec3 origin = Vec3::Zero();    ///< positions are measured from here
  std::vector<float> positions;  ///< x y z
  std::vector<float> normals;    ///< x y z, of unit length
  std::vector<float> uvs;        ///< u v
  std::vector<float> colors;     ///< r g b a
  /// x y z w; the bitangent, w * normal x tangent, points up the image
  std::vector<float> tangents;
  std::vector<VertexStream> others;  ///< a skin gives "joints0", "weights0" and so on

  std::vector<Index> indices;  ///< `none` restarts a strip or fan; empty if the ranges need none
  std::vector<DrawRange> ranges;
  bool is_clockwise = false;  ///< whether front faces are
  bool is_srgb = false;       ///< whether colours are, and not linear

  // Back to the soup, if FlattenOptions::maps asks for it.
  std::vector<Index> source_vertices;  ///< of each vertex
  std::vector<Index> source_corners;   ///< one for each vertex; `none` on lines and points
  std::vector<Index> source_faces;     ///< of each of `drawn_triangles`; `none` if it joins strips

  /// How many vertices each attribute has added, by differing between the corners of one.
  std::vector<std::pair<std::string, Index>> splits;

  Index vertex_count() const { return count(positions) / 3; }
  Index index_count() const { return count(indices); }
  /// The vertex at a place in a range.
  Index index(Index at) const { return indices.empty() ? at : indices[at]; }
};

/// The vertices of all triangles, as a GPU assembles them: range by range, and with the empty ones
/// that join strips.
std::vector<Triangle> drawn_triangles(const RenderBuffers& buffers);

}  // namespace hem
