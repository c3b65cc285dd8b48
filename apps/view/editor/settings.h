#pragma once

#include "hem/core/detect/defect.h"
#include "hem/core/io/read.h"
#include "hem/render/buffers/flatten.h"
#include "hem/render/buffers/pack.h"
#include "hem/render/scene/camera.h"
#include "hem/render/scene/style.h"

namespace hem::view {

/// What the command line says about the picture, for the window and the PNG alike.
struct Settings {
  ReadOptions read{};
  FlattenOptions flatten{};
  Layout layout{};
  Style style{};
  Path compared{};  ///< distances are measured from this; by default from the file that is open
  std::optional<Goal> goal{};
  bool marks_notes = false;  ///< in a PNG
  std::optional<UpAxis> up{};
  std::array<int, 2> size{1024, 768};
  std::array<double, 2> direction{35, 25};
  double zoom = 1;
};

inline Camera first_view(const Settings& settings, const Box& scene, const Frame& frame,
                         double aspect) {
  Camera camera(scene, settings.up.value_or(frame.up.value_or(UpAxis::y)));
  camera.set_direction(settings.direction[0], settings.direction[1]);
  camera.fit(aspect);
  camera.zoom(settings.zoom);
  return camera;
}

}  // namespace hem::view
