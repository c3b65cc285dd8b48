#pragma once

#include "hem/core/soup/soup.h"
#include "hem/render/buffers/buffers.h"
#include "hem/render/buffers/normals.h"

namespace hem {

struct FlattenOptions {
  NormalRule normals{};
};

/// Indexed triangles in vertex-cache order, with one range for each material, followed by any lines
/// and points. A vertex is split only where its corners differ in normal, UV or colour. Any soup
/// will do, a Mesh's included; only what has a vertex that is not finite is left out.
RenderBuffers flatten(const Soup& soup, const FlattenOptions& options = {});

/// The same split vertices and triangles without reordering, lines or points, and measured from
/// `origin`. `corners` gets those of each triangle.
RenderBuffers flatten_in_order(const Soup& soup, const FlattenOptions& options, const Vec3& origin,
                               std::vector<Triangle>& corners);

}  // namespace hem
