#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hem/core/soup/model.h"

namespace hem::bench {

/// Some work on a model. It sets itself up untimed, and returns the seconds of the rest.
struct Task {
  std::string name;
  std::function<double(const Model&)> seconds;
};

/// Building the mesh, each selection and edit command with its undo, and the editor's actions. A
/// command that is refused counts with the time that this takes.
///
/// The tasks of one list share their set-up, so ask for a new list for each model. They may run in
/// any order, and more than once.
std::vector<Task> editing_tasks();

}  // namespace hem::bench
