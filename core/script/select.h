#pragma once

#include "hem/core/script/document.h"
#include "hem/core/script/words.h"

namespace hem::edit {

inline constexpr std::string_view select_help = R"(select [add|remove] ...
  vertex I...   face I...   by index, or ranges such as 3-7
  edge A B...               by their two vertices
  part N|all                all of a part; later commands reach only that part
  all   none   invert   grow   shrink
  box X Y Z X Y Z           what lies between two corners
  loop [A B]   ring [A B]   through that edge, or the selected ones
  border                    the borders that the selection touches, or else all
  component [N]             the shells that the selection touches, or the N-th
  material NAME|N           the faces that have it
  defect KIND [N]           what has that defect, or the N-th of them
  mode vertex|edge|face     the same selection as another kind of element)";

/// The choice that the words after `select` lead to.
Choice parse_choice(const Document& document, Words& words);

/// The command that selects these elements. `verb` is "", "add " or "remove ".
std::string select_line(const Selection& selection, std::string_view verb = "");

std::string_view name(Element kind);
/// Such as "3 edges".
std::string describe(const Choice& choice);

}  // namespace hem::edit
