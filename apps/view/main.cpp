#include "hem/apps/cli/console.h"
#include "hem/apps/cli/options.h"
#include "hem/apps/view/window.h"
#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/render/gl/offscreen.h"

namespace hem::view {
namespace {

void add_settings(CLI::App& command, Settings& settings) {
  static const std::map<std::string, gl::BackFaces> back_faces{
      {"warn", gl::BackFaces::warn}, {"cull", gl::BackFaces::cull}, {"show", gl::BackFaces::show}};
  gl::Style& style = settings.style;
  cli::add_goal(command, settings.goal, "input");
  command.add_flag("--wireframe", style.wireframe, "Draw the edges");
  command
      .add_option_function<std::string>(
          "--back-faces", [&](const std::string& how) { style.back_faces = back_faces.at(how); },
          "Draw them in red (the default), not at all, or like the fronts")
      ->check(CLI::IsMember(back_faces));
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
  cli::add_up_option(command, settings.up, "The model's up axis (default: z for STL, otherwise y)");
  cli::add_normals_option(command, settings.flatten.normals);
  cli::add_resource_root(command, settings.read);
}

void render(const Path& input, const Path& output, const Settings& settings) {
  if (!same_word(output.extension().string(), ".png"))
    throw Error(output.string() + ": render writes .png");
  const Scene scene = open_scene(input, settings);
  const Image image = gl::draw_offscreen(settings.size[0], settings.size[1], [&] {
    gl::Renderer(scene.model, scene.defects, settings.flatten)
        .draw(scene.camera, settings.style, settings.size[0], settings.size[1]);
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
  CLI::App* viewing =
      app.add_subcommand("view", "Show a model and its defects in a window")->footer(controls);
  viewing->add_option("FILE", input, "An OBJ, STL, PLY or OFF file");
  add_settings(*viewing, settings);
  CLI::App* rendering =
      app.add_subcommand("render", "Draw a model and its defects to a PNG, without a display")
          ->footer("Example: hem render part.stl -o part.png --wireframe --from 120,30");
  rendering->add_option("IN", input, "An OBJ, STL, PLY or OFF file")->required();
  rendering->add_option("-o,--output", output, "The PNG to write")->required();
  add_settings(*rendering, settings);
  if (const std::optional<int> status = cli::parse(app, argc, argv)) return *status;
  viewing->parsed() ? show(input, settings) : render(input, output, settings);
  return cli::exit_ok;
}

}  // namespace
}  // namespace hem::view

int main(int argc, char** argv) {
  return hem::cli::run_guarded([&] { return hem::view::run(argc, argv); });
}
