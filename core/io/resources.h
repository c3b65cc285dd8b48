#pragma once

// The files that go with a model: material libraries and textures.

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

/// Finds what a model refers to, and keeps it from reading anything else.
///
/// A model may refer to regular files in or below its own folder or `resource_root`, and to images
/// in a `textures` or `materials` folder beside its own. Backslashes, quotes, the wrong letter case
/// and the absolute paths of another computer are all forgiven.
class Resources {
 public:
  Resources(const Path& model, const Path& resource_root);

  const Path& folder() const { return folder_; }

  /// The file that a reference in a file in the folder `from` means, if it may be read.
  std::optional<Path> find(std::string_view reference, const Path& from) const;

  /// Fills in a texture's bytes, or lists it in `model.missing`.
  void load(Texture& texture, const Path& from, Model& model);

 private:
  bool may_read(const Path& file) const;

  Path folder_;
  Path root_;
  std::map<Path, std::shared_ptr<const std::string>> images_;
};

/// Writes files beside an output, and never over a different one.
class Companions {
 public:
  Companions(Outputs& outputs, const Path& output) : outputs_(outputs), output_(output) {}

  /// The name, relative to the output, under which `bytes` will be found: `wanted`, or that with a
  /// number if it is taken. A file that starts with a non-empty `own_mark` may be replaced.
  std::string place(const Path& wanted, std::string_view bytes, std::string_view own_mark = {});

  /// The reference to write for a texture. One that was not found keeps the one that it had.
  std::string place(const Texture& texture);

  const Path& output() const { return output_; }

 private:
  Outputs& outputs_;
  Path output_;
  std::map<std::string, std::string> placed_;  // name and contents
};

}  // namespace hem
