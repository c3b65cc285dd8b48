#include "hem/apps/cli/console.h"
#include "hem/apps/cli/options.h"
#include "hem/apps/view/editor/workspace.h"
#include "hem/apps/view/ui/window.h"
#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/check/check.h"
#include "hem/core/io/format.h"
#include "hem/render/buffers/insights.h"
#include "hem/render/buffers/overlays.h"
#include "hem/render/gl/offscreen.h"
#include "hem/render/gl/renderer.h"

namespace hem::view {
namespace {

void add_settings(CLI::App& command, Settings& settings) {
  Style& style = settings.style;
  cli::add_goal(command, settings.goal, "input");
  command.add_flag("--wireframe", style.wireframe,
                   "Draw the edges (the editor does, unless =false)");
  cli::add_choice(command, "--back-faces", style.back_faces,
                  {{"warn", BackFaces::warn}, {"cull", BackFaces::cull}, {"show", BackFaces::show}},
                  "Draw them in red (the default), not at all, or like the fronts");
  command.add_flag_callback("--no-defects", [&] { style.defects = false; }, "Do not mark defects");
  command.add_flag_callback(
      "--no-materials", [&] { style.materials = false; },
      "Leave out textures and material colours");
  command.add_option("--size", settings.size, "In pixels")
      ->delimiter('x')
      ->check(CLI::Range(1, 16384).description(""))
      ->type_name("WIDTHxHEIGHT");
  command
      .add_option("--from", settings.direction,
                  "Degrees to the right of the front, and above it (default: 35,25)")
      ->delimiter(',')
      ->check(CLI::Range(-360.0, 360.0).description(""))
      ->type_name("YAW,PITCH");
  command.add_option("--zoom", settings.zoom, "Come closer by this factor")
      ->check(CLI::Range(1e-3, 1e6, "FACTOR"));
  cli::add_up_option(command, settings.up,
                     "The model's up axis (default: z for STL and 3MF, otherwise y)");
  cli::add_normals_option(command, settings.flatten.normals);
  cli::add_resource_root(command, settings.read);
  command
      .add_option("--compare", settings.compared,
                  fmt::format("Colour it by its distance from this model; {}", distance_legend))
      ->check(CLI::ExistingFile);
  cli::add_topology_option(command, settings.flatten.topology);
}

void mark_distances(const Model& model, const Settings& settings, gl::Renderer& renderer) {
  const Surface other(placed_faces(cli::load(settings.compared, settings.read), model.frame));
  const std::vector<Transform> placements = first_placements(model);
  for (Index part = 0; part < count(model.parts); ++part)
    renderer.mark(
        -1, part,
        insight_marks(model.parts[part].soup, {.distance = true}, {}, {&other, placements[part]}),
        {.areas = 0.7F});
  fmt::print("{}\n", distance_legend);
}

void mark_notes(const Model& model, const Defects& defects, gl::Renderer& renderer) {
  for (Index part = 0; const RenderBuffers& marks : defect_marks(model, defects, Severity::note))
    renderer.mark(gl::Renderer::defect_layer + 1, part++, marks, defect_pen);
}

void render(const Path& input, const Path& output, const Settings& settings) {
  if (!same_word(output.extension().string(), ".png"))
    throw Error(output.string() + ": render writes .png");
  const Model model = cli::load(input, settings.read);
  const Defects defects =
      settings.style.defects
          ? check(model, {.goal = settings.goal.value_or(default_goal(format_of(input)))}).defects
          : Defects{};
  for (const DefectKind kind : defect_kinds)
    if ((!is_note(kind) || settings.marks_notes) && !defects[kind].empty())
      fmt::print("{:>7}  {:<19}  {}\n", defects[kind].size(), name(kind),
                 kind == DefectKind::missing_resource ? "not drawn" : highlight_of(kind).name);
  const auto [width, height] = settings.size;
  const Camera camera =
      first_view(settings, bounds(model), model.frame, static_cast<double>(width) / height);
  const Image image = gl::draw_offscreen(width, height, [&] {
    gl::Renderer renderer(model, defects, settings.flatten, settings.layout);
    if (settings.marks_notes) mark_notes(model, defects, renderer);
    if (!settings.compared.empty()) mark_distances(model, settings, renderer);
    renderer.draw(camera, settings.style, {0, 0, settings.size[0], settings.size[1]});
  });
  Outputs outputs;
  outputs.create(output).write(encode_png(image));
  outputs.commit();
}

int run(int argc, char** argv) {
  CLI::App app("Shows a model and its defects.", "hem");
  app.require_subcommand(1);
  Path input;
  Path output;
  Settings settings;
  if (argc > 1 && argv[1] == std::string_view("view")) {
    settings.size = {1280, 800};
    settings.style.wireframe = true;
  }
  CLI::App* viewing =
      app.add_subcommand("view", "Look at a model, mend it and edit it in a window")
          ->footer("Example: hem view scan.ply\nF1 lists the mouse buttons and keys.");
  viewing->add_option("FILE", input, cli::readable_formats);
  add_settings(*viewing, settings);
  CLI::App* rendering =
      app.add_subcommand("render", "Draw a model and its defects to a PNG, without a display")
          ->footer("Example: hem render part.stl -o part.png --wireframe --from 120,30");
  rendering->add_option("IN", input, cli::readable_formats)->required();
  rendering->add_option("-o,--output", output, "The PNG to write")->required();
  add_settings(*rendering, settings);
  rendering->add_flag("--strict", settings.marks_notes, "Mark the notes too, in white");
  cli::add_layout_options(*rendering, settings.flatten, settings.layout);
  int threads = 0;
  for (CLI::App* command : {viewing, rendering}) cli::add_threads_option(*command, threads);
  if (const std::optional<int> status = cli::parse(app, argc, argv)) return *status;
  viewing->parsed() ? show(input, settings) : render(input, output, settings);
  return cli::exit_ok;
}

}  // namespace
}  // namespace hem::view

int main(int argc, char** argv) {
  return hem::cli::run_program([&] { return hem::view::run(argc, argv); });
}
