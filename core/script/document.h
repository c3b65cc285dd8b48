#pragma once

#include <map>

#include "hem/core/base/progress.h"
#include "hem/core/edit/selection.h"
#include "hem/core/script/body.h"

namespace hem::edit {

/// What is selected in a whole document.
struct Choice {
  Element kind = Element::vertex;
  /// The part that commands are confined to. Without one they reach all, and indices mean part 0.
  std::optional<Index> part{};
  std::map<Index, Selection> by_part{};  ///< all of that kind, and none empty

  bool operator==(const Choice&) const = default;
};

/// How a part has changed, for those who keep a picture of it.
struct PartChange {
  bool is_replaced = false;
  Touched touched{};  ///< unless it is; some of these may be gone
};

/// A model that is being edited: its parts, the selection, and the steps that led here.
/// commands.h has the words that drive it.
class Document {
 public:
  class Step;
  using Action = std::function<void(Step&)>;

  explicit Document(Model model);

  /// The model as it is now, to save.
  Model model() const;
  /// Its materials, instances and names, without the geometry.
  const Model& outline() const { return outline_; }
  Index part_count() const { return count(bodies_); }
  const Body& body(Index part) const { return bodies_[part]; }
  const FaceTree& tree(Index part) { return bodies_[part].tree(); }
  /// The parts that commands reach.
  std::vector<Index> parts_in_reach() const;

  const Choice& choice() const { return choice_; }
  /// `line` is the command that leads there, for the script. Selecting is no step of the history.
  /// `stands_alone` says that it owes nothing to the selection before, apart from its part.
  void choose(Choice choice, std::string line, bool stands_alone);

  /// Runs an action as one step, or throws and changes nothing. Returns the T-junctions and
  /// degenerate faces among what it touched. Redo runs the action again.
  Defects perform(std::string line, Action action, const Progress& progress = {});
  /// Each restores the selection too, and throws Refusal if there is no such step.
  void undo();
  void redo(const Progress& progress = {});

  void forget_undone() { steps_.erase(steps_.begin() + done_, steps_.end()); }

  /// The commands of the steps in force, and then of those that were undone.
  std::vector<std::string> history() const;
  Index steps_done() const { return done_; }
  /// Equal for equal states of the model.
  Index version() const { return done_ == 0 ? 0 : steps_[done_ - 1].version; }
  /// The commands that lead from the first model to this one, a line each.
  std::string script() const;

  /// What the last action had to tell the user.
  std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

  /// What has changed since the last call, by part.
  std::map<Index, PartChange> take_changes();

 private:
  /// How to bring one part back.
  struct Former {
    Index revision = 0;
    std::optional<Body> body{};  ///< if it was replaced
  };
  struct Record {
    std::string line;
    Action action;
    Choice choice;  ///< before it
    std::vector<std::string> choosing;
    Index version;
    std::map<Index, Former> formers{};
  };

  Defects run(Record& record, const Progress& progress);
  void take_back(Record& record);
  Touched note_touched(Index part, Index revision);

  Model outline_;
  std::vector<Body> bodies_;
  Choice choice_;
  std::vector<std::string> choosing_;  // the commands that have selected since the last step
  std::vector<Record> steps_;
  std::vector<std::string> notes_;
  Index done_ = 0;
  Index versions_ = 0;
  std::map<Index, PartChange> changes_;
};

/// What an action may change.
class Document::Step {
 public:
  Mesh& mesh(Index part);
  /// Puts a whole new soup in a part's place, and drops its selection.
  void replace(Index part, Soup soup);
  void note(std::string text) { notes_.push_back(std::move(text)); }

  const Document& document;
  Choice& choice;
  const Progress& progress;

 private:
  friend Document;
  Step(Document& of, Record& record, const Progress& listener)
      : document(of),
        choice(of.choice_),
        progress(listener),
        bodies_(of.bodies_),
        notes_(of.notes_),
        record_(record) {}

  std::vector<Body>& bodies_;
  std::vector<std::string>& notes_;
  Record& record_;
};

}  // namespace hem::edit
