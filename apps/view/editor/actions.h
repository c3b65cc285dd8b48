#pragma once

#include "hem/apps/view/editor/editor.h"

namespace hem::view {

/// An entry of a menu, and what its key does.
struct Action {
  std::string_view menu, title, key;
  std::function<void(Editor&)> run;
  std::function<bool(const Editor&)> is_on{};  ///< for a switch
  bool starts_group = false;
  const edit::Command* command = nullptr;  ///< if it is one
};

/// All of them, menu by menu, with the edit commands among them.
std::span<const Action> actions();

}  // namespace hem::view
