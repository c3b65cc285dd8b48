#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "hem/core/io/files.h"

namespace hem::view {

/// The inside of a dialog that asks for a file to read or to write.
class FileBrowser {
 public:
  /// `extensions` are those that are listed. When writing, a name without any gets the first.
  FileBrowser(const Path& suggestion, std::vector<std::string> extensions, bool writes);

  /// Returns the file once it is chosen. An existing one is written only after a second yes.
  std::optional<Path> draw();

 private:
  void enter(const Path& folder);
  void set_name(const std::string& name);
  std::optional<Path> choose();

  std::vector<std::string> extensions_;
  bool writes_;
  Path folder_;
  std::vector<std::string> names_;  // of folders, which end in a slash, and then of files
  std::array<char, 4096> typed_{};
  Path to_replace_;
  std::string complaint_;
  bool wants_keys_ = true;
};

}  // namespace hem::view
