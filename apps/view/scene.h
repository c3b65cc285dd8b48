#pragma once

#include <array>

#include "hem/core/check/check.h"
#include "hem/core/io/read.h"
#include "hem/render/gl/renderer.h"

namespace hem::view {

/// What the command line says about the picture, for the window and the PNG alike.
struct Settings {
  ReadOptions read;
  FlattenOptions flatten;
  gl::Style style;
  std::optional<Goal> goal;
  std::optional<UpAxis> up;
  std::array<int, 2> size{1024, 768};
  std::array<double, 2> direction{35, 25};
  double zoom = 1;
};

/// A model, what is wrong with it, and where it is seen from.
struct Scene {
  Model model;
  Defects defects;
  gl::Camera camera;
};

/// Reads and checks a file, and prints what the colours of its defects mean. An empty path gives an
/// empty scene.
Scene open_scene(const Path& file, const Settings& settings);

}  // namespace hem::view
