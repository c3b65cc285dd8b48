#include "hem/apps/bench/race.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <regex>

#include "hem/apps/bench/heap.h"
#include "hem/core/base/error.h"

namespace hem::bench {
namespace {

namespace fs = std::filesystem;

int spawn(std::vector<std::string> command, const Path& log) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return failure == 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
             ? WEXITSTATUS(status)
             : -1;
}

double read_number(const Path& file) {
  double number = 0;
  if (!(std::ifstream(file) >> number)) throw Error("no figure in " + file.string());
  return number;
}

}  // namespace

Track::Track(Index triangles, int runs, std::string only)
    : folder_(fs::temp_directory_path() / fmt::format("hem-bench-{}", getpid())),
      triangles_(triangles),
      runs_(runs),
      only_(std::move(only)) {
  fs::create_directory(folder_);
}

Track::~Track() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Track::clear() const {
  fs::remove_all(folder_);
  fs::create_directory(folder_);
}

bool Track::wants(const std::string& work) const {
  return std::regex_search(work, std::regex(only_));
}

void Track::print_heading() {
  fmt::print("{:<42} {:>8} {:>8} {:>7} {:>11}  {}\n", "work", "hem s", "peer s", "ratio",
             "hem B/tri", "peer");
}

void Track::race(const std::string& work, const Runner& hem, const std::string& peer_name,
                 const Runner& peer) const {
  if (!wants(work)) return;
  std::array<std::vector<Timing>, 2> timings;
  for (int run = 0; run < runs_; ++run) {
    timings[0].push_back(hem());
    timings[1].push_back(peer());
  }
  const double bytes = std::ranges::max(timings[0], {}, &Timing::bytes).bytes;
  for (std::vector<Timing>& list : timings) std::ranges::sort(list, {}, &Timing::seconds);
  const double ours = timings[0][timings[0].size() / 2].seconds;
  const double theirs = timings[1][timings[1].size() / 2].seconds;
  fmt::print("{:<42} {:>8.3f} {:>8.3f} {:>6.1f}x {:>11.0f}  {}\n", work, ours, theirs,
             theirs / ours, bytes / triangles_, peer_name);
  std::fflush(stdout);
}

Runner Track::call(std::function<void()> work) {
  return [work = std::move(work)] {
    const auto start = std::chrono::steady_clock::now();
    const double bytes = peak_bytes_of(work);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    return Timing{time.count(), bytes};
  };
}

Runner Track::process(std::vector<std::string> command, int status) const {
  // A child of this process would inherit its peak memory, so GNU time starts the real one.
  command.insert(command.begin(), {"time", "--quiet", "--format=%M", "--output", file("memory")});
  return [this, command, status] {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
      if (entry.path().stem() == "out") fs::remove(entry);
    int actual = 0;
    const Timing timing = call([&] { actual = spawn(command, file("log")); })();
    if (actual < 0 || actual > status)
      throw Error(fmt::format("'{}' exited with {}; scripts/bench installs the peers",
                              fmt::join(command, " "), actual));
    return Timing{timing.seconds, 1024 * read_number(file("memory"))};
  };
}

Runner Track::self_timed(std::vector<std::string> command) const {
  return [this, run = process(std::move(command))] {
    const double bytes = run().bytes;
    return Timing{read_number(file("log")), bytes};
  };
}

std::string Track::sibling(const char* name) {
  return fs::read_symlink("/proc/self/exe").replace_filename(name);
}

}  // namespace hem::bench
