#include "hem/apps/view/scene.h"

#include <fmt/core.h>

#include "hem/apps/cli/console.h"
#include "hem/core/io/format.h"
#include "hem/render/buffers/overlays.h"

namespace hem::view {

Scene open_scene(const Path& file, const Settings& settings) {
  Model model = file.empty() ? Model{} : cli::load(file, settings.read);
  Defects defects;
  if (!file.empty())
    defects = check(model, {.goal = settings.goal.value_or(default_goal(format_of(file)))}).defects;
  for (const DefectKind kind : defect_kinds)
    if (settings.style.defects && !is_note(kind) && !defects[kind].empty())
      fmt::print("{:>7}  {:<19}  {}\n", defects[kind].size(), name(kind),
                 kind == DefectKind::non_finite_vertex ? "not drawn" : highlight_of(kind).name);
  std::fflush(stdout);

  gl::Camera camera(bounds(model), settings.up.value_or(model.frame.up.value_or(UpAxis::y)));
  camera.set_direction(settings.direction[0], settings.direction[1]);
  camera.fit(static_cast<double>(settings.size[0]) / settings.size[1]);
  camera.zoom(settings.zoom);
  return {std::move(model), std::move(defects), camera};
}

}  // namespace hem::view
