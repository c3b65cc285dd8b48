#include "hem/apps/cli/console.h"

#include <fmt/core.h>

#include "hem/core/base/strings.h"

namespace hem::cli {

void warn(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "hem: {}\n", printable(message));
}

int run_guarded(const std::function<int()>& command) {
  try {
    return command();
  } catch (const std::bad_alloc&) {
    warn("out of memory");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return exit_bad_input;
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
