#include "hem/core/io/companions.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "hem/core/base/strings.h"
#include "hem/core/io/resources.h"

namespace hem {
namespace {

namespace fs = std::filesystem;

bool has_contents(const Path& file, std::string_view bytes) {
  std::error_code ignored;
  return fs::file_size(file, ignored) == bytes.size() && InputFile(file).bytes() == bytes;
}

/// Keeps other threads and processes that take it waiting, on the drives that have locks.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace

void write_with_companions(const Path& output,
                           const std::function<void(OutputFile&, Companions&)>& write) {
  for (bool is_done = false; !is_done;) {
    Companions beside(output);
    write(beside.outputs_.create(output), beside);
    is_done = beside.commit_if_still_free();
  }
}

/// The lock is held only here, so models that share a folder are still written side by side.
bool Companions::commit_if_still_free() {
  const Path folder = fs::absolute(output_).parent_path();
  std::optional<FolderLock> lock;
  if (!found_free_.empty()) lock.emplace(folder);
  const bool are_free = std::ranges::all_of(found_free_, [&](const std::string& name) {
    return !fs::exists(fs::symlink_status(folder / name)) ||
           has_contents(folder / name, placed_.at(name));
  });
  if (are_free) outputs_.commit();
  return are_free;
}

std::string Companions::place(const Path& wanted, std::string_view bytes,
                              std::string_view own_mark) {
  for (int attempt = 0;; ++attempt) {
    std::string name = attempt == 0 ? wanted.string()
                                    : fmt::format("{}-{}{}", wanted.stem().string(), attempt,
                                                  wanted.extension().string());
    const Path file = output_.parent_path() / name;
    if (const auto found = placed_.find(name); found != placed_.end()) {
      if (found->second == bytes) return name;
      continue;
    }
    if (name == output_.filename()) continue;
    const fs::file_status status = fs::symlink_status(file);
    if (!fs::exists(status)) {
      found_free_.push_back(name);
      outputs_.create(file).write(bytes);
    } else if (!has_contents(file, bytes)) {
      const bool is_own = !own_mark.empty() && fs::is_regular_file(status) &&
                          InputFile(file).bytes().starts_with(own_mark);
      if (!is_own) continue;
      outputs_.create(file).write(bytes);
    }
    placed_[name] = bytes;
    return name;
  }
}

std::string Companions::place(const Texture& texture) {
  if (!texture.bytes) return printable(texture.reference);
  const Path path = as_path(printable(texture.reference)).lexically_normal();
  const bool is_in_reach = path.is_relative() && !path.empty() && *path.begin() != "..";
  if (is_in_reach && has_contents(output_.parent_path() / path, *texture.bytes))
    return path.string();
  return place(path.has_filename() ? path.filename() : "texture", *texture.bytes);
}

}  // namespace hem
