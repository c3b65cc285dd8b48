#pragma once

#include <cstring>
#include <filesystem>
#include <functional>
#include <list>
#include <string>
#include <string_view>

#include "hem/core/base/index.h"

namespace hem {

using Path = std::filesystem::path;

/// The bytes of a regular file. Throws Error, with the cause but not the name, if it has none.
class InputFile {
 public:
  explicit InputFile(const Path& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

/// A file that has no name while it is written, so that nothing is left if the process dies.
class OutputFile {
 public:
  explicit OutputFile(const Path& destination);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);

  /// Writes what `format(i, out)` appends to `out` for each i, formatting in parallel.
  void write_each(Index size, const std::function<void(Index, std::string&)>& format);

 private:
  friend class Outputs;
  [[noreturn]] void fail() const;
  void take_temporary_name(const std::function<int(const char*)>& create);
  void write_through(std::string_view bytes);
  void flush();
  void finish();
  void move_into_place();

  Path name_;
  Path destination_;
  Path temporary_;
  std::string pending_;  // small writes, gathered into one call
  int descriptor_ = -1;
};

/// Files that appear together, whole, or not at all. Failures throw Error, with the file's name.
class Outputs {
 public:
  /// All but the first must be written before the next is made.
  OutputFile& create(const Path& destination);

  /// Puts the files in place, the first one last. Without this, they vanish.
  void commit();

 private:
  std::list<OutputFile> files_;
};

/// The bytes of a value or an array of them, to write.
template <class T>
std::string_view bytes_of(const T* values, std::size_t size = 1) {
  return {reinterpret_cast<const char*>(values), size * sizeof(T)};
}

/// The value in some bytes, which need not be aligned.
template <class T>
T value_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace hem
