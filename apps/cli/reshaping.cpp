#include "hem/apps/cli/reshaping.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hem/apps/cli/console.h"
#include "hem/apps/cli/items.h"
#include "hem/apps/cli/json_report.h"
#include "hem/apps/cli/meter.h"
#include "hem/apps/cli/saving.h"
#include "hem/core/base/strings.h"
#include "hem/core/check/check.h"
#include "hem/core/detect/survey.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/parts.h"
#include "hem/core/soup/measure.h"

namespace hem::cli {
namespace {

/// What a command has to say, for a person and for a program.
struct Account {
  std::string text;
  nlohmann::ordered_json json;

  void add(const char* key, const nlohmann::ordered_json& value, const std::string& line) {
    json[key] = value;
    if (!line.empty()) text += "  " + line + '\n';
  }
  void add_mended(const char* key, const char* when, const Defects& mended) {
    add(key, mended.summary(),
        mended.empty() ? "" : fmt::format("repaired {}: {}", when, mended.summary()));
  }
  void print(bool as_json) const {
    if (as_json) return print_json(json);
    fmt::print("{}", text);
  }
};

Index face_total(const Model& model) {
  Index faces = 0;
  for (const Part& part : model.parts) faces += part.soup.faces.size();
  return faces;
}

std::string length_and_share(double length, double size) {
  return fmt::format("{:.4g} ({:.3g}% of the diagonal)", length, 100 * length / size);
}

void add_stop(const SimplifyReport& report, Account& account) {
  const bool is_short = report.stop == SimplifyReport::Stop::no_collapse && report.target > 0;
  const std::string where =
      is_short ? fmt::format("short of {} triangles", report.target) : "there";
  account.add("target", report.target, "");
  account.add("stopped_by",
              std::array{"target", "error", "no_collapse"}[static_cast<std::size_t>(report.stop)],
              report.stop == SimplifyReport::Stop::target
                  ? ""
                  : fmt::format("stopped {}: {}", where, describe(report.stop)));
  account.add("shells_dropped", report.shells_dropped,
              report.shells_dropped == 0
                  ? ""
                  : fmt::format("small shells dropped: {}", report.shells_dropped));
}

/// Each operation repairs the surface first. Returns what that mended.
Defects reshape(Model& model, ReshapeJob job, const RepairOptions& options, Account& account) {
  job.simplify.progress = job.subdivide.progress = job.remesh.progress = options.progress;
  job.simplify.keeps_solid = options.goal == Goal::solid;
  switch (job.kind) {
    case ReshapeJob::Kind::simplify: {
      SimplifyReport report = simplify(model, job.simplify);
      add_stop(report, account);
      return std::move(report.mended);
    }
    case ReshapeJob::Kind::remesh: {
      RemeshReport report = remesh(model, job.remesh);
      account.add("edge_length", report.edge_length,
                  fmt::format("edge length {:.4g}", report.edge_length));
      return std::move(report.mended);
    }
    case ReshapeJob::Kind::subdivide: return subdivide(model, job.subdivide);
    default: return smooth(model, job.smoothing_steps, options.progress);
  }
}

std::optional<double> volume_if_closed(const Soup& soup) {
  if (!Survey(soup, tolerance_for(soup)).is_balanced()) return std::nullopt;
  const double inside = volume(soup);
  return std::isfinite(inside) ? std::optional(inside) : std::nullopt;
}

}  // namespace

int run_reshape(const ReshapeJob& job) {
  const Conversion& files = job.conversion;
  Model model = load(files);
  const Format format = format_of(files.output);
  Meter meter;
  // What is a solid for printing stays one. What is not is not closed unasked.
  const bool stays_solid =
      !job.goal && default_goal(format) == Goal::solid && check(model, {.goal = Goal::solid}).ok();
  const RepairOptions options{.goal = job.goal.value_or(stays_solid ? Goal::solid : Goal::surface),
                              .progress = std::ref(meter)};
  Account account{{},
                  {{"file", files.input.string()},
                   {"output", files.output.string()},
                   {"goal", name(options.goal)}}};

  const Index given = face_total(model);
  const bool closes_first = job.goal == Goal::solid && job.kind == ReshapeJob::Kind::simplify;
  const Defects closed = closes_first ? repair(model, format, options).mended : Defects();
  Soup before = job.kind == ReshapeJob::Kind::subdivide ? Soup() : placed_faces(model);
  const Defects mended = reshape(model, job, options, account);
  account.add_mended("mended_first", "first", closes_first ? closed : mended);
  if (!mended[DefectKind::degenerate_face].empty())
    remove_degenerate_faces(before);  // they were no surface, so losing them is no error

  RepairReport report = repair(model, format, options);
  account.add_mended("mended_after", "afterwards", report.mended);
  if (!before.faces.empty() && face_total(model) > 0) {
    const double unit = scale_of(model.moved);
    const double error = hausdorff(before, placed_faces(model)) / unit;
    account.add("error", error,
                "error " + length_and_share(error, bounds(before).diagonal().norm() / unit));
  }
  meter.clear();
  const Index faces = face_total(model);
  save_repaired(std::move(model), files, options, report);
  account.add("faces_before", given, "");
  account.add("faces", faces, "");
  account.add(
      "ok", report.ok(),
      report.ok()
          ? ""
          : fmt::format("as saved it has {}{}", report.remaining.summary(),
                        format == Format::stl ? "; use --solid, or save as OBJ or PLY" : ""));
  account.text.insert(0, fmt::format("{} -> {}: faces {} -> {}\n", printable(files.input.string()),
                                     printable(files.output.string()), given, faces));
  account.print(job.json);
  return report.ok() ? exit_ok : exit_defects;
}

int run_compare(const CompareJob& job) {
  const std::array models{cli::load(job.files[0], job.read), cli::load(job.files[1], job.read)};
  const std::array soups{placed_faces(models[0]), placed_faces(models[1], models[0].frame)};
  for (std::size_t i = 0; i < 2; ++i)
    if (soups[i].faces.empty()) throw Error(job.files[i].string() + ": it has no faces to measure");
  const Comparison gap = compare(soups[0], soups[1]);

  Account account{fmt::format("A: {}\nB: {}\n", printable(job.files[0].string()),
                              printable(job.files[1].string())),
                  {{"a", job.files[0].string()}, {"b", job.files[1].string()}}};
  account.add("hausdorff", gap.hausdorff(),
              "Hausdorff distance " + length_and_share(gap.hausdorff(), gap.size));
  for (const auto& [key, label, way] :
       {std::tuple("a_to_b", "A to B", gap.a_to_b), {"b_to_a", "B to A", gap.b_to_a}})
    account.add(key,
                {{"largest", way.largest},
                 {"mean", way.mean},
                 {"position", {way.where.x(), way.where.y(), way.where.z()}}},
                fmt::format("{}: mean {:.4g}, largest {:.4g} at ({:.6g}, {:.6g}, {:.6g})", label,
                            way.mean, way.largest, way.where.x(), way.where.y(), way.where.z()));
  const auto add_change = [&](const char* key, std::optional<double> a, std::optional<double> b) {
    if (!a || !b)
      return account.add(key, nullptr,
                         fmt::format("{} none, since {} is open", key, a ? "B" : "A"));
    account.add(key, {{"a", *a}, {"b", *b}},
                fmt::format("{} {:.6g} -> {:.6g} ({:+.3g}%)", key, *a, *b, 100 * (*b / *a - 1)));
  };
  add_change("area", area(soups[0]), area(soups[1]));
  add_change("volume", volume_if_closed(soups[0]), volume_if_closed(soups[1]));
  account.print(job.json);
  return exit_ok;
}

std::string save_lods(Model model, const Conversion& job, std::span<const double> ratios) {
  if (const Defects mended = repair_surfaces(model, {}); !mended.empty())
    warn(fmt::format("{}: repaired first: {}", job.input.string(), mended.summary()));
  const std::vector<Path> files = files_of(job.output, ratios.size());
  std::string lines;
  for (std::size_t level = 0; level < ratios.size(); ++level) {
    Conversion own = job;
    own.output = files[level];
    Model coarse = model;
    const SimplifyReport report = simplify(coarse, {.ratio = ratios[level]});
    save(std::move(coarse), own);
    lines += fmt::format("{}: {} triangles{}\n", printable(own.output.string()), report.after,
                         report.after <= report.target
                             ? ""
                             : fmt::format(", not {}: {}", report.target, describe(report.stop)));
  }
  return lines;
}

}  // namespace hem::cli
