#pragma once

// Writing what was read from another file, the same way in every program.

#include "hem/core/io/read.h"
#include "hem/render/export/save.h"

namespace hem::cli {

/// What all commands that read one model and write another have in common.
struct Conversion {
  Path input{};
  Path output{};
  ReadOptions read{};
  Frame frame{};  ///< overrides the input's
  double scale = 1;
  std::optional<bool> as_text{};
  ExportOptions buffers{};
  bool is_export = false;  ///< otherwise a glTF asset keeps the order of its triangles
};

/// Readies a model from the input for the output's frame and encoding.
void adapt(Model& model, const Conversion& job);

/// Writes an adapted model, and returns a sentence on what the file does not keep, if anything.
std::string write(Model model, const Conversion& job);

/// Adapts and writes an edited model. Returns sentences on what the file does not keep, and on the
/// defects that it has as saved.
std::vector<std::string> write_edited(Model model, const Conversion& job);

}  // namespace hem::cli
