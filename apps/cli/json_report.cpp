#include "hem/apps/cli/json_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "hem/apps/cli/items.h"

namespace hem::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Vec3& p) { return {p.x(), p.y(), p.z()}; }
Json to_json(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json to_json(const Census& census) {
  return {{"vertices", census.vertices}, {"faces", census.faces},
          {"shells", census.shells},     {"cavities", census.cavities},
          {"area", census.area},         {"volume", to_json(census.volume)}};
}

Json to_json(const Defect& defect) {
  return {{"part", defect.part},
          {"position", to_json(defect.position)},
          {"vertices", std::vector(defect.vertices.begin(), defect.vertices.end())},
          {"faces", std::vector(defect.faces.begin(), defect.faces.end())}};
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// Prints an object without its closing brace, so that members can follow one by one. A tree of
/// millions of defects would take far more memory than the mesh.
void print_open(const Json& object) {
  const std::string text = dump(object);
  fmt::print("{}", std::string_view(text).substr(0, text.size() - 1));
}

void print_kind(bool is_first, DefectKind kind, const Json& head, Index items, const auto& item) {
  fmt::print("{}\"{}\":", is_first ? "" : ",", name(kind));
  print_open(head);
  fmt::print(",\"items\":[");
  for (Index i = 0; i < items; ++i) fmt::print("{}{}", i == 0 ? "" : ",", dump(item(i)));
  fmt::print("]}}");
}

/// Prints a member with those kinds of which there are any.
void print_defects(std::string_view key, const Defects& defects) {
  fmt::print(",\"{}\":{{", key);
  bool is_first = true;
  for (const DefectKind kind : defect_kinds)
    if (const DefectList& list = defects[kind]; !list.empty())
      print_kind(std::exchange(is_first, false), kind, {{"count", list.size()}}, list.size(),
                 [&](Index i) { return to_json(list[i]); });
  fmt::print("}}");
}

}  // namespace

void print_json(const Json& report) { fmt::print("{}\n", dump(report)); }

void print_json(const Path& file, const Model& model, const CheckReport& report) {
  const Goal goal = report.options.goal;
  print_open(
      {{"file", file.string()},
       {"goal", name(goal)},
       {"ok", report.ok()},
       {"parts", model.parts.size()},
       {"vertices", report.census.vertices},
       {"faces", report.census.faces},
       {"components", report.census.shells},
       {"open_borders", report.open_borders},
       {"dimensions", report.bounds.isEmpty() ? Json() : to_json(Vec3(report.bounds.sizes()))},
       {"area", report.census.area},
       {"volume", to_json(report.census.volume)}});
  fmt::print(",\"defects\":{{");
  for (const DefectKind kind : defect_kinds) {
    const DefectList& list = report.defects[kind];
    print_kind(kind == defect_kinds[0], kind,
               {{"count", matters_to(goal, kind) ? Json(list.size()) : Json()},
                {"severity", name(report.severity(kind))}},
               list.size(), [&](Index i) {
                 return kind == DefectKind::missing_resource
                            ? Json{{"reference", model.missing[i].reference}}
                            : to_json(list[i]);
               });
  }
  fmt::print("}}}}\n");
}

void print_json(const Path& input, const Path& output, Goal goal, const RepairReport& report) {
  print_open({{"file", input.string()},
              {"output", output.string()},
              {"goal", name(goal)},
              {"ok", report.ok()},
              {"before", to_json(report.before)},
              {"after", to_json(report.after)},
              {"sheets_thickened", report.changes.sheets_thickened},
              {"thickness", report.changes.thickness},
              {"shells_rebuilt", report.changes.shells_rebuilt},
              {"moved", report.changes.moved},
              {"improvements", report.improvements},
              {"stopped", report.was_stopped}});
  print_defects("mended", report.mended);
  print_defects("mended_after_saving", report.mended_after_saving);
  print_defects("remaining", report.remaining);
  fmt::print("}}\n");
}

void print_json_done(const Path& input, const Path& output, std::size_t levels, bool was_skipped) {
  const std::vector<Path> files = files_of(output, levels);
  Json report{{"file", input.string()},
              {"output", files[0].string()},
              {"ok", true},
              {"skipped", was_skipped}};
  for (std::size_t level = 0; level < levels; ++level)
    report["lods"].push_back(files[level].string());
  print_json(report);
}

void print_json_error(const Path& file, std::string_view message) {
  print_json({{"file", file.string()}, {"ok", false}, {"error", message}});
}

}  // namespace hem::cli
