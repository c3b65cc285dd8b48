#include "hem/apps/cli/arguments.h"

#include "hem/core/soup/color.h"

namespace hem::cli {
namespace {

void add_tolerance(CLI::App& command, std::optional<double>& tolerance) {
  command
      .add_option("--tolerance", tolerance,
                  "The widest crack, in the input's units (default: from its size and precision)")
      ->check(CLI::Range(0.0, 1e300, "LENGTH"));
}

void add_inputs(CLI::App& command, Batch& batch) {
  command.add_option("IN", batch.inputs, fmt::format("Files or folders: {}", readable_formats))
      ->required();
  command.add_option("--jobs", batch.jobs, "Files at a time (default: one for each thread)")
      ->check(CLI::Range(1, 4096))
      ->group("Batches");
}

CLI::Option* add_output(CLI::App& command, Conversion& job) {
  return command.add_option("-o,--output", job.output,
                            "The file to write; its extension picks the format");
}

void add_writing_options(CLI::App& command, Conversion& job) {
  add_resource_root(command, job.read);
  std::vector<std::pair<std::string, std::optional<double>>> lengths;
  for (const Unit& unit : units) lengths.emplace_back(unit.symbol, unit.metres);
  add_choice(command, "--units", job.frame.metres_per_unit, lengths,
             "The input's unit, for an output that has one");
  add_up_option(command, job.frame.up, "The input's up axis, for an output that has one");
  command.add_option("--scale", job.scale, "Multiply all lengths by this")
      ->check(CLI::Range(1e-300, 1e300, "FACTOR"));
  auto* text =
      command.add_flag_callback("--text", [&] { job.as_text = true; }, "Write STL or PLY as text");
  command.add_flag_callback(
             "--binary", [&] { job.as_text = false; }, "Write STL or PLY as binary")
      ->excludes(text);
  add_normals_option(command, job.buffers.flatten.normals);
  command.add_flag("--double-sided", job.buffers.double_sided,
                   "glTF: have the backs of faces drawn too");
}

void add_conversion(CLI::App& command, Conversion& job) {
  command.add_option("IN", job.input, readable_formats)->required();
  add_output(command, job)->required();
  add_writing_options(command, job);
}

void add_conversions(CLI::App& command, Conversion& job, Batch& batch) {
  add_inputs(command, batch);
  CLI::Option* output = add_output(command, job);
  CLI::Option* folder = command
                            .add_option("--out-dir", batch.out_dir,
                                        "Write each output here, and print a line of JSON on it")
                            ->excludes(output)
                            ->group("Batches");
  command
      .add_option("--format", batch.format,
                  fmt::format("Their extension (default: {})",
                              job.is_export ? "glb" : "that of each input"))
      ->transform(CLI::IsMember({"obj", "stl", "ply", "off", "glb", "gltf", "3mf", "bin", "json"},
                                CLI::ignore_case))
      ->needs(folder)
      ->group("Batches");
  command
      .add_flag("--skip-existing", batch.skips_existing,
                "Leave out the inputs whose output is there")
      ->needs(folder)
      ->group("Batches");
  add_writing_options(command, job);
}

}  // namespace

CLI::App* add_check(CLI::App& app, CheckJob& job) {
  CLI::App* command = app.add_subcommand("check", "Find and locate the defects of models");
  add_inputs(*command, job.batch);
  add_goal(*command, job.goal, "input");
  command->add_flag("--json", job.json, "Print everything, as one line of JSON for each file");
  std::vector<std::string> kinds;
  for (const DefectKind kind : defect_kinds) kinds.emplace_back(name(kind));
  command
      ->add_option_function<std::vector<std::string>>(
          "--ignore",
          [&](const std::vector<std::string>& names) {
            for (const DefectKind kind : defect_kinds)
              if (std::ranges::contains(names, name(kind))) job.options.ignored.push_back(kind);
          },
          "Do not fail for this kind of defect")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember(kinds).description(""))
      ->type_name("KIND");
  command->add_flag("--strict", job.options.strict, "Fail for notes too");
  add_tolerance(*command, job.options.tolerance);
  add_resource_root(*command, job.read);
  command->footer("Example: hem check part.stl --surface --ignore sliver_face");
  return command;
}

CLI::App* add_repair(CLI::App& app, RepairJob& job) {
  CLI::App* command = app.add_subcommand("repair", "Mend the defects of models");
  add_conversions(*command, job.conversion, job.batch);
  add_goal(*command, job.goal, "output");
  command->add_flag("--json", job.json, "Print the report as one line of JSON");
  command->add_flag("--merge-parts", job.options.merge_parts, "Repair all objects as one");
  add_tolerance(*command, job.options.surface.tolerance);
  command->add_flag_function(
      "--fill-holes",
      [&](std::int64_t edges) {  // a bare flag counts as 1
        if (edges != 1 && edges < 3)
          throw CLI::ValidationError("--fill-holes", "a hole has at least 3 edges");
        job.options.surface.fill_holes =
            edges == 1 ? none : static_cast<Index>(std::min<std::int64_t>(edges, none));
      },
      "Surface: fill holes too; with =MAX_EDGES, only those with at most so many edges");
  command
      ->add_option("--thickness", job.options.thickness,
                   "Solid: what sheets are thickened to, in the input's units (default: 0.05% of "
                   "its diagonal)")
      ->check(CLI::Range(1e-300, 1e300, "LENGTH"));
  command
      ->add_option("--time-limit", job.time_limit,
                   "Solid: stop after this long, and write the best result so far")
      ->check(CLI::Range(0.0, 1e9, "SECONDS"));
  command
      ->add_option_function<std::string>(
          "--improve",
          [&](const std::string& length) {
            job.options.improve = length.empty() ? 0 : std::stod(length);
          },
          "Remove needles and caps too, moving no surface by more than this (default: 0.01% of the "
          "diagonal)")
      ->expected(0, 1)
      ->check((CLI::IsMember({""}) | CLI::Range(0.0, 1e300)).description(""))
      ->type_name("[=LENGTH]");
  const auto add_step = [&](const char* flag, bool& step, const char* help) {
    command->add_flag_callback(flag, [&step] { step = false; }, help)->group("Steps to leave out");
  };
  Steps& steps = job.options.surface.steps;
  add_step("--no-non-finite", steps.non_finite, "Keep NaN and infinite vertices");
  add_step("--no-degenerate", steps.degenerate, "Keep faces without area");
  add_step("--no-duplicates", steps.duplicates, "Keep repeated faces");
  add_step("--no-weld", steps.cracks, "Leave cracks open");
  add_step("--no-t-junctions", steps.t_junctions, "Do not split edges at T-junctions");
  add_step("--no-cut", steps.non_manifold, "Keep non-manifold edges and vertices");
  add_step("--no-orient", steps.orientation, "Do not reverse any face");
  command->footer(
      "Examples:\n  hem repair scan.obj -o scan.glb\n  hem repair scans --out-dir printable "
      "--format stl");
  return command;
}

CLI::App* add_convert(CLI::App& app, ConvertJob& job) {
  CLI::App* command =
      app.add_subcommand("convert", "Write models in another format, defects and all");
  add_conversions(*command, job.conversion, job.batch);
  command->footer("Example: hem convert scan.ply -o scan.obj");
  return command;
}

CLI::App* add_export(CLI::App& app, ConvertJob& job) {
  CLI::App* command = app.add_subcommand(
      "export", "Write GPU buffers: .glb, .gltf, .bin (raw, with a layout) or .json (three.js)");
  job.conversion.is_export = true;
  job.batch.format = "glb";
  add_conversions(*command, job.conversion, job.batch);
  ExportOptions& options = job.conversion.buffers;
  FlattenOptions& flatten = options.flatten;
  add_up_option(*command, options.up, "The up axis of a .bin or .json", "--to-up");
  command
      ->add_option("--lods", job.lods,
                   "Write OUT_LOD0, OUT_LOD1 and so on, with these shares of the triangles")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::Range(1e-9, 1.0).description(""))
      ->type_name("RATIO,...");
  command->add_flag("--stats", job.stats, "Compare the forms for this model; needs no -o")
      ->excludes("--out-dir");

  add_topology_option(*command, flatten.topology);
  add_layout_options(*command, flatten, options.layout);
  command->option_defaults()->group("Buffers");
  command->add_flag_callback(
      "--compress", [&] { options.is_compressed = options.layout.is_quantized = true; },
      "glTF: quantize, and compress with EXT_meshopt_compression");
  add_choice(*command, "--order", flatten.order,
             {{"cache", Order::cache}, {"overdraw", Order::overdraw}, {"given", Order::given}},
             "What triangles and vertices are ordered for (default: cache)");
  command
      ->add_option_function<std::vector<std::string>>(
          "--attributes",
          [&](const std::vector<std::string>& names) {
            std::erase(flatten.attributes.emplace(names), "position");
          },
          "Any of position, normal, uv, color, tangent and the model's own (default: those that it "
          "has, and normals)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("NAME,...");
  command
      ->add_option_function<std::string>(
          "--color",
          [&](const std::string& text) {
            flatten.color = parse_color(text);
            if (!flatten.color)
              throw CLI::ValidationError("--color", "expected RRGGBB or RRGGBBAA in hexadecimal");
          },
          "The sRGB colour of all vertices that have none")
      ->type_name("RRGGBB[AA]");
  command->add_flag("--srgb", flatten.is_srgb, ".bin: sRGB colours, not linear ones");
  command->add_flag("--v-up", flatten.is_v_up,
                    ".bin: v is 0 at an image's bottom row, not its top");
  command->add_flag("--maps", flatten.maps,
                    ".bin: add each vertex's and triangle's place in the mesh");
  command->footer(
      "Examples:\n  hem export chair.obj -o chair.glb --compress\n  hem export chair.obj -o "
      "chair.bin --topology strips --interleaved");
  return command;
}

CLI::App* add_edit(CLI::App& app, EditJob& job) {
  CLI::App* command =
      app.add_subcommand("edit", "Change a model by commands, from a script or at a prompt");
  add_conversion(*command, job.conversion);
  auto* listed =
      command->add_option("-e", job.commands, "A command; may be repeated. 'help' lists them")
          ->allow_extra_args(false)
          ->type_name("COMMAND");
  command
      ->add_option("--script", job.script,
                   "A file of commands, a line each (default: standard input)")
      ->excludes(listed);
  command->footer("Example: hem edit box.obj -o tower.obj -e 'select face 1' -e 'extrude 0.5'");
  return command;
}

void add_reshaping(CLI::App& app, ReshapeJob& job) {
  const auto add = [&](ReshapeJob::Kind kind, const char* name, const char* help,
                       const char* example) {
    CLI::App* command =
        app.add_subcommand(name, help)->footer(fmt::format("Example: hem {} {}", name, example));
    command->preparse_callback([&job, kind](std::size_t) { job.kind = kind; });
    add_conversion(*command, job.conversion);
    add_goal(*command, job.goal, "output of what is a solid already");
    command->add_flag("--json", job.json, "Print the report as one line of JSON");
    return command;
  };
  const auto length = CLI::Range(1e-300, 1e300, "LENGTH");
  const auto angle = CLI::Range(0.0, 180.0, "DEGREES");
  const auto times = CLI::Range(1, 1000);

  CLI::App* command = add(ReshapeJob::Kind::simplify, "simplify", "Use fewer triangles",
                          "scan.ply -o light.ply --ratio 0.1");
  CLI::App* limits =
      command->add_option_group("Limits", "It stops at the first")->require_option(1, 3);
  limits->add_option("--ratio", job.simplify.ratio, "The share of the triangles to keep")
      ->check(CLI::Range(1e-9, 1.0, "RATIO"));
  limits->add_option("--faces", job.simplify.faces, "The number of triangles to keep")
      ->check(CLI::Range(1U, none, "COUNT"));
  limits
      ->add_option("--error", job.simplify.error,
                   "The furthest that the surface may move, in the input's units")
      ->check(length);
  command->add_flag("--lock-border", job.simplify.locks_borders, "Keep every vertex of a border");
  command->add_flag("--drop-small-parts", job.simplify.drops_small_parts,
                    "Remove shells that are smaller than the error");

  command = add(ReshapeJob::Kind::subdivide, "subdivide", "Use more faces, for a smooth surface",
                "cage.obj -o smooth.obj --levels 2 --crease 60");
  command->add_option("--levels", job.subdivide.levels, "Each makes four faces of one")
      ->capture_default_str()
      ->check(times);
  add_choice(*command, "--scheme", job.subdivide.scheme,
             {{"catmull-clark", Scheme::catmull_clark},
              {"loop", Scheme::loop},
              {"linear", Scheme::linear}},
             "Default: loop for triangles, else catmull-clark");
  command->add_option("--crease", job.subdivide.crease_degrees, "Edges that are sharper stay sharp")
      ->check(angle);

  command = add(ReshapeJob::Kind::remesh, "remesh", "Use even triangles of one size",
                "part.stl -o even.stl --edge-length 0.5");
  command
      ->add_option("--edge-length", job.remesh.edge_length,
                   "In the input's units (default: its own, and 2% of the diagonal at most)")
      ->check(length);
  command->add_option("--iterations", job.remesh.iterations, "More give more even triangles")
      ->capture_default_str()
      ->check(times);
  command
      ->add_option("--crease", job.remesh.crease_degrees,
                   "Edges that are sharper keep their course")
      ->capture_default_str()
      ->check(angle);

  command = add(ReshapeJob::Kind::smooth, "smooth", "Take out noise, without shrinking",
                "scan.ply -o calm.ply --steps 20");
  command->add_option("--steps", job.smoothing_steps, "More take out larger bumps")
      ->capture_default_str()
      ->check(times);
}

CLI::App* add_compare(CLI::App& app, CompareJob& job) {
  CLI::App* command =
      app.add_subcommand("compare", "Measure how far two models are apart, in A's units");
  command->add_option("A", job.files[0], readable_formats)->required();
  command->add_option("B", job.files[1], readable_formats)->required();
  command->add_flag("--json", job.json, "Print the figures as one line of JSON");
  add_resource_root(*command, job.read);
  command->footer(
      "Example: hem compare scan.ply light.ply\nTo see where: hem view light.ply --compare "
      "scan.ply");
  return command;
}

}  // namespace hem::cli
