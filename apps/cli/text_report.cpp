#include "hem/apps/cli/text_report.h"

#include <fmt/format.h>

#include "hem/core/base/strings.h"

namespace hem::cli {
namespace {

using enum DefectKind;

std::string counted(std::size_t number, std::string_view one, std::string_view many = {}) {
  if (number == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", number, one) : fmt::format("{} {}", number, many);
}

/// A file's name as it can be pasted into a shell.
std::string quoted(const Path& file) {
  std::string text = printable(file.string());
  if (text.find_first_of(" '\"\\$&;|<>()*?![]{}#~`") == std::string::npos) return text;
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? "'\\''" : std::string(1, c);
  return result + "'";
}

std::string point(const Vec3& p) {
  // Map coordinates need more digits to tell places apart.
  const int digits = p.cwiseAbs().maxCoeff() >= 1e4 ? 10 : 5;
  return fmt::format("({1:.{0}g}, {2:.{0}g}, {3:.{0}g})", digits, p.x() + 0.0, p.y() + 0.0,
                     p.z() + 0.0);
}

std::string where(DefectKind kind, const DefectList& defects, bool has_parts) {
  const Defect first = defects[0];
  return fmt::format("{}{}{} at {}", defects.size() > 1 ? "first: " : "",
                     has_parts ? fmt::format("part {}, ", first.part) : "", describe(kind, first),
                     point(first.position));
}

void print_row(std::string_view status, DefectKind kind, Index number, std::string_view rest) {
  fmt::print("  {:<7} {:>7}  {:<19}  {}\n", status, number, name(kind), rest);
}

void print_rows(std::string_view status, const Defects& defects, bool has_parts) {
  for (const DefectKind kind : defect_kinds)
    if (!defects[kind].empty())
      print_row(status, kind, defects[kind].size(), where(kind, defects[kind], has_parts));
}

void print_changes(const SolidChanges& changes) {
  if (changes.sheets_thickened > 0)
    fmt::print("  thickened {} to {:.3g} (see --thickness)\n",
               counted(changes.sheets_thickened, "sheet"), changes.thickness);
  if (changes.shells_rebuilt > 0)
    fmt::print("  rebuilt {} on a grid, as a last resort\n",
               counted(changes.shells_rebuilt, "shell"));
  if (changes.moved > 0)
    fmt::print("  rounding and uniting moved no surface further than {:.2g}\n", changes.moved);
}

std::string figure(std::optional<double> value) {
  return value ? fmt::format("{:.6g}", *value) : "none";
}

}  // namespace

void print_text(const Path& file, const Model& model, const CheckReport& report) {
  const Goal goal = report.options.goal;
  fmt::print("{}: {} {}\n", printable(file.string()), report.ok() ? "a sound" : "not a sound",
             name(goal));
  fmt::print("  {}, {}, {}{}, {}\n", counted(report.census.vertices, "vertex", "vertices"),
             counted(report.census.faces, "face"),
             model.parts.size() > 1 ? counted(model.parts.size(), "part") + ", " : "",
             counted(report.census.shells, "component"),
             counted(report.open_borders, "open border"));
  const std::string_view unit = unit_name(model.frame.metres_per_unit.value_or(0));
  const Vec3 size = report.bounds.isEmpty() ? Vec3::Zero() : report.bounds.sizes().eval();
  fmt::print("  size {:.6g} x {:.6g} x {:.6g}{}{}, area {:.6g}, volume {}\n", size.x(), size.y(),
             size.z(), unit.empty() ? "" : " ", unit, report.census.area,
             figure(report.census.volume));

  bool is_mendable = false;
  for (const DefectKind kind : defect_kinds) {
    const DefectList& defects = report.defects[kind];
    if (defects.empty()) continue;
    print_row(name(report.severity(kind)), kind, defects.size(),
              kind == missing_resource
                  ? fmt::format("'{}' (see --resource-root)", printable(model.missing[0].reference))
                  : where(kind, defects, model.parts.size() > 1));
    is_mendable |= !is_note(kind) && report.severity(kind) == Severity::error;
  }
  if (!is_mendable) return;
  // Saving as STL would undo cuts, so a surface goes to a format that keeps them.
  const bool needs_indices = goal == Goal::surface && format_of(file) == Format::stl;
  const Path output =
      file.stem().string() + "-repaired" + (needs_indices ? ".obj" : file.extension().string());
  fmt::print("  To mend the errors: hem repair {} -o {} --{}\n", quoted(file), quoted(output),
             name(goal));
}

void print_text(const Path& input, const Path& output, Goal goal, const RepairReport& report,
                bool has_parts) {
  fmt::print("{} -> {}: {} {}\n", printable(input.string()), printable(output.string()),
             !report.ok()            ? "still not a sound"
             : report.mended.empty() ? "already a sound"
                                     : "repaired to a sound",
             name(goal));
  print_rows("mended", report.mended, has_parts);
  if (!report.mended_after_saving.empty())
    fmt::print("  also mended what saving would have caused: {}\n",
               report.mended_after_saving.summary());
  print_rows("left", report.remaining, has_parts);
  if (goal == Goal::surface && format_of(output) == Format::stl && !report.ok())
    fmt::print(
        "  STL joins all vertices in one place, which undoes cuts: use --solid, or save as OBJ or "
        "PLY\n");
  if (report.improvements > 0)
    fmt::print("  removed needles and caps in {}\n", counted(report.improvements, "step"));
  if (goal == Goal::solid) print_changes(report.changes);
  if (report.was_stopped) fmt::print("  stopped at the time limit, with the best result so far\n");
  const Census& a = report.before;
  const Census& b = report.after;
  fmt::print("  vertices {} -> {}, faces {} -> {}, shells {} -> {}, cavities {} -> {}\n",
             a.vertices, b.vertices, a.faces, b.faces, a.shells, b.shells, a.cavities, b.cavities);
  fmt::print("  area {} -> {}, volume {} -> {}\n", figure(a.area), figure(b.area), figure(a.volume),
             figure(b.volume));
}

void print_text(const Path& file, const ExportStats& stats) {
  fmt::print("{}: {} of the mesh become {} on the GPU\n", printable(file.string()),
             counted(stats.mesh_vertices, "vertex", "vertices"), stats.forms[0].vertices);
  for (const auto& [attribute, added] : stats.splits)
    if (added > 0) fmt::print("  {:>9} more where {} differs\n", added, printable(attribute));
  constexpr std::string_view row = "{:<28}{:>10}{:>11}{:>12}{:>19}\n";
  fmt::print(row, "form", "vertices", "indices", "bytes", "misses a triangle");
  for (const FormStats& form : stats.forms)
    fmt::print(row, form.name, form.vertices, form.indices, form.bytes,
               form.triangles == 0
                   ? "-"
                   : fmt::format("{:.3f}", static_cast<double>(form.cache_misses) /
                                               static_cast<double>(form.triangles)));
}

}  // namespace hem::cli
