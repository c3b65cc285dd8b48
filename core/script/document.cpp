#include "hem/core/script/document.h"

#include "hem/core/base/sets.h"
#include "hem/core/mesh/flaws.h"
#include "hem/core/mesh/query.h"

namespace hem::edit {

Document::Document(Model model) : outline_(std::move(model)) {
  std::vector<std::optional<Body>> made(outline_.parts.size());
  run_tasks(count(made),
            [&](Index i) { made[i].emplace(std::exchange(outline_.parts[i].soup, {})); });
  for (std::optional<Body>& body : made) bodies_.push_back(std::move(*body));
}

Model Document::model() const {
  Model model = outline_;
  run_tasks(part_count(), [&](Index i) { model.parts[i].soup = bodies_[i].to_soup(); });
  return model;
}

std::vector<Index> Document::parts_in_reach() const {
  return choice_.part ? std::vector{*choice_.part} : tabulate<Index>(part_count(), std::identity{});
}

void Document::choose(Choice choice, std::string line, bool stands_alone) {
  choice_ = std::move(choice);
  if (stands_alone) choosing_.clear();
  if (stands_alone && (choice_.part || part_count() > 1))
    choosing_.push_back("select part " + (choice_.part ? std::to_string(*choice_.part) : "all"));
  choosing_.push_back(std::move(line));
}

Defects Document::perform(std::string line, Action action, const Progress& progress) {
  Record record{std::move(line), std::move(action), choice_, choosing_, ++versions_};
  Defects flaws = run(record, progress);
  forget_undone();
  ++done_;
  steps_.push_back(std::move(record));
  return flaws;
}

void Document::undo() {
  if (done_ == 0) throw Refusal("there is nothing to undo");
  take_back(steps_[--done_]);
}

void Document::redo(const Progress& progress) {
  if (done_ == count(steps_)) throw Refusal("there is nothing to redo");
  choice_ = steps_[done_].choice;
  run(steps_[done_], progress);
  ++done_;
}

Defects Document::run(Record& record, const Progress& progress) {
  notes_.clear();
  Defects flaws;
  try {
    Step step(*this, record, progress);
    record.action(step);
    for (const auto& [part, former] : record.formers) {
      if (former.body)
        changes_[part] = {true};
      else
        flaws.append(flaws_near(bodies_[part].mesh(), note_touched(part, former.revision).faces),
                     part);
    }
    tell(progress, "finishing", 1);
  } catch (...) {
    take_back(record);
    throw;
  }
  std::erase_if(choice_.by_part, [](const auto& entry) { return entry.second.empty(); });
  choosing_.clear();
  return flaws;
}

void Document::take_back(Record& record) {
  for (auto& [part, former] : std::exchange(record.formers, {})) {
    if (former.body) {
      bodies_[part] = std::move(*former.body);
      changes_[part] = {true};
    }
    if (!bodies_[part].is_manifold()) continue;
    note_touched(part, former.revision);
    bodies_[part].mesh().roll_back(former.revision);
  }
  choice_ = record.choice;
  choosing_ = record.choosing;
}

Touched Document::note_touched(Index part, Index revision) {
  Touched touched = bodies_[part].mesh().touched_since(revision);
  changes_[part].touched.faces.append_range(touched.faces);
  changes_[part].touched.vertices.append_range(touched.vertices);
  return touched;
}

std::map<Index, PartChange> Document::take_changes() {
  for (auto& [part, change] : changes_)
    change.touched = {as_set(std::move(change.touched.faces)),
                      as_set(std::move(change.touched.vertices))};
  return std::exchange(changes_, {});
}

std::vector<std::string> Document::history() const {
  std::vector<std::string> lines;
  for (const Record& record : steps_) lines.push_back(record.line);
  return lines;
}

std::string Document::script() const {
  std::string text = "# hem edit script, version 1\n";
  for (const Record& record : std::span(steps_).first(done_)) {
    for (const std::string& line : record.choosing) text.append(line).push_back('\n');
    text.append(record.line).push_back('\n');
  }
  return text;
}

Mesh& Document::Step::mesh(Index part) {
  Mesh& mesh = bodies_[part].mesh();
  record_.formers.try_emplace(part, Former{mesh.revision()});
  return mesh;
}

void Document::Step::replace(Index part, Soup soup) {
  Body made(std::move(soup));
  Body& body = bodies_[part];
  Former& former =
      record_.formers.try_emplace(part, Former{body.is_manifold() ? body.mesh().revision() : 0})
          .first->second;
  if (!former.body) former.body = std::move(body);
  body = std::move(made);
  choice.by_part.erase(part);
}

}  // namespace hem::edit
