#pragma once

#include <cstdint>

namespace hem {

enum class BackFaces : std::uint8_t { warn, cull, show };

/// How a model is drawn.
struct Style {
  BackFaces back_faces = BackFaces::warn;
  bool wireframe = false;
  bool vertices = false;  ///< a dot on each
  bool defects = true;
  bool materials = true;  ///< textures and material colours
};

/// How a layer of marks is drawn.
struct Pen {
  float hidden = 0;    ///< how strongly it shows through the surface, from 0 to 1
  float areas = 0.4F;  ///< the opacity of its faces
  int spread = 1;      ///< lines are `2 * spread + 1` pixels wide
  float points = 7;    ///< in pixels
};

inline constexpr Pen defect_pen{.hidden = 0.3F};

}  // namespace hem
