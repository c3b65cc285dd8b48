#pragma once

#include "hem/apps/cli/commands.h"
#include "hem/apps/cli/options.h"
#include "hem/apps/cli/reshaping.h"

// The commands of `hem` and their options. Parsing fills in the job.

namespace hem::cli {

CLI::App* add_check(CLI::App& app, CheckJob& job);
CLI::App* add_repair(CLI::App& app, RepairJob& job);
CLI::App* add_convert(CLI::App& app, ConvertJob& job);
CLI::App* add_export(CLI::App& app, ConvertJob& job);
CLI::App* add_edit(CLI::App& app, EditJob& job);
void add_reshaping(CLI::App& app, ReshapeJob& job);
CLI::App* add_compare(CLI::App& app, CompareJob& job);

}  // namespace hem::cli
