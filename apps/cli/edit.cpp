#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "hem/apps/cli/commands.h"
#include "hem/apps/cli/console.h"
#include "hem/core/script/run.h"
#include "hem/core/script/select.h"

namespace hem::cli {
namespace {

/// Runs one command. Messages start with `place`.
void run_line(edit::Document& document, std::string_view line, const std::string& place) {
  try {
    const edit::Reply reply = edit::run_command(document, line);
    document.take_changes();  // nothing draws them
    if (!reply.text.empty()) fmt::print("{}\n", reply.text);
    if (!reply.warning.empty()) warn(place + reply.warning);
  } catch (const Error& error) {
    throw Error(place + error.what());
  }
}

void run_script(edit::Document& document, std::string_view bytes, const std::string& name) {
  edit::for_each_line(bytes, [&](Index number, std::string_view line) {
    run_line(document, line, fmt::format("{}: line {}: ", name, number));
  });
}

std::string read_script(const Path& path) {
  if (path.empty() || path == "-") return {std::istreambuf_iterator<char>(std::cin), {}};
  try {
    return std::string(InputFile(path).bytes());
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

void save_edited(Model model, const Conversion& files) {
  for (const std::string& note : write_edited(std::move(model), files)) warn(note);
}

/// At a prompt, neither a refusal nor a failed write ends the work.
void converse(edit::Document& document, const Conversion& files) {
  fmt::print("'help' lists the commands. 'done' or Ctrl+D writes {}; 'quit' does not.\n",
             files.output.string());
  for (std::string line;; std::cin.clear()) {
    std::cout << edit::describe(document.choice()) << "> " << std::flush;
    const bool is_over = !std::getline(std::cin, line);
    if (is_over) fmt::print("\n");
    if (is_over && isatty(STDIN_FILENO) == 0)
      throw Error("the terminal is gone; nothing was written");
    if (edit::Words(line).take("quit")) return;
    const bool is_done = is_over || edit::Words(line).take("done", "exit");
    const int status = run_guarded([&] {
      if (is_done)
        save_edited(document.model(), files);
      else
        run_line(document, line, "");
      return exit_ok;
    });
    if (is_done && status == exit_ok) return;
  }
}

/// The document, which is several times larger, is gone before the result is saved and checked.
Model edited_by_script(const EditJob& job) {
  edit::Document document(load(job.conversion.input, job.conversion.read));
  if (job.commands.empty())
    run_script(document, read_script(job.script),
               job.script.empty() || job.script == "-" ? "standard input" : job.script.string());
  else
    run_script(document, fmt::format("{}", fmt::join(job.commands, "\n")), "-e");
  return document.model();
}

}  // namespace

int run_edit(const EditJob& job) {
  const Conversion& files = job.conversion;
  format_of(files.output);  // fails before any work is done
  if (job.commands.empty() && job.script.empty() && isatty(STDIN_FILENO) != 0) {
    edit::Document document(load(files.input, files.read));
    converse(document, files);
  } else {
    save_edited(edited_by_script(job), files);
  }
  return exit_ok;
}

}  // namespace hem::cli
