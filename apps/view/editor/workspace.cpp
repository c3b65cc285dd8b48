#include "hem/apps/view/editor/workspace.h"

#include <fmt/format.h>

#include "hem/apps/cli/conversion.h"
#include "hem/core/io/format.h"
#include "hem/core/io/source.h"
#include "hem/core/script/run.h"

namespace hem::view {

std::vector<Transform> first_placements(const Model& model) {
  std::vector<Transform> placements(model.parts.size(), Transform::Identity());
  for (const Instance& instance : std::views::reverse(model.instances))
    placements[instance.part] = instance.transform;
  return placements;
}

Workspace::Workspace(const Path& path, const Settings& settings, const Progress& progress)
    : file(path),
      document(read(settings, progress)),
      placements(first_placements(document.outline())),
      source_(path),
      flatten_(settings.flatten) {
  for (Index part = 0; part < document.part_count(); ++part) {
    tell(progress, "preparing", 0.5 + 0.5 * part / document.part_count());
    buffers.emplace_back(document.body(part).arrays(), flatten_);
    document.tree(part);
  }
}

Model Workspace::read(const Settings& settings, const Progress& progress) {
  tell(progress, "reading");
  Model model = file.empty() ? Model{} : read_model(file, settings.read);
  scene = bounds(model);
  tell(progress, "building", 0.3);
  return model;
}

Status Workspace::run(std::span<const std::string> lines, const Progress& progress) {
  Status status;
  for (const std::string& line : lines)
    if (std::string warning = edit::run_command(document, line, progress).warning; !warning.empty())
      status = {std::move(warning), Status::Tone::warning};
  return status;
}

void Workspace::go_to(Index steps, const Progress& progress) {
  while (document.steps_done() > steps) document.undo();
  while (document.steps_done() < steps) document.redo(progress);
}

Status Workspace::run_after(Index steps, const std::string& line, const Progress& progress) {
  const bool has_followed = document.steps_done() > steps;
  go_to(steps, progress);
  if (has_followed) document.forget_undone();
  return run({&line, 1}, progress);
}

std::vector<Index> Workspace::catch_up() {
  std::vector<Index> parts;
  for (const auto& [part, change] : document.take_changes()) {
    const edit::Body& body = document.body(part);
    if (change.is_replaced)
      buffers[part] = LiveBuffers(body.arrays(), flatten_);
    else
      buffers[part].update(body.mesh(), change.touched);
    for (const Index vertex : change.touched.vertices)
      if (body.has_vertex(vertex)) scene.extend(placements[part] * body.arrays().positions[vertex]);
    parts.push_back(part);
  }
  return parts;
}

Status Workspace::save(const Path& path) {
  cli::Conversion job;
  job.input = source_;
  job.output = path;
  job.buffers.flatten.normals = flatten_.normals;
  const std::vector<std::string> notes = cli::write_edited(document.model(), job);
  // GPU buffers stand in for the model only if that is what it came from.
  if (!holds_buffers(format_of(path)) || keeps_source(document.outline(), format_of(path))) {
    file = path;
    saved_version_ = document.version();
  }
  if (notes.empty()) return {"Wrote " + path.string()};
  return {fmt::format("Written, but {}", fmt::join(notes, "; ")), Status::Tone::warning};
}

Path Workspace::rescue() {
  buffers.clear();
  for (int number = 1;; ++number) {
    Path path = file.parent_path() / fmt::format("{}-rescued-{}{}", file.stem().string(), number,
                                                 file.extension().string());
    if (std::filesystem::exists(std::filesystem::symlink_status(path))) continue;
    save(path);
    return path;
  }
}

Status Workspace::save_script(const Path& path) const {
  Outputs outputs;
  outputs.create(path).write(document.script());
  outputs.commit();
  return {fmt::format("Wrote {}, which replays on {} as it was opened", path.string(),
                      source_.filename().string())};
}

}  // namespace hem::view
