#pragma once

#include <functional>
#include <optional>

#include "hem/core/io/files.h"

// Running a command on many files.

namespace hem::cli {

struct Batch {
  std::vector<Path> inputs;  ///< files, and folders to search
  Path out_dir;
  std::string format;  ///< the extension of the outputs; by default that of each input
  int jobs = 0;        ///< files at a time; by default one for each thread
  int threads = 0;     ///< by default one for each core
  bool skips_existing = false;
};

struct Item {
  Path input;
  Path output{};
  std::string obstacle{};  ///< why it cannot be done
};

/// What has become of one file.
struct Result {
  int status = 0;
  std::function<void()> print{};
};

/// The models among the inputs: files as they are given, and those below each folder by name.
///
/// With `out_dir`, each has an output there, which mirrors its place in its folder. Those that
/// would share one keep their own extension in front of the new one, and no output is another's
/// input.
std::vector<Item> list_items(const Batch& batch);

/// Runs `work` on each item, goes on past errors, and prints the results in order. Returns the
/// worst status.
int run_batch(const Batch& batch, bool prints_json, const std::function<Result(const Item&)>& work);

}  // namespace hem::cli
