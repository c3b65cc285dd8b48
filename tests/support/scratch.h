#pragma once

#include <string>
#include <string_view>

#include "hem/core/io/files.h"
#include "hem/core/soup/model.h"

namespace hem::test {

/// What a shell command did.
struct Outcome {
  int status;
  std::string out, err;
};

/// A temporary folder, and the files and commands in it.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Path operator/(const Path& name) const { return folder_ / name; }
  Path write(const Path& name, std::string_view bytes) const;
  std::string read(const Path& name) const;
  std::size_t file_count() const;

  /// Writes a file and reads it as a model.
  Model parse(const Path& name, std::string_view bytes) const;

  /// Saves a model and reads it again.
  Model round_trip(const Model& model, const Path& name) const;

  /// Runs a command here, with `hem` on the path and the project's folder in `$SOURCE`.
  Outcome run(const std::string& command) const;

 private:
  Path folder_;
};

}  // namespace hem::test
