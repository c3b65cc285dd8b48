#pragma once

// Options that `hem` and `hem-view` share.

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "hem/apps/cli/console.h"
#include "hem/core/detect/defect.h"
#include "hem/render/buffers/normals.h"

namespace hem::cli {

/// The exit status if there is nothing more to do: after --help, or bad usage.
inline std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ok : exit_bad_input;
  }
}

inline void add_goal(CLI::App& command, std::optional<Goal>& goal, const char* default_from) {
  auto* surface = command.add_flag_callback(
      "--surface", [&] { goal = Goal::surface; },
      "For rendering and editing: an oriented manifold, holes allowed");
  command
      .add_flag_callback(
          "--solid", [&] { goal = Goal::solid; },
          fmt::format("For printing and simulation: also closed and free of self-intersections "
                      "(the default for an STL {})",
                      default_from))
      ->excludes(surface);
}

inline void add_up_option(CLI::App& command, std::optional<UpAxis>& up, const char* help) {
  command
      .add_option_function<std::string>(
          "--up", [&up](const std::string& axis) { up = axis == "y" ? UpAxis::y : UpAxis::z; },
          help)
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case));
}

inline void add_resource_root(CLI::App& command, ReadOptions& options) {
  command
      .add_option("--resource-root", options.resource_root,
                  "A further folder that may hold materials and textures")
      ->check(CLI::ExistingDirectory);
}

inline void add_normals_option(CLI::App& command, NormalRule& rule) {
  const auto parse = [&rule](const std::string& word) {
    rule = word == "smooth" ? NormalRule::smooth()
           : word == "flat" ? NormalRule::flat()
                            : NormalRule::crease(std::stod(word));
  };
  command
      .add_option_function<std::string>(
          "--normals", parse,
          "Make new normals, with edges sharp above this angle in degrees "
          "(default: the file's normals, else its smoothing groups, else 40)")
      ->check((CLI::IsMember({"smooth", "flat"}) | CLI::Range(0.0, 180.0)).description(""))
      ->type_name("smooth|flat|ANGLE");
}

}  // namespace hem::cli
