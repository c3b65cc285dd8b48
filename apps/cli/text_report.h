#pragma once

// Reports for people: one line for each kind of defect, so that they fit a screen.

#include "hem/core/check/check.h"
#include "hem/core/repair/repair.h"
#include "hem/render/export/stats.h"

namespace hem::cli {

void print_text(const Path& file, const Model& model, const CheckReport& report);
void print_text(const Path& input, const Path& output, Goal goal, const RepairReport& report,
                bool has_parts);

void print_text(const Path& file, const ExportStats& stats);

}  // namespace hem::cli
