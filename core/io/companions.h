#pragma once

#include <map>

#include "hem/core/io/files.h"
#include "hem/core/soup/material.h"

namespace hem {

class Companions;

/// Has `write` fill an output and place the files that go with it, and makes them appear together.
/// It runs again if another thread or process has taken one of their names in the meantime.
void write_with_companions(const Path& output,
                           const std::function<void(OutputFile&, Companions&)>& write);

/// Writes files beside an output, and never over a different one.
class Companions {
 public:
  /// The name, relative to the output, under which `bytes` will be found: `wanted`, or that with a
  /// number if it is taken. A file that starts with a non-empty `own_mark` may be replaced.
  std::string place(const Path& wanted, std::string_view bytes, std::string_view own_mark = {});

  /// The reference to write for a texture. One that was not found keeps the one that it had.
  std::string place(const Texture& texture);

  const Path& output() const { return output_; }

 private:
  friend void write_with_companions(const Path& output,
                                    const std::function<void(OutputFile&, Companions&)>& write);
  explicit Companions(Path output) : output_(std::move(output)) {}
  bool commit_if_still_free();

  Path output_;
  Outputs outputs_;
  std::map<std::string, std::string> placed_;  // name and contents
  std::vector<std::string> found_free_;
};

}  // namespace hem
