#pragma once

#include "hem/core/soup/soup.h"
#include "hem/render/buffers/buffers.h"

namespace hem {

/// Collects coloured points, lines and faces to draw over a model.
class Marks {
 public:
  Eigen::Vector3f color{1, 1, 1};  ///< linear RGB, of what is added next

  void add(Primitive primitive, std::initializer_list<Vec3> points);
  void add(Primitive primitive, const Soup& soup, std::span<const Index> vertices);
  void add_loop(const Soup& soup, std::span<const Index> ring);
  void add_face(const Soup& soup, Index face);

  RenderBuffers finish() &&;

 private:
  std::array<std::vector<Index>, 3> indices_;
  RenderBuffers out_;
  bool has_origin_ = false;
};

}  // namespace hem
