#include "hem/apps/bench/task.h"
#include "hem/core/check/check.h"
#include "hem/core/io/read.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/remesh.h"
#include "hem/core/process/simplify.h"
#include "hem/core/process/smooth.h"
#include "hem/core/process/subdivide.h"
#include "hem/core/repair/repair.h"
#include "hem/render/buffers/flatten.h"
#include "hem/render/export/save.h"

namespace hem::bench {

std::vector<Task> library_tasks(const Track& track) {
  std::vector<Task> tasks;
  const auto add = [&](const std::string& name, const std::function<void(Model&)>& work) {
    tasks.push_back({"library: " + name, [work](const Model& model) {
                       Model copy = model;
                       return Track::call([&] { work(copy); })();
                     }});
  };
  for (const std::string format : {"obj", "stl", "ply", "off", "3mf", "glb"}) {
    const Path file = track.file("out." + format);
    add("write " + format, [file](Model& model) { save_model(std::move(model), file); });
    tasks.push_back({"library: read " + format, [file](const Model& model) {
                       if (!std::filesystem::exists(file)) save_model(model, file);
                       return Track::call([&] { read_model(file); })();
                     }});
  }
  add("check surface", [](Model& model) { check(model); });
  add("check solid", [](Model& model) { check(model, {.goal = Goal::solid}); });
  add("repair surface", [](Model& model) { repair(model, Format::obj); });
  add("repair solid", [](Model& model) { repair(model, Format::stl, {.goal = Goal::solid}); });
  add("flatten", [](Model& model) { flatten(model.parts[0].soup); });
  add("simplify", [](Model& model) { simplify(model, {.ratio = 0.1}); });
  add("subdivide", [](Model& model) { subdivide(model); });
  add("remesh", [](Model& model) { remesh(model); });
  add("smooth", [](Model& model) { smooth(model); });
  add("compare", [](Model& model) { compare(model.parts[0].soup, model.parts[0].soup); });
  return tasks;
}

}  // namespace hem::bench
