#pragma once

// Options that `hem` and `hem-view` share.

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "hem/apps/cli/console.h"
#include "hem/core/base/parallel.h"
#include "hem/core/base/strings.h"
#include "hem/core/detect/defect.h"
#include "hem/render/buffers/normals.h"
#include "hem/render/export/options.h"

namespace hem::cli {

/// The exit status if there is nothing more to do: after --help, or bad usage.
inline std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return fmt::format("hem: {}\nRun with --help for more information.\n", printable(error.what()));
  });
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ok : exit_bad_input;
  }
}

/// An option that takes one of some words, in any letter case.
template <class T>
CLI::Option* add_choice(CLI::App& command, const char* name, T& value,
                        const std::vector<std::pair<std::string, T>>& choices, const char* help) {
  const auto choose = [&value, choices](const std::string& word) {
    value = std::ranges::find(choices, word, &std::pair<std::string, T>::first)->second;
  };
  return command.add_option_function<std::string>(name, choose, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

inline constexpr const char* readable_formats = "OBJ, STL, PLY, OFF, glTF, GLB or 3MF";

inline void add_goal(CLI::App& command, std::optional<Goal>& goal, const char* default_from) {
  auto* surface = command.add_flag_callback(
      "--surface", [&] { goal = Goal::surface; },
      "For rendering and editing: an oriented manifold, holes allowed");
  command
      .add_flag_callback(
          "--solid", [&] { goal = Goal::solid; },
          fmt::format("For printing and simulation: also closed and free of self-intersections "
                      "(the default for an STL or 3MF {})",
                      default_from))
      ->excludes(surface);
}

inline void add_up_option(CLI::App& command, std::optional<UpAxis>& up, const char* help,
                          const char* name = "--up") {
  add_choice(command, name, up, {{"y", UpAxis::y}, {"z", UpAxis::z}}, help);
}

inline void add_threads_option(CLI::App& command, int& threads) {
  command
      .add_option_function<int>(
          "--threads",
          [&threads](int given) {
            threads = given;
            limit_threads(given);
          },
          "Use at most so many (default: one for each core)")
      ->check(CLI::Range(1, 4096))
      ->group("Options");
}

inline void add_resource_root(CLI::App& command, ReadOptions& options) {
  command
      .add_option("--resource-root", options.resource_root,
                  "A further folder that may hold materials and textures")
      ->check(CLI::ExistingDirectory);
}

inline void add_normals_option(CLI::App& command, NormalRule& rule) {
  const auto parse = [&rule](const std::string& word) {
    rule.prefer_file = false;
    rule.crease_degrees = word == "smooth" ? 180 : word == "flat" ? 0 : std::stod(word);
  };
  command
      .add_option_function<std::string>(
          "--normals", parse,
          "Make new normals, with edges sharp above this angle in degrees "
          "(default: the file's normals, else its smoothing groups, else 40)")
      ->check((CLI::IsMember({"smooth", "flat"}) | CLI::Range(0.0, 180.0)).description(""))
      ->type_name("smooth|flat|ANGLE");
  add_choice(
      command, "--weighting", rule.weighting,
      {{"angle", Weighting::angle}, {"area", Weighting::area}, {"uniform", Weighting::uniform}},
      "How much each face counts in the normals that are made (default: angle)");
}

inline void add_topology_option(CLI::App& command, Topology& topology) {
  using enum Topology;
  add_choice(command, "--topology", topology,
             {{"triangles", triangles},
              {"strips", strips},
              {"joined-strips", joined_strips},
              {"fans", fans},
              {"lines", lines},
              {"points", points}},
             "What the faces become (default: triangles)")
      ->group("Buffers");
}

/// The other choices of form that can be drawn.
inline void add_layout_options(CLI::App& command, FlattenOptions& flatten, Layout& layout) {
  const std::string group = "Buffers";
  command
      .add_flag_callback(
          "--unindexed", [&] { flatten.is_indexed = false; },
          "Repeat vertices, and have no indices")
      ->group(group);
  command.add_flag("--interleaved", layout.is_interleaved, "One array for all attributes")
      ->group(group);
  command.add_option("--index-bits", layout.index_bits, "Default: 16 if that will do, else 32")
      ->check(CLI::IsMember({8, 16, 32}))
      ->group(group);
  command.add_flag("--quantize", layout.is_quantized, "8- and 16-bit integers in place of floats")
      ->group(group);
  command.add_flag("--clockwise", flatten.is_clockwise, "Wind front faces clockwise")->group(group);
}

}  // namespace hem::cli
