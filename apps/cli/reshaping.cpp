#include "hem/apps/cli/reshaping.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "hem/apps/cli/console.h"
#include "hem/apps/cli/meter.h"
#include "hem/apps/cli/saving.h"
#include "hem/core/base/strings.h"
#include "hem/core/check/check.h"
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
  void print(bool as_json) const {
    fmt::print("{}", as_json
                         ? json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + '\n'
                         : text);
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

void reshape(Model& model, ReshapeJob job, Goal goal, const Progress& progress, Account& account) {
  job.simplify.progress = job.subdivide.progress = job.remesh.progress = progress;
  job.simplify.keeps_solid = goal == Goal::solid;
  switch (job.kind) {
    case ReshapeJob::Kind::simplify: {
      const SimplifyReport report = simplify(model, job.simplify);
      const bool is_short = report.stop == SimplifyReport::Stop::no_collapse && report.target > 0;
      account.add("target", report.target, "");
      account.add(
          "stopped_by",
          std::array{"target", "error", "no_collapse"}[static_cast<std::size_t>(report.stop)],
          report.stop == SimplifyReport::Stop::target
              ? ""
              : fmt::format(
                    "stopped {}: {}",
                    is_short ? fmt::format("short of {} triangles", report.target) : "there",
                    describe(report.stop)));
      account.add("shells_dropped", report.shells_dropped,
                  report.shells_dropped == 0
                      ? ""
                      : fmt::format("small shells dropped: {}", report.shells_dropped));
      break;
    }
    case ReshapeJob::Kind::remesh: {
      const double length = remesh(model, job.remesh).edge_length;
      account.add("edge_length", length, fmt::format("edge length {:.4g}", length));
      break;
    }
    case ReshapeJob::Kind::subdivide: subdivide(model, job.subdivide); break;
    case ReshapeJob::Kind::smooth: smooth(model, job.smoothing_steps, progress); break;
  }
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
  const Defects mended = closes_first ? repair(model, format, options).mended
                                      : repair_surfaces(model, options.progress);
  account.add("mended_first", mended.summary(),
              mended.empty() ? "" : "repaired first: " + mended.summary());
  const Soup before = job.kind == ReshapeJob::Kind::subdivide ? Soup() : placed_faces(model);
  reshape(model, job, options.goal, options.progress, account);

  RepairReport report = repair(model, format, options);
  account.add("mended_after", report.mended.summary(),
              report.mended.empty() ? "" : "repaired afterwards: " + report.mended.summary());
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
  const std::array census{check(make_model(soups[0])).census, check(make_model(soups[1])).census};
  const auto add_change = [&](const char* key, std::optional<double> a, std::optional<double> b) {
    if (!a || !b)
      return account.add(key, nullptr,
                         fmt::format("{} none, since {} is open", key, a ? "B" : "A"));
    account.add(key, {{"a", *a}, {"b", *b}},
                fmt::format("{} {:.6g} -> {:.6g} ({:+.3g}%)", key, *a, *b, 100 * (*b / *a - 1)));
  };
  add_change("area", census[0].area, census[1].area);
  add_change("volume", census[0].volume, census[1].volume);
  account.print(job.json);
  return exit_ok;
}

std::string save_lods(const Model& model, const Conversion& job, std::span<const double> ratios) {
  std::string lines;
  for (std::size_t level = 0; level < ratios.size(); ++level) {
    Conversion own = job;
    own.output.replace_filename(fmt::format("{}_LOD{}{}", job.output.stem().string(), level,
                                            job.output.extension().string()));
    Model coarse = model;
    const SimplifyReport report = simplify(coarse, {.ratio = ratios[level]});
    if (level == 0 && !report.mended.empty())
      warn(fmt::format("{}: repaired first: {}", job.input.string(), report.mended.summary()));
    save(std::move(coarse), own);
    lines += fmt::format("{}: {} triangles{}\n", printable(own.output.string()), report.after,
                         report.after <= report.target
                             ? ""
                             : fmt::format(", not {}: {}", report.target, describe(report.stop)));
  }
  return lines;
}

}  // namespace hem::cli
