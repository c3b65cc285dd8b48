// The editor's flow of work, its files and its commands. defects.cpp has the rest.

#include "hem/apps/view/editor/editor.h"

#include <fmt/format.h>

#include "hem/core/base/strings.h"
#include "hem/core/io/format.h"
#include "hem/core/script/select.h"

namespace hem::view {

using namespace std::chrono_literals;

Editor::Editor(const Settings& given)
    : settings(given), lens{Camera({}, UpAxis::y), Vec2(given.size[0], given.size[1])} {}

void Editor::tick() {
  if (!session.is_busy() && std::exchange(is_preview_due_, false) && tool) queue_preview();
  // Most work ends within a frame, and so shows at once.
  while (std::optional<Session::Outcome> outcome = session.advance(20ms)) take(std::move(*outcome));

  // Checking a large model waits for a pause in the edits.
  const Clock::time_point now = Clock::now();
  Index faces = 0;
  for (const Review::Part& part : review.parts()) faces += part.faces;
  const bool is_due =
      faces < 20'000 || (now - last_change_ > 300ms && !(tool && tool->is_dragging));
  if (const Workspace* workspace = session.workspace(); workspace != nullptr && is_due)
    review.start(*workspace, goal, insights, settings.flatten);
  if (review.collect(faces < 20'000 ? 10ms : 0ms)) take_review();

  const double seconds =
      std::min(std::chrono::duration<double>(now - std::exchange(last_tick_, now)).count(), 0.05);
  if (!flight_) return;
  lens.camera.approach(*flight_, 1 - std::exp(-16 * seconds));
  if ((lens.camera.view().matrix() - flight_->view().matrix()).norm() <
      2e-3 * flight_->view().matrix().norm()) {
    lens.camera.approach(*flight_, 1);
    flight_.reset();
  }
}

bool Editor::is_restless() const {
  return session.is_busy() || is_preview_due_ || flight_ || !review.is_current();
}

void Editor::take(Session::Outcome outcome) {
  status = std::move(outcome.status);
  summary = std::move(outcome.summary);
  if (outcome.is_new) greet();
  for (const Index part : outcome.changed_parts) {
    news_.parts.insert(part);
    review.outdate(part);
    drop_focus();
    last_change_ = Clock::now();
    hover(std::nullopt);
  }
  lens.camera.extend(session.workspace()->scene);
  news_.layers[Layer::selection] = std::move(outcome.selection);
  news_.layers[Layer::arrows] = std::move(outcome.arrows);
  if (is_saving_ && !session.is_busy()) {
    is_saving_ = false;
    if (const auto action = std::exchange(waiting_, {}); action && !summary.is_modified) action();
  }
}

/// Starts afresh for a file that has just been opened.
void Editor::greet() {
  const Workspace& workspace = *session.workspace();
  const Model& model = workspace.document.outline();
  goal = settings.goal.value_or(default_goal(format_of(workspace.file)));
  lens.camera = first_view(settings, workspace.scene, model.frame, lens.aspect());
  review.reset(count(model.parts), settings.compared.empty() ? workspace.file : settings.compared);
  news_ = {true, {}, {}};
  for (Index part = 0; part < count(model.parts); ++part) news_.parts.insert(part);
  tool.reset();
  focus.reset();
  former_focus_.reset();
  flight_.reset();
  hovered_.reset();
  if (!model.missing.empty())
    status = {fmt::format("'{}' is missing, or outside the model's folder (see --resource-root)",
                          printable(model.missing[0].reference)),
              Status::Tone::warning};
}

void Editor::queue(std::function<Status(Workspace&, const Progress&)> job) {
  session.queue(
      [job = std::move(job)](std::unique_ptr<Workspace>& workspace, const Progress& progress) {
        return job(*workspace, progress);
      });
}

void Editor::after_asking(std::function<void()> action) {
  if (tool && tool->is_dragging) end_drag(true);
  if (!summary.is_modified && (!session.is_busy() || summary.file.empty())) return action();
  waiting_ = std::move(action);
  dialog = Dialog::unsaved;
}

void Editor::open(const Path& file) {
  after_asking([this, file] {
    session.queue(
        [file, given = settings](std::unique_ptr<Workspace>& workspace, const Progress& progress) {
          workspace = std::make_unique<Workspace>(file, given, progress);
          return workspace->run(std::array<std::string, 1>{"select mode face"}, {});
        });
  });
}

void Editor::quit() {
  after_asking([this] { is_over = true; });
}

void Editor::leave(bool saving) {
  dialog = Dialog::closed;
  if (saving) return save();
  std::exchange(waiting_, {})();
}

void Editor::dismiss() {
  dialog = Dialog::closed;
  waiting_ = {};
}

void Editor::save() {
  const Workspace* workspace = session.workspace();
  if (workspace != nullptr && workspace->may_overwrite()) return write(summary.file);
  dialog = Dialog::save_as;
}

void Editor::write(const Path& file) {
  is_saving_ = true;
  queue([file](Workspace& workspace, const Progress& progress) {
    tell(progress, "writing");
    return workspace.save(file);
  });
}

void Editor::choose_file(const Path& file) {
  switch (std::exchange(dialog, Dialog::closed)) {
    case Dialog::open: return open(file);
    case Dialog::save_script:
      return queue(
          [file](Workspace& workspace, const Progress&) { return workspace.save_script(file); });
    default: return write(file);
  }
}

void Editor::run(std::vector<std::string> lines) {
  if (std::exchange(is_preview_due_, false) && tool) queue_preview();
  tool.reset();
  queue([lines = std::move(lines)](Workspace& workspace, const Progress& progress) {
    return workspace.run(lines, progress);
  });
}

void Editor::go_to_step(Index steps) {
  tool.reset();
  queue([steps](Workspace& workspace, const Progress& progress) {
    workspace.go_to(steps, progress);
    return Status{};
  });
}

void Editor::apply(const edit::Command& command, std::optional<Vec2> dragging_from) {
  const Workspace* workspace = session.workspace();
  if (workspace == nullptr || session.is_busy() || is_preview_due_) return;
  const std::map<Index, edit::Selection>& chosen = workspace->document.choice().by_part;
  if (chosen.empty() && command.reshape == nullptr) {
    status = {fmt::format("{}: select something first", command.name), Status::Tone::refusal};
    return;
  }
  for (const auto& [part, selection] : chosen)
    if (!workspace->document.body(part).is_manifold()) {
      dialog = Dialog::not_manifold;
      return;
    }
  tool.emplace(command, *workspace, lens);
  if (dragging_from && Tool::can_drag(command)) tool->begin_drag(*dragging_from, lens);
  queue_preview();
}

void Editor::queue_preview() {
  queue([steps = tool->steps_before, line = tool->line()](Workspace& workspace,
                                                          const Progress& progress) {
    return workspace.run_after(steps, line, progress);
  });
}

void Editor::end_drag(bool keeping) {
  tool->is_dragging = false;
  if (keeping) return;
  go_to_step(tool->steps_before);
  queue([](Workspace& workspace, const Progress&) {
    workspace.document.forget_undone();
    return Status{};
  });
}

void Editor::make_manifold() {
  dismiss();
  run({"repair surface"});
}

void Editor::run_in(std::optional<Index> part, std::string line) {
  if (summary.part_names.size() < 2 || summary.part == part) return run({std::move(line)});
  run({part ? fmt::format("select part {}", *part) : "select part all", "select none",
       std::move(line)});
}

void Editor::select(const Picked& picked, std::string_view verb) {
  run_in(picked.part, edit::select_line(picked.elements, verb));
}

void Editor::select_material(Index material) {
  // A name reads better in a script, but glTF's need be neither given nor unique.
  const std::string& name = summary.material_names[material];
  const bool is_telling = !name.empty() && std::ranges::count(summary.material_names, name) == 1;
  run({"select material " + (is_telling ? name : std::to_string(material))});
}

void Editor::hover(std::optional<Picked> picked) {
  if (picked == hovered_) return;
  hovered_ = std::move(picked);
  PartMarks& marks = news_.layers[Layer::hover] = {};
  if (hovered_)
    marks[hovered_->part] =
        selection_marks(session.workspace()->document.body(hovered_->part).arrays(),
                        hovered_->elements, {0.55F, 0.85F, 1});
}

void Editor::fly_to(const Box& box) {
  if (box.isEmpty()) return;
  flight_ = lens.camera;
  flight_->look_at(box, lens.aspect());
}

void Editor::frame_selection() {
  const Workspace* workspace = session.workspace();
  if (workspace == nullptr) return;
  Box box;
  for (const auto& [part, selection] : workspace->document.choice().by_part) {
    const Soup& soup = workspace->document.body(part).arrays();
    const Transform& placement = workspace->placements[part];
    for (const Index vertex : edit::vertices_of(soup, selection))
      if (is_finite(soup.positions[vertex])) box.extend(placement * soup.positions[vertex]);
  }
  fly_to(box.isEmpty() ? workspace->scene : with_margin(box, 0.2));
}

Box Editor::with_margin(const Box& box, double share) const {
  const double size = box.diagonal().norm();
  const double margin = size > 0 ? share * size : 0.02 * lens.camera.scene().diagonal().norm();
  return {box.min().array() - margin, box.max().array() + margin};
}

}  // namespace hem::view
