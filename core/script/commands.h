#pragma once

// The one table of commands behind scripts, the prompt, and the editor's menus, keys and widgets.

#include "hem/core/script/document.h"

namespace hem::edit {

struct Parameter {
  /// What the number means, which tells a widget its range.
  enum class Unit : std::uint8_t { length, offset, share, count, degrees, factor, axis };

  std::string_view name;
  Unit unit;
  std::optional<double> fallback{};  ///< NaN if the command works one out; none if it must be given
};

/// What a command is applied to, in one part.
struct Operands {
  Mesh& mesh;
  const Selection& selection;
  std::span<const double> numbers;  ///< one for each parameter
  Vec3 pivot;                       ///< the middle of the box around the whole selection
};

/// A command that edits what is selected.
struct Command {
  std::string_view name;
  std::string_view menu, title, key;  ///< for the editor; keys are Blender's
  std::string_view help;
  std::vector<Parameter> parameters;
  Selection (*run)(const Operands&);  ///< returns what is selected afterwards
  /// In place of `run`, for a command that takes whole parts and needs no selection.
  void (*reshape)(Document::Step&, std::span<const double> numbers) = nullptr;

  /// Such as "split [SHARE]".
  std::string usage() const;
  /// The line that runs it with these numbers, exactly.
  std::string line(std::span<const double> numbers) const;
};

std::span<const Command> commands();
/// Null if there is none of that name.
const Command* find_command(std::string_view name);

}  // namespace hem::edit
