#include <fmt/format.h>
#include <unistd.h>

#include "hem/apps/bench/task.h"
#include "hem/apps/view/editor/review.h"
#include "hem/apps/view/editor/session.h"
#include "hem/apps/view/editor/tool.h"
#include "hem/core/mesh/query.h"
#include "hem/core/script/run.h"
#include "hem/core/script/select.h"
#include "hem/render/export/save.h"

namespace hem::bench {
namespace {

using namespace std::chrono_literals;
using edit::Element;
using view::Workspace;

Timing timed(std::function<void()> work) { return Track::call(std::move(work))(); }

/// Where local edits have most to do: at the vertex with the most edges, and at the face with the
/// most corners around it.
struct Spot {
  explicit Spot(const Mesh& mesh)
      : vertex(std::ranges::max(std::views::iota(Index{0}, mesh.vertex_count()), {},
                                [&](Index v) { return mesh.outgoing(v).size(); })),
        face(std::ranges::max(faces_around(mesh, vertex), {},
                              [&](Index f) { return mesh.vertices(f).size(); })) {
    const std::span<const Index> ring = mesh.vertices(face);
    const auto place = static_cast<std::size_t>(std::ranges::find(ring, vertex) - ring.begin());
    next = ring[(place + 1) % ring.size()];
    across = ring[(place + std::max<std::size_t>(2, ring.size() / 2)) % ring.size()];
    width = 1e-3 * (mesh.position(across) - mesh.position(next)).norm() / count(ring);
  }

  /// Puts its numbers into a script.
  std::string fill_in(std::string_view script) const {
    return fmt::format(fmt::runtime(script), fmt::arg("v", vertex), fmt::arg("f", face),
                       fmt::arg("next", next), fmt::arg("across", across), fmt::arg("w", width));
  }

  Index vertex, face;
  Index next, across;  ///< two more vertices of that face
  double width;        ///< small enough for an inset or a bevel
};

/// A model in the editor, without a window. Each action returns what it took.
class Desk {
 public:
  explicit Desk(const Model& model)
      : folder_(std::filesystem::temp_directory_path() /
                fmt::format("hem-desk-{}-{}", getpid(), fmt::ptr(this))) {
    std::filesystem::create_directory(folder_);
    save_model(model, folder_ / "in.obj");
    open();
    if (!document().body(0).is_manifold()) click("repair surface");
    spot_.emplace(document().body(0).mesh());
    lens_.camera = view::first_view({}, workspace().scene, {}, lens_.aspect());
    start_ = document().steps_done();
    command("select face 0", "split");  // the first edit makes room in the arrays
  }
  ~Desk() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;

  /// A command and its undo, on the document alone, as `hem edit` runs it.
  Timing command(std::string_view preparation, std::string_view line) {
    workspace().go_to(start_, {});  // which a task that ran out of memory has not
    // In vertex mode, since widening the selection to all parts is slow in edge mode.
    run_script("select vertex 0\nselect part all\nselect vertex 0");
    run_script(preparation);
    document().tree(0);  // which the undoing of a large edit has dropped
    const Index prepared = document().steps_done();
    const Timing timing = timed([&] {
      run_script(line);
      workspace().go_to(prepared, {});
    });
    workspace().go_to(start_, {});
    document().forget_undone();
    document().take_changes();  // all is as the buffers have it
    return timing;
  }

  Timing open() {
    return perform([&](std::unique_ptr<Workspace>& opened, const Progress&) {
      opened = std::make_unique<Workspace>(folder_ / "in.obj", view::Settings{});
      return view::Status{};
    });
  }

  Timing save() {
    return timed([&] { workspace().save(folder_ / "out.obj"); });
  }

  /// A command from a menu and its undo, with buffers, marks and the inspector.
  Timing menu(std::string_view preparation, const std::string& line) {
    run_script(preparation);
    const Index start = document().steps_done();
    const Timing timing = click(line);
    return document().steps_done() > start ? timing + click("undo") : timing;
  }

  /// The mouse passes over ten places.
  Timing hover() {
    for (Index part = 0; part < document().part_count(); ++part) document().tree(part);
    return timed([&] {
      for (int i = 0; i < 10; ++i)
        lens_.pick(workspace(), Vec2((0.3 + 0.04 * i) * lens_.size), Element::edge);
    });
  }

  Timing select_box(Element kind) {
    std::optional<view::Picked> picked;
    const Timing timing = timed([&] {
      picked = lens_.pick(workspace(), Eigen::AlignedBox2d(Vec2::Zero(), lens_.size), kind, false);
    });
    return picked ? timing + click(edit::select_line(picked->elements)) : timing;
  }

  /// Two frames of a drag, and then Esc.
  Timing drag(std::string_view preparation, std::string_view name) {
    run_script(preparation);
    return timed([&] {
      view::Tool tool(*edit::find_command(name), workspace(), lens_);
      tool.begin_drag(lens_.size / 2, lens_);
      for (const double share : {0.51, 0.52}) {
        tool.drag_to(share * lens_.size, lens_);
        perform([&](std::unique_ptr<Workspace>& edited, const Progress&) {
          return edited->run_after(tool.steps_before, tool.line(), {});
        });
      }
      if (document().steps_done() > tool.steps_before) click("undo");
    });
  }

  Timing review(const Insights& insights) {
    view::Review review;
    review.reset(document().part_count(), folder_ / "in.obj");
    return timed([&] {
      review.start(workspace(), Goal::surface, insights, {});
      review.collect(24h);
    });
  }

 private:
  Workspace& workspace() { return *session_.workspace(); }
  edit::Document& document() { return workspace().document; }

  void run_script(std::string_view script) {
    edit::for_each_line(spot_->fill_in(script), [&](Index, std::string_view line) {
      try {
        edit::run_command(document(), line);
      } catch (const Refusal&) {   // NOLINT(bugprone-empty-catch): a refusal must be quick too
      } catch (const TooLarge&) {  // NOLINT(bugprone-empty-catch)
      }
    });
  }

  Timing perform(view::Session::Job job) {
    session_.queue(std::move(job));
    return timed([&] {
      if (session_.advance(24h).value().status.text == "out of memory") throw std::bad_alloc();
    });
  }

  Timing click(const std::string& line) {
    return perform([&](std::unique_ptr<Workspace>& edited, const Progress&) {
      return edited->run({&line, 1}, {});
    });
  }

  Path folder_;
  view::Session session_;
  view::Lens lens_{Camera({}, UpAxis::y), Vec2(1280, 800)};
  std::optional<Spot> spot_;
  Index start_ = 0;  // the steps that made the model ready
};

/// A way to prepare a selection, and the commands that suit it.
struct Situation {
  std::string_view name, preparation;
  std::vector<std::string_view> lines;
};

constexpr std::string_view one_vertex = "select vertex {v}";
constexpr std::string_view one_face = "select face {f}";
constexpr std::string_view all_faces = "select face 0\nselect all";

std::vector<Situation> situations() {
  return {
      {"vertex",
       one_vertex,
       {"select all", "select invert", "select grow", "select component", "select component 0",
        "select border", "select box -1e9 -1e9 -1e9 1e9 1e9 1e9", "select material 0",
        "select defect sliver_face", "move {w} 0 0", "split-vertex", "dissolve", "delete",
        "reverse"}},
      {"two vertices", "select vertex {v} {across}", {"connect", "merge"}},
      {"edge",
       "select edge {v} {next}",
       {"select loop", "select ring", "flip", "split", "collapse", "bevel {w}", "loop-cut",
        "dissolve"}},
      {"face",
       one_face,
       {"rotate 1", "extrude {w}", "inset {w}", "poke", "triangulate", "rip", "delete"}},
      {"ring of faces",
       "select face {f}\nselect grow",
       {"scale 1.01", "extrude {w}", "inset {w}", "bevel {w}", "dissolve", "rip"}},
      {"all borders",
       "select vertex {v}\ndelete\nselect border",
       {"fill", "extrude {w}", "add-face"}},
      {"two rims", "select face {f}\nrip\nmove 0 0 {w}\nselect none\nselect border", {"bridge"}},
      {"cut", "select face {f}\nrip\nselect none\nselect border", {"stitch"}},
      {"all",
       all_faces,
       {"select shrink", "select mode edge", "select loop", "select ring", "move {w} 0 0",
        "scale -1", "split", "bevel {w}", "rip", "poke", "triangulate", "quads", "delete"}},
      {"all but one", "select face {f}\nselect invert", {"extrude {w}", "inset {w}", "dissolve"}},
      {"all edges", "select edge {v} {next}\nselect all", {"select mode face", "rip", "flip"}},
  };
}

}  // namespace

std::vector<Task> editing_tasks() {
  std::vector<Task> tasks{{"edit: build the mesh", [](const Model& model) {
                             Model copy = model;
                             std::optional<edit::Document> document;
                             return Track::call([&] { document.emplace(std::move(copy)); })();
                           }}};
  const auto shared = std::make_shared<std::optional<Desk>>();
  const auto add = [&](std::string name, auto action, auto... arguments) {
    tasks.push_back({std::move(name), [=](const Model& model) {
                       Desk& desk = *shared ? **shared : shared->emplace(model);
                       return std::invoke(action, desk, arguments...);
                     }});
  };
  for (const auto& [name, preparation, lines] : situations())
    for (const std::string_view line : lines)
      add(fmt::format("edit {}: {}", name,
                      line.substr(0, std::min(line.find(" {"), line.find(" -1e9")))),
          &Desk::command, preparation, line);
  add("editor: hover", &Desk::hover);
  for (const Element kind : {Element::vertex, Element::edge, Element::face})
    add(fmt::format("editor: box in {} mode", edit::name(kind)), &Desk::select_box, kind);
  add("editor: drag a vertex", &Desk::drag, one_vertex, "move");
  add("editor: drag an extrusion", &Desk::drag, one_face, "extrude");
  add("editor: drag all", &Desk::drag, all_faces, "move");
  add("editor: review", &Desk::review, Insights{});
  add("editor: overlays", &Desk::review,
      Insights{.borders = true, .normals = true, .seams = true, .quality = true, .splits = true});
  add("editor: distance overlay", &Desk::review, Insights{.distance = true});
  add("editor: mend one", &Desk::menu, "select none", "mend crack 0");
  add("editor: mend all", &Desk::menu, "select none", "repair surface");
  add("editor: save", &Desk::save);
  add("editor: open", &Desk::open);
  return tasks;
}

}  // namespace hem::bench
