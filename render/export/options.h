#pragma once

#include "hem/core/soup/model.h"
#include "hem/render/buffers/flatten.h"
#include "hem/render/buffers/pack.h"

namespace hem {

/// How GPU buffers are written. A target that cannot hold a form takes its nearest equal, such as
/// joined strips for strips with restarts, or else refuses.
struct ExportOptions {
  FlattenOptions flatten{};
  Layout layout{};
  bool is_compressed = false;  ///< glTF: EXT_meshopt_compression, which loses nothing
  bool double_sided = false;   ///< glTF: for all materials
  std::optional<UpAxis> up{};  ///< of raw buffers and three.js JSON
};

}  // namespace hem
