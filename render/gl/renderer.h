#pragma once

#include <vector>

#include "hem/core/detect/defect.h"
#include "hem/core/soup/model.h"
#include "hem/render/buffers/appearance.h"
#include "hem/render/buffers/flatten.h"
#include "hem/render/gl/camera.h"
#include "hem/render/gl/objects.h"

namespace hem::gl {

enum class BackFaces : std::uint8_t { warn, cull, show };

/// How a model is drawn.
struct Style {
  BackFaces back_faces = BackFaces::warn;
  bool wireframe = false;
  bool defects = true;
  bool materials = true;  ///< textures and material colours
};

/// Draws a model from the buffers that `flatten` makes, with OpenGL 3.3 core. The context must be
/// current for all of its life.
class Renderer {
 public:
  /// Marks the errors among `defects`. It keeps no reference to its arguments.
  Renderer(const Model& model, const Defects& defects, const FlattenOptions& options = {});

  /// Fills the bound framebuffer.
  void draw(const Camera& camera, const Style& style, int width, int height) const;

 private:
  struct Paint {
    Appearance look;
    Object texture;
  };
  struct Shape {
    VertexArray surface, edges, marks;
    bool has_colors;
  };
  class Frame;

  Object program_;
  Paint plain_;
  std::vector<Paint> paints_;
  std::vector<Shape> shapes_;
  std::vector<Instance> instances_;
  bool has_marks_ = false;
};

}  // namespace hem::gl
