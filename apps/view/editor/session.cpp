#include "hem/apps/view/editor/session.h"

#include "hem/core/base/strings.h"
#include "hem/core/script/select.h"

namespace hem::view {
namespace {

Summary summary_of(const Workspace& workspace) {
  const edit::Document& document = workspace.document;
  const edit::Choice& choice = document.choice();
  Summary summary{workspace.file,
                  workspace.is_modified(),
                  document.history(),
                  document.steps_done(),
                  {},
                  {},
                  choice.part,
                  choice.kind,
                  edit::describe(choice),
                  {}};
  for (const Part& part : document.outline().parts)
    summary.part_names.push_back(printable(part.name));
  for (const Material& material : document.outline().materials)
    summary.material_names.push_back(printable(material.name));
  return summary;
}

}  // namespace

std::optional<Session::Outcome> Session::advance(std::chrono::milliseconds patience) {
  if (!worker_.is_busy()) {
    if (jobs_.empty()) return std::nullopt;
    worker_.start([this, job = std::move(jobs_.front())](const Progress& progress) {
      return run(job, progress);
    });
    jobs_.pop_front();
  }
  return worker_.take(patience);
}

void Session::cancel() {
  jobs_.clear();
  worker_.cancel();
}

std::unique_ptr<Workspace> Session::release() {
  worker_.stop();
  return std::move(workspace_);
}

Session::Outcome Session::run(const Job& job, const Progress& progress) {
  Outcome outcome;
  const Workspace* const before = workspace_.get();
  try {
    outcome.status = job(workspace_, progress);
  } catch (const std::bad_alloc&) {
    outcome.status = {"out of memory", Status::Tone::refusal};
  } catch (const std::exception& error) {
    outcome.status = {printable(error.what()), Status::Tone::refusal};
  }
  outcome.is_new = workspace_.get() != before;
  outcome.changed_parts = workspace_->catch_up();
  outcome.summary = summary_of(*workspace_);
  const edit::Document& document = workspace_->document;
  for (const auto& [part, selection] : document.choice().by_part) {
    outcome.selection[part] =
        selection_marks(document.body(part).arrays(), selection, {1, 0.4F, 0.02F});
    if (!outcome.arrows.empty()) continue;
    Inspection inspection = inspect(document, part, selection);
    outcome.summary.facts = std::move(inspection.facts);
    outcome.arrows[part] = std::move(inspection.arrows);
  }
  return outcome;
}

}  // namespace hem::view
