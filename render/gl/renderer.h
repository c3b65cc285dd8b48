#pragma once

#include <vector>

#include "hem/core/detect/defect.h"
#include "hem/core/soup/model.h"
#include "hem/render/buffers/appearance.h"
#include "hem/render/buffers/flatten.h"
#include "hem/render/gl/objects.h"
#include "hem/render/scene/camera.h"
#include "hem/render/scene/style.h"

namespace hem::gl {

/// A part of the framebuffer, in pixels from its lower left corner.
struct Viewport {
  int x, y, width, height;
};

/// Draws a model from the buffers that `flatten` makes, with OpenGL 3.3 core. The context must be
/// current for all of its life. It keeps no reference to any argument.
class Renderer {
 public:
  /// Takes a model's materials and instances. Its parts stay empty until they are shown.
  explicit Renderer(const Model& model);
  /// Shows all of a model, and marks the errors among `defects`.
  Renderer(const Model& model, const Defects& defects, const FlattenOptions& options = {},
           const Layout& layout = {});

  /// Shows a part in any form that can be exported.
  void show(Index part, const Soup& soup, const FlattenOptions& options, const Layout& layout);

  /// Shows a part as these buffers have it, and uploads only what has changed in them.
  void show(Index part, LiveBuffers& live);

  /// The layer that `Style::defects` switches. Others are drawn in the order of their numbers.
  static constexpr int defect_layer = 0;

  /// Sets a part's marks in a layer.
  void mark(int layer, Index part, const RenderBuffers& marks, const Pen& pen);
  void clear(int layer) { layers_.erase(layer); }

  /// Clears the bound framebuffer, and draws into a part of it.
  void draw(const Camera& camera, const Style& style, const Viewport& viewport) const;

 private:
  struct Paint {
    Appearance look;
    Object texture;
    bool is_double_sided = false;
  };
  struct Shape {
    VertexArray surface, edges;
    double edge_length;  // the mean
    bool has_colors;
    bool is_live;
  };
  struct Layer {
    Pen pen;
    std::map<Index, VertexArray> by_part;
  };
  class Frame;

  Object program_;
  Paint plain_;
  std::vector<Paint> paints_;
  std::vector<std::optional<Shape>> shapes_;
  std::vector<Instance> instances_;
  std::map<int, Layer> layers_;
};

}  // namespace hem::gl
