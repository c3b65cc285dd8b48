#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem {

/// A reference in a model as a path: without quotes, and with forward slashes.
Path as_path(std::string_view reference);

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
  std::optional<Path> find(std::string_view reference, const Path& from);

  /// Fills in a texture's bytes, or lists it in `model.missing`.
  void load(Texture& texture, const Path& from, Model& model);

 private:
  bool may_read(const Path& file) const;
  Path match_case(Path folder, const Path& relative);

  Path folder_;
  Path root_;
  std::map<Path, std::shared_ptr<const std::string>> images_;
  std::map<Path, std::map<std::string, Path>> listings_;  // of folders, by name in lower case
  std::set<std::string> missing_;
};

}  // namespace hem
