#pragma once

// Runs edit commands, which docs/editing.md lists.

#include "hem/core/script/document.h"

namespace hem::edit {

/// What a command has to say.
struct Reply {
  std::string text{};     ///< for `help`
  std::string warning{};  ///< the T-junctions and degenerate faces that an edit left
};

/// Runs one command. A blank line or a comment does nothing. Throws Refusal, which starts with the
/// command's name, and then changes nothing.
Reply run_command(Document& document, std::string_view line, const Progress& progress = {});

/// Calls `visit(number, line)` for each line of a script file's bytes, counting from 1.
void for_each_line(std::string_view bytes,
                   const std::function<void(Index, std::string_view)>& visit);

}  // namespace hem::edit
