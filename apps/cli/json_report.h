#pragma once

// Reports for programs: one line of JSON each, with every defect. See docs/cli.md.

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "hem/core/check/check.h"
#include "hem/core/repair/repair.h"

namespace hem::cli {

void print_json(const nlohmann::ordered_json& report);
void print_json(const Path& file, const Model& model, const CheckReport& report);
void print_json(const Path& input, const Path& output, Goal goal, const RepairReport& report);
/// `levels` is as for `files_of`.
void print_json_done(const Path& input, const Path& output, std::size_t levels, bool was_skipped);
void print_json_error(const Path& file, std::string_view message);

}  // namespace hem::cli
