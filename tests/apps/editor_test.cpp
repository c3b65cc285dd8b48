// The editor's logic, driven as a person would drive it but without a window.

#include "hem/apps/view/editor/controls.h"
#include "hem/core/io/read.h"
#include "hem/core/io/write.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/scratch.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using view::Button;
using view::Dialog;

/// An editor on a.obj, seen from the front.
struct Desk {
  explicit Desk(const Soup& soup) {
    write_model(make_model(soup), scratch / "a.obj");
    editor.open(scratch / "a.obj");
    settle();
  }

  void settle() {
    do editor.tick();
    while (editor.is_restless());
  }
  void point_at(const Vec3& point) {
    controls.move_to(editor.lens.pixel_of(point));
    settle();
  }
  void drag(const Vec3& from, const Vec3& to, view::Modifiers held = {}) {
    point_at(from);
    controls.press(Button::left, held);
    point_at(to);
    controls.release(Button::left);
    settle();
  }
  void click(const Vec3& point, view::Modifiers held = {}) { drag(point, point, held); }
  void press(std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      controls.press(key);
      settle();
    }
  }
  Soup soup() { return editor.session.workspace()->document.body(0).to_soup(); }

  Scratch scratch;
  view::Editor editor{{.direction = {0, 0}}};
  view::Controls controls{editor};
};

TEST_CASE("changes are rescued into a new file, even while a job runs") {
  Desk desk(box());
  desk.scratch.write("a-rescued-1.obj", "an earlier one");
  const std::string original = desk.scratch.read("a.obj");
  desk.editor.run({"select face 0", "poke"});
  desk.settle();
  desk.editor.session.queue([](auto&, const Progress& progress) -> view::Status {
    for (;;) tell(progress, "waiting");
  });
  desk.editor.session.advance({});
  const Path rescued = desk.editor.session.release()->rescue();
  CHECK(rescued == desk.scratch / "a-rescued-2.obj");
  CHECK(read_model(rescued).parts[0].soup.faces.size() == 9);
  CHECK(desk.scratch.read("a.obj") == original);
  CHECK(desk.scratch.read("a-rescued-1.obj") == "an earlier one");
}

TEST_CASE("clicks and boxes select what is seen") {
  Desk desk(box());
  desk.click({0.5, 0.5, 1});
  CHECK(desk.editor.summary.facts.at(0).value == "1");
  desk.press({"2"});
  CHECK(desk.editor.summary.selected == "4 edges");
  desk.click({0.5, 0.98, 1}, {.shift = true});
  CHECK(desk.editor.summary.selected == "3 edges");
  desk.click({0.5, 0.98, 1}, {.control = true, .alt = true});
  CHECK(desk.editor.summary.selected == "4 edges");
  desk.press({"1"});
  desk.drag({-0.1, 0.5, 1}, {1.1, 1.1, 1});
  CHECK(desk.editor.summary.selected == "2 vertices");
  desk.press({"Alt+Z"});
  desk.drag({-0.1, 0.5, 1}, {1.1, 1.1, 1});
  CHECK(desk.editor.summary.selected == "4 vertices");
  desk.click({-0.2, 0.5, 1});
  CHECK(desk.editor.summary.selected == "0 vertices");
}

TEST_CASE("a material is selected even if another has its name") {
  Desk desk(box());
  desk.scratch.write("b.obj",
                     "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 2 0\n"
                     "usemtl a\x01z\nf 1 2 3\nusemtl a\x02z\nf 1 3 4\nf 4 3 5\n");
  desk.editor.open(desk.scratch / "b.obj");
  desk.settle();
  desk.editor.select_material(1);
  desk.settle();
  CHECK(desk.editor.summary.selected == "2 faces");
}

TEST_CASE("a drag is previewed, can be locked to an axis, and makes one step or none") {
  Desk desk(box());
  desk.click({0.5, 0.5, 1});
  desk.press({"G", "X"});
  desk.point_at({0.8, 0.9, 1});
  CHECK(desk.soup().centre(1).isApprox(Vec3(0.8, 0.5, 1), 0.01));
  desk.press({"Esc"});
  CHECK(desk.soup() == box());
  CHECK(desk.editor.summary.history.empty());

  desk.drag({0.5, 0.5, 1}, {0.6, 0.7, 1});
  CHECK(desk.soup().centre(1).isApprox(Vec3(0.6, 0.7, 1), 0.01));
  desk.press({"Ctrl+Z", "E", "2", ".", "5", "Enter", "R", "Z", "9", "0", "Enter"});
  CHECK(desk.editor.summary.history == std::vector<std::string>{"extrude 2.5", "rotate 90 0 0 1"});
}

TEST_CASE("a tool's numbers can be changed afterwards, even from a refusal") {
  Desk desk(box());
  desk.click({0.5, 0.5, 1});
  desk.editor.apply(*edit::find_command("inset"));
  for (const double width : {0.7, 0.25}) {
    desk.editor.tool->numbers[0] = width;
    desk.editor.preview();
    desk.settle();
    CHECK(desk.editor.status.text.contains("too wide") == (width > 0.5));
  }
  CHECK(desk.editor.summary.history == std::vector<std::string>{"inset 0.25"});
  CHECK(desk.soup().area_vector(1).norm() == about(0.25));
}

TEST_CASE("defects are stepped through and mended, and editing a soup offers its repair") {
  Desk desk(with_flipped(box(), {2, 3}));
  REQUIRE(desk.editor.review.entries().size() == 2);
  desk.press({"N", "N"});
  CHECK(desk.editor.status.text == "flipped_face: face 3");
  desk.press({"Enter", "N"});
  CHECK(desk.editor.status.text == "flipped_face: face 2");
  desk.press({"A", "Ctrl+T"});
  CHECK(desk.editor.dialog == Dialog::not_manifold);
  desk.press({"Enter"});
  CHECK(desk.editor.review.entries().empty());
  desk.editor.go_to_step(0);
  desk.settle();
  CHECK(desk.editor.review.entries().size() == 2);
}

TEST_CASE("changes are never lost without asking, nor when saving fails") {
  Desk desk(box());
  desk.press({"A", "Ctrl+T", "Ctrl+Q"});
  CHECK(desk.editor.dialog == Dialog::unsaved);
  desk.press({"Esc"});
  desk.editor.open(desk.scratch / "missing.obj");
  desk.editor.leave(false);
  desk.settle();
  CHECK(desk.editor.status.text.contains("missing.obj"));
  CHECK(desk.soup().faces.size() == 12);

  std::filesystem::remove(desk.scratch / "a.obj");
  std::filesystem::create_directory(desk.scratch / "a.obj");
  desk.press({"Ctrl+Q", "Enter"});
  CHECK_FALSE(desk.editor.is_over);
  std::filesystem::remove(desk.scratch / "a.obj");
  desk.press({"Ctrl+Q", "Enter"});
  CHECK(desk.editor.is_over);
  CHECK(read_model(desk.scratch / "a.obj").parts[0].soup.faces.size() == 12);
}

TEST_CASE("what was done in the editor replays as a script to the same bytes") {
  Desk desk(with_flipped(with_uvs(box()), {2}));
  desk.press({"Ctrl+Enter"});
  desk.click({0.5, 0.5, 1});
  desk.press({"I"});
  desk.point_at({0.7, 0.6, 1});
  desk.press({"Enter", "Alt+P", "Ctrl+Z", "S"});
  desk.point_at({0.6, 0.55, 1});
  desk.press({"Enter", "2", "Ctrl+B"});
  desk.point_at({0.65, 0.6, 1});
  desk.press({"Enter"});
  REQUIRE(desk.editor.summary.steps_done == 4);
  for (const auto& [dialog, file] :
       {std::pair(Dialog::save_script, "a.hem"), {Dialog::save_as, "b.obj"}}) {
    desk.editor.dialog = dialog;
    desk.editor.choose_file(desk.scratch / file);
    desk.settle();
  }
  CHECK(desk.scratch.run("hem edit a.obj -o c.obj --script a.hem && cmp b.obj c.obj").status == 0);
}

}  // namespace
}  // namespace hem::test
