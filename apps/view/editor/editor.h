#pragma once

#include "hem/apps/view/editor/review.h"
#include "hem/apps/view/editor/session.h"
#include "hem/apps/view/editor/tool.h"

namespace hem::view {

/// The layers of marks over the model, from the bottom. Defects have the renderer's number.
enum class Layer : std::int8_t { insights = -1, defects, focus, selection, hover, arrows };

/// What the editor is asking or telling.
enum class Dialog : std::uint8_t {
  closed,
  open,
  save_as,
  export_buffers,
  save_script,
  unsaved,
  not_manifold,
  help
};

/// All of the editor's state and logic, without widgets or OpenGL.
class Editor {
 public:
  explicit Editor(const Settings& given);

  /// Collects finished work and starts what waits. Call it before each frame.
  void tick();
  /// Whether it needs more ticks, even if nothing happens.
  bool is_restless() const;

  // Files. Those that would lose changes ask first.
  void open(const Path& file);
  void quit();
  void save();
  /// Answers an open file dialog.
  void choose_file(const Path& file);
  /// Answers `Dialog::unsaved`.
  void leave(bool saving);
  /// Closes any dialog, and forgets what waited on it.
  void dismiss();

  // Editing
  void run(std::vector<std::string> lines);
  /// Runs a command in one part, or in all.
  void run_in(std::optional<Index> part, std::string line);
  /// Runs a command on the selection, with numbers that `tool` can then change.
  void apply(const edit::Command& command, std::optional<Vec2> dragging_from = {});
  /// Runs the tool's command again, in place of the last time.
  void preview() { is_preview_due_ = true; }
  void end_drag(bool keeping);
  void go_to_step(Index steps);
  /// Answers `Dialog::not_manifold`.
  void make_manifold();

  /// Replaces the selection, or with `verb` "add " or "remove " changes it.
  void select(const Picked& picked, std::string_view verb = "");
  void select_material(Index material);
  void hover(std::optional<Picked> picked);

  // Defects
  void set_goal(Goal wanted);
  void set_insights(const Insights& wanted);
  /// Flies to a defect, and shows it through the surface.
  void focus_on(const Review::Entry& entry);
  /// The same for the next one, or with -1 the previous.
  void step_focus(int direction);
  void select_defect(const Review::Entry& entry);
  void mend(const Review::Entry& entry);
  void mend(DefectKind kind);
  void mend_all();

  // The view
  void fly_to(const Box& box);
  void frame_selection();
  void stop_flying() { flight_.reset(); }

  /// What a renderer has not been told yet.
  struct News {
    bool is_new_file = false;
    std::set<Index> parts;
    std::map<Layer, PartMarks> layers;
  };
  /// Call it only while `session.workspace()` is there.
  News take_news() { return std::exchange(news_, {}); }

  Settings settings;
  Session session;
  Summary summary;
  Status status;
  Review review;
  Lens lens;
  std::optional<Tool> tool;
  std::optional<Review::Entry> focus;
  Dialog dialog = Dialog::closed;
  Goal goal = Goal::surface;
  Insights insights{.distance = !settings.compared.empty()};
  bool x_ray = false;  ///< boxes select hidden elements too
  bool is_over = false;

 private:
  using Clock = std::chrono::steady_clock;

  void queue(std::function<Status(Workspace&, const Progress&)> job);
  void queue_preview();
  void take(Session::Outcome outcome);
  void take_review();
  void drop_focus();
  void greet();
  void after_asking(std::function<void()> action);
  void write(const Path& file);
  Box with_margin(const Box& box, double share) const;

  News news_;
  std::optional<Picked> hovered_;
  std::optional<Review::Entry> former_focus_;  // where the list goes on after a change
  std::optional<Camera> flight_;               // where the camera is going
  Clock::time_point last_tick_, last_change_;
  std::function<void()> waiting_;  // until the changes are saved or given up
  bool is_saving_ = false;
  bool is_preview_due_ = false;
};

}  // namespace hem::view
