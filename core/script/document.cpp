#include "hem/core/script/document.h"

#include <bit>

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

// Whatever may run out of memory comes before the first change, or is taken back without any.

void Document::choose(Choice choice, std::string line, bool stands_alone) {
  std::vector<std::string> afresh;
  if (stands_alone && (choice.part || part_count() > 1))
    afresh.push_back("select part " + (choice.part ? std::to_string(*choice.part) : "all"));
  (stands_alone ? afresh : choosing_).push_back(std::move(line));
  if (stands_alone) choosing_ = std::move(afresh);
  choice_ = std::move(choice);
}

Defects Document::perform(std::string line, Action action, const Progress& progress) {
  Record record{std::move(line), std::move(action), choice_, choosing_, ++versions_};
  steps_.reserve(std::bit_ceil(done_ + 1));
  Defects flaws = run(record, progress);
  forget_undone();
  ++done_;
  steps_.push_back(std::move(record));
  return flaws;
}

void Document::undo() {
  if (done_ == 0) throw Refusal("there is nothing to undo");
  Record& record = steps_[done_ - 1];
  auto selection = std::pair(record.choice, record.choosing);
  for (const auto& [part, former] : record.formers) {
    PartChange& change = changes_[part];
    try {
      if (former.body)
        change = {true};
      else
        note_touched(part, former.revision);
    } catch (const std::bad_alloc&) {
      change = {true};  // undoing is the way to get memory back
    }
  }
  take_back(record);
  std::tie(choice_, choosing_) = std::move(selection);
  --done_;
}

void Document::redo(const Progress& progress) {
  if (done_ == count(steps_)) throw Refusal("there is nothing to redo");
  run(steps_[done_], progress);
  ++done_;
}

Defects Document::run(Record& record, const Progress& progress) {
  notes_.clear();
  Defects flaws;
  Choice before = std::exchange(choice_, Choice(record.choice));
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
    choice_ = std::move(before);
    throw;
  }
  std::erase_if(choice_.by_part, [](const auto& entry) { return entry.second.empty(); });
  choosing_.clear();
  return flaws;
}

void Document::take_back(Record& record) {
  for (auto& [part, former] : std::exchange(record.formers, {})) {
    if (former.body) bodies_[part] = std::move(*former.body);
    if (bodies_[part].is_manifold()) bodies_[part].mesh().roll_back(former.revision);
  }
}

Touched Document::note_touched(Index part, Index revision) {
  Touched touched = bodies_[part].mesh().touched_since(revision);
  changes_[part].touched.faces.append_range(touched.faces);
  changes_[part].touched.vertices.append_range(touched.vertices);
  return touched;
}

std::map<Index, PartChange> Document::take_changes() {
  for (auto& [part, change] : changes_)
    change.touched = {as_set(change.touched.faces), as_set(change.touched.vertices)};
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
