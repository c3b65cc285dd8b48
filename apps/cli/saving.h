#pragma once

#include "hem/apps/cli/conversion.h"
#include "hem/core/repair/repair.h"

// How the commands of `hem` begin and end.

namespace hem::cli {

/// Runs `work`, and names the file if it is too large or memory runs out.
int working_on(const Path& file, const std::function<int()>& work);

/// Reads the input, and adapts it to the output.
Model load(const Conversion& job);

/// Writes it, and warns of what the file does not keep.
void save(Model model, const Conversion& job);

/// Writes a model that has been through `repair`, and brings the report up to date with the file.
void save_repaired(Model model, const Conversion& job, const RepairOptions& options,
                   RepairReport& report);

}  // namespace hem::cli
