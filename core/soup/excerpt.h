#pragma once

#include "hem/core/soup/soup.h"

namespace hem {

/// Some faces of a soup as a soup of their own, so that code for whole soups can work locally.
struct Excerpt {
  Soup soup;
  /// What each element is in the whole. Vertices keep their order.
  std::vector<Index> vertices, faces, corners;

  /// Gives it lines and points of the whole, whose vertices it has.
  void take_along(Lists lines, std::vector<Index> points);
};

/// The given faces with their vertices and values, and `more_vertices`. Lines and points stay out.
Excerpt excerpt(const Soup& whole, std::vector<Index> faces,
                std::span<const Index> more_vertices = {});

}  // namespace hem
