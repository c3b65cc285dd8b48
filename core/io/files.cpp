#include "hem/core/io/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"

namespace hem {

namespace fs = std::filesystem;

InputFile::InputFile(const Path& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (failure) throw Error(failure.message());
  if (!fs::is_regular_file(status)) throw Error("not a regular file");
  const std::size_t size = fs::file_size(path);
  if (size == 0) return;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw Error(std::strerror(errno));
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int cause = errno;
  close(descriptor);
  if (data == MAP_FAILED && cause == ENOMEM) throw std::bad_alloc();
  if (data == MAP_FAILED) throw Error(std::strerror(cause));
  bytes_ = {static_cast<const char*>(data), size};
}

InputFile::~InputFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

OutputFile::OutputFile(const Path& destination) : name_(destination) {
  std::error_code failure;
  destination_ = fs::weakly_canonical(fs::absolute(destination), failure);  // write through links
  if (failure) throw Error(fmt::format("{}: cannot write: {}", name_.string(), failure.message()));
  if (fs::exists(destination_) && !fs::is_regular_file(destination_))
    throw Error(fmt::format("{}: cannot write: not a regular file", name_.string()));
  if (fs::exists(destination_) && access(destination_.c_str(), W_OK) != 0) fail();
  descriptor_ = open(destination_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor_ < 0)  // network and FAT drives have no files without a name
    take_temporary_name([&](const char* name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    });
}

void OutputFile::take_temporary_name(const std::function<int(const char*)>& create) {
  static std::atomic<unsigned> serial;
  while (temporary_.empty()) {
    const Path name =
        destination_.parent_path() / fmt::format(".hem-{}-{}.tmp", getpid(), serial++);
    if (create(name.c_str()) >= 0) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail() const {
  throw Error(fmt::format("{}: cannot write: {}", name_.string(), std::strerror(errno)));
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t worth_a_call = 1 << 16;
  if (pending_.size() + bytes.size() < worth_a_call) {
    pending_ += bytes;
    return;
  }
  write_through(pending_);
  pending_.clear();
  write_through(bytes);
}

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::write_each(Index size, const std::function<void(Index, std::string&)>& format) {
  // One batch of blocks is written while the next is formatted.
  const Index batch = std::min<Index>(16, block_count(size));
  std::vector<std::string> ready(batch);
  std::vector<std::string> next(batch);
  for (Index first = 0; first < block_count(size); first += batch) {
    const Index blocks = std::min(batch, block_count(size) - first);
    run_tasks(first == 0 ? blocks : blocks + 1, [&](Index task) {
      if (first > 0 && task-- == 0) {
        for (const std::string& bytes : ready) write(bytes);
        return;
      }
      std::string bytes = std::move(next[task]);
      const Index begin = (first + task) * block_size;
      for (Index i = begin; i < std::min(size, begin + block_size); ++i) format(i, bytes);
      next[task] = std::move(bytes);
    });
    ready.swap(next);
    for (std::string& bytes : next) bytes.clear();
  }
  for (const std::string& bytes : ready) write(bytes);
}

void OutputFile::flush() {
  if (descriptor_ < 0) return;
  write_through(std::exchange(pending_, {}));
  // An old file is given up only for data that is on the disk.
  if (struct stat old{}; stat(destination_.c_str(), &old) == 0) {
    fchmod(descriptor_, old.st_mode & ALLPERMS);
    if (fsync(descriptor_) != 0) fail();
  }
}

void OutputFile::finish() {
  if (descriptor_ < 0) return;
  take_temporary_name([&](const char* name) {
    return linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor_).c_str(), AT_FDCWD, name,
                  AT_SYMLINK_FOLLOW);
  });
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::move_into_place() {
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

OutputFile& Outputs::create(const Path& destination) {
  constexpr std::size_t most_open = 200;  // a process may have few more
  if (files_.size() >= most_open) {
    files_.back().flush();
    files_.back().finish();
  }
  return files_.emplace_back(destination);
}

void Outputs::commit() {
  // All the slow work comes before any file has a name that an interruption could leave behind.
  for (OutputFile& file : files_) file.flush();
  for (OutputFile& file : files_) file.finish();
  for (; !files_.empty(); files_.pop_back()) files_.back().move_into_place();
}

}  // namespace hem
