#pragma once

// What each command of `hem` does, once its arguments are parsed. Each returns the exit status.

#include <optional>
#include <vector>

#include "hem/apps/cli/batch.h"
#include "hem/apps/cli/console.h"
#include "hem/apps/cli/conversion.h"
#include "hem/core/check/check.h"
#include "hem/core/repair/repair.h"

namespace hem::cli {

struct CheckJob {
  Batch batch;
  ReadOptions read;
  std::optional<Goal> goal;
  CheckOptions options;
  bool json = false;
};

struct RepairJob {
  Batch batch;
  Conversion conversion;
  std::optional<Goal> goal;
  RepairOptions options;
  std::optional<double> time_limit;  ///< in seconds
  bool json = false;
};

/// Also that of `export`.
struct ConvertJob {
  Batch batch;
  Conversion conversion;
  std::vector<double> lods;  ///< the share of the triangles in each file
  bool stats = false;
};

struct EditJob {
  Conversion conversion;
  std::vector<std::string> commands;
  Path script;  ///< with neither, commands come from standard input
};

int run_check(const CheckJob& job);
int run_edit(const EditJob& job);
int run_repair(const RepairJob& job);
int run_convert(const ConvertJob& job);

}  // namespace hem::cli
