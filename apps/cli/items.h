#pragma once

#include "hem/core/io/files.h"

// Which files a batch reads, and which it writes.

namespace hem::cli {

struct Batch {
  std::vector<Path> inputs;  ///< files, and folders to search
  Path out_dir;
  std::string format;      ///< the extension of the outputs; by default that of each input
  std::size_t levels = 0;  ///< of detail, if each output stands for that many files
  int jobs = 0;            ///< files at a time; by default one for each thread
  int threads = 0;         ///< by default one for each core
  bool skips_existing = false;
};

struct Item {
  Path input;
  Path output{};
  std::string obstacle{};  ///< why it cannot be done
};

/// The files that are written for an output: itself, or NAME_LOD0, NAME_LOD1 and so on.
std::vector<Path> files_of(const Path& output, std::size_t levels);

/// The models among the inputs: files as they are given, and those below each folder by name.
///
/// With `out_dir`, each has an output there, which mirrors its place in its folder. Those that
/// would share one keep their own extension in front of the new one, and no output is another's
/// input.
std::vector<Item> list_items(const Batch& batch);

}  // namespace hem::cli
