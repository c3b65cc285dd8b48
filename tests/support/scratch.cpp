#include "hem/tests/support/scratch.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "hem/core/base/error.h"
#include "hem/core/io/read.h"
#include "hem/core/io/write.h"

namespace hem::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "hem-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
  folder_ = Path(pattern) / "work";
  fs::create_directory(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_.parent_path(), ignored);
}

Path Scratch::write(const Path& name, std::string_view bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

std::string Scratch::read(const Path& name) const {
  return std::string(InputFile(folder_ / name).bytes());
}

std::size_t Scratch::file_count() const {
  return static_cast<std::size_t>(std::distance(fs::directory_iterator(folder_), {}));
}

Model Scratch::parse(const Path& name, std::string_view bytes) const {
  return read_model(write(name, bytes));
}

Model Scratch::round_trip(const Model& model, const Path& name) const {
  write_model(model, folder_ / name);
  return read_model(folder_ / name);
}

Outcome Scratch::run(const std::string& command) const {
  write("../script",
        fmt::format("cd '{}'\nexport PATH='{}':$PATH SOURCE='{}'\n{}\n", folder_.string(),
                    Path(HEM_PROGRAM).parent_path().string(), HEM_SOURCE_DIR, command));
  // NOLINTNEXTLINE(bugprone-command-processor): tests use a shell, as people do
  const int status = std::system(
      fmt::format("cd '{}' && bash script >out 2>err", folder_.parent_path().string()).c_str());
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

}  // namespace hem::test
