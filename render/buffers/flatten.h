#pragma once

#include <optional>

#include "hem/render/buffers/buffers.h"
#include "hem/render/buffers/normals.h"

namespace hem {

/// What the faces become.
enum class Topology : std::uint8_t {
  triangles,
  strips,         ///< with a restart between them
  joined_strips,  ///< with empty triangles between them
  fans,           ///< with a restart between them
  lines,          ///< each edge of the polygons once, and no diagonals
  points,         ///< each vertex once
};

enum class Order : std::uint8_t {
  given,     ///< that of the soup, within each range
  cache,     ///< triangles for the vertex cache, and vertices as they are fetched
  overdraw,  ///< the same, but for 5% more cache misses the outer triangles come first
};

struct FlattenOptions {
  NormalRule normals{};
  Topology topology = Topology::triangles;
  bool is_indexed = true;
  Order order = Order::cache;
  /// The channels to take, of up to four numbers each; by default `usual_attributes`. Normals and
  /// tangents are made, UVs are 0 and colours are white where the soup has none.
  std::optional<std::vector<std::string>> attributes{};
  /// sRGB and alpha, for all that has no colour of its own.
  std::optional<Eigen::Vector4d> color{};
  bool is_srgb = false;  ///< colours are otherwise made linear
  bool is_v_up = false;  ///< v is otherwise 0 at an image's top row, as in glTF
  bool is_clockwise = false;
  bool maps = false;             ///< fill in the maps back to the soup
  std::optional<Vec3> origin{};  ///< by default `float_origin`
  /// A channel of labels that parts ranges as materials do: those of faces, and of the vertices of
  /// lines and points.
  std::string group_by{};
};

/// Normals for a surface, and the UVs and colours that there are.
std::vector<std::string> usual_attributes(const Soup& soup, const FlattenOptions& options);

/// One range for each material, followed by the soup's own lines and points. A vertex is split only
/// where its corners differ in an attribute that is taken. Any soup will do, a Mesh's included;
/// only what has a vertex that is not finite is left out.
///
/// Strips without indices are joined ones. Throws Error for fans without indices.
RenderBuffers flatten(const Soup& soup, const FlattenOptions& options = {});

/// Indexed triangles in the given order with the usual attributes, measured from `origin`.
/// `corners` gets those of each triangle.
RenderBuffers flatten_in_order(const Soup& soup, const NormalRule& normals, const Vec3& origin,
                               std::vector<Triangle>& corners);

}  // namespace hem
