#include <fmt/core.h>
#include <unistd.h>

#include "hem/apps/cli/arguments.h"
#include "hem/apps/cli/saving.h"

namespace hem::cli {
namespace {

/// `view` and `render` live in a program of their own, so that this one needs no OpenGL.
int hand_over_to_viewer(char** argv) {
  const Path viewer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("hem-view");
  execv(viewer.c_str(), argv);
  warn(fmt::format("cannot start {}: {}", viewer.string(), std::strerror(errno)));
  return exit_bad_input;
}

int run(int argc, char** argv) {
  if (argc > 1 && (argv[1] == std::string_view("view") || argv[1] == std::string_view("render")))
    return hand_over_to_viewer(argv);

  CLI::App app("hem checks, repairs and edits meshes, and exports them for rendering.", "hem");
  app.require_subcommand(1);
  app.set_version_flag("--version", "hem " HEM_VERSION);
  app.footer(
      "Example: hem repair scan.obj -o scan.glb\nEach command has a --help of its own.\n\n"
      "Exit status: 0 if the goal is met, 1 if defects are found or left, 2 for bad usage or "
      "input.");
  CheckJob check;
  RepairJob repair;
  EditJob edit;
  ConvertJob buffers;
  ReshapeJob reshape;
  CompareJob compare;
  ConvertJob conversion;
  const CLI::App* checking = add_check(app, check);
  const CLI::App* repairing = add_repair(app, repair);
  const CLI::App* converting = add_convert(app, conversion);
  const CLI::App* exporting = add_export(app, buffers);
  const CLI::App* editing = add_edit(app, edit);
  add_reshaping(app, reshape);
  const CLI::App* comparing = add_compare(app, compare);
  app.add_subcommand("view", "Look at a model, mend it and edit it in a window");
  app.add_subcommand("render", "Draw a model and its defects to a PNG");
  int threads = 0;
  for (CLI::App* command : app.get_subcommands({})) add_threads_option(*command, threads);
  if (const std::optional<int> status = parse(app, argc, argv)) return *status;
  check.batch.threads = repair.batch.threads = conversion.batch.threads = buffers.batch.threads =
      threads;
  if (checking->parsed()) return run_check(check);
  if (repairing->parsed()) return run_repair(repair);
  if (converting->parsed()) return run_convert(conversion);
  if (exporting->parsed()) return run_convert(buffers);
  if (editing->parsed()) return working_on(edit.conversion.input, [&] { return run_edit(edit); });
  if (comparing->parsed())
    return working_on(compare.files[0], [&] { return run_compare(compare); });
  return working_on(reshape.conversion.input, [&] { return run_reshape(reshape); });
}

}  // namespace
}  // namespace hem::cli

int main(int argc, char** argv) {
  hem::cli::keep_freed_memory();
  return hem::cli::run_program([&] { return hem::cli::run(argc, argv); });
}
