#include "hem/apps/cli/console.h"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"

namespace hem::cli {
namespace {

/// It takes no memory, since there may be none.
[[noreturn]] void leave_with(const char* message) {
  std::fflush(stdout);
  std::fputs(message, stderr);
  _exit(exit_bad_input);
}

[[noreturn]] void end_unexpectedly() {
  try {
    if (const std::exception_ptr failure = std::current_exception())
      std::rethrow_exception(failure);
  } catch (const std::bad_alloc&) {
    leave_with("hem: out of memory\n");
  } catch (const std::exception& failure) {
    if (std::string_view(failure.what()).starts_with("pthread_create"))  // as TBB words it
      leave_with("hem: cannot start a thread; see --threads\n");
    std::fputs(failure.what(), stderr);
  }
  std::abort();
}

}  // namespace

void warn(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "hem: {}\n", printable(message));
}

std::string cause_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "out of memory"
                                                                  : failure.what();
}

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
}

int run_guarded(const std::function<int()>& command) {
  try {
    return command();
  } catch (const std::exception& failure) {
    warn(cause_of(failure));
    return exit_bad_input;
  }
}

int run_program(const std::function<int()>& program) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a file-size limit is an error like a full disk
  std::set_terminate(end_unexpectedly);
  return run_guarded([&] {
    const int status = program();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw Error("cannot write the report to standard output");
    return status;
  });
}

Model load(const Path& path, const ReadOptions& options) {
  Model model = read_model(path, options);
  for (const MissingResource& missing : model.missing)
    warn(
        fmt::format("{}: '{}' is missing, or outside the model's folder (see --resource-root); "
                    "going on without it",
                    path.string(), missing.reference));
  return model;
}

}  // namespace hem::cli
