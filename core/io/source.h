#pragma once

#include "hem/core/io/format.h"

// A glTF asset or a 3MF project holds much that is no mesh. A model carries that along, and it is
// written back if the model is saved in the same format with its parts and instances as they were.

namespace hem {

/// Channels whose names start with this mean something only together with the source.
inline constexpr std::string_view source_prefix = "source:";

struct Source {
  virtual ~Source() = default;

  Format format = Format::glb;  ///< `glb` stands for `gltf` too
  Frame frame;
  std::vector<std::string> features;  ///< what other formats lose, such as "animations"
  std::vector<Path> files;            ///< that hold a part of it, besides the one that was named
  Index part_count = 0;
  std::vector<Instance> instances;
};

/// Gives a model that has just been read its source.
void attach(std::shared_ptr<Source> source, Model& model);

/// Whether saving in this format writes the model back into its source.
bool keeps_source(const Model& model, Format format);

/// Reduces a model to what stands without its source, and notes the rest as dropped.
void leave_source(Model& model);

}  // namespace hem
