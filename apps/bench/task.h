#pragma once

#include "hem/apps/bench/race.h"
#include "hem/core/soup/model.h"

namespace hem::bench {

/// Some work on a model. It sets itself up untimed, and times the rest. The tasks of one list may
/// share their set-up, so each model needs a new list. They may run in any order, and many times.
struct Task {
  std::string name;
  std::function<Timing(const Model&)> run;
};

/// Each command of `hem`, as a process.
std::vector<Task> command_tasks(const Track& track);

/// Each reader, writer and whole-model operation of the library.
std::vector<Task> library_tasks(const Track& track);

/// Building the mesh, each selection and edit command with its undo, and the editor's actions. A
/// command that is refused counts with the time that this takes.
std::vector<Task> editing_tasks();

}  // namespace hem::bench
