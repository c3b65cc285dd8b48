#pragma once

#include <optional>

#include "hem/core/soup/face_tree.h"

namespace hem {

/// The points `from + t * along`, for t of 0 or more.
struct Ray {
  Vec3 from, along;
};

struct Hit {
  Index face;
  double t;
};

/// The first face that a ray meets before `t = limit`, from its front or its back. A polygon
/// of very many corners counts as flat.
std::optional<Hit> pick(const Soup& soup, const FaceTree& tree, const Ray& ray,
                        double limit = std::numeric_limits<double>::infinity());

}  // namespace hem
