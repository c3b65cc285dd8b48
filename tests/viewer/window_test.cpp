// The editor in a real window, under Xvfb.

#include "hem/core/check/check.h"
#include "hem/core/io/read.h"
#include "hem/core/io/write.h"
#include "hem/core/mesh/mesh.h"
#include "hem/tests/support/scratch.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

/// Runs shell commands while the editor shows a.obj from the front, and waits for it to quit.
void drive(const Scratch& scratch, const std::string& commands) {
  scratch.write("drive", R"(
    # Mesa's window driver leaks, and is unloaded before a leak could be told to be its own.
    ASAN_OPTIONS=detect_leaks=0 hem view a.obj --from 0,0 & viewer=$!
    fail() { echo "$1" >&2; kill $viewer; exit 1; }
    await_title() {
      window=$(timeout 30 xdotool search --sync --onlyvisible --name "^hem: $1\$") || fail "never titled $1"
    }
    # await_pixel X Y CONDITION
    await_pixel() {
      for _ in {1..300}; do
        xwd -silent -id "$window" | tail -c $((4 * (1280 * (800 - $2) - $1))) | od -An -tu1 -N3 |
          awk "{ blue = \$1; green = \$2; red = \$3; exit !($3) }" && return
        sleep 0.1
      done
      fail "never $3 at $1,$2"
    }
    await_rest() {
      ticks() { awk '{ print $14 + $15 }' /proc/$viewer/stat; }
      for _ in {1..60}; do before=$(ticks); sleep 0.5; (($(ticks) == before)) && return; done
      fail "it never rests"
    }
    click() { xdotool mousemove --window "$window" "$1" "$2" click 1; }
    await_title a.obj
  )" + commands + "\nwait $viewer");
  const Outcome outcome =
      scratch.run("timeout 120 xvfb-run -a -s '-screen 0 1280x800x24' bash drive");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

TEST_CASE("the window follows the mouse, and rests when nothing happens") {
  const Scratch scratch;
  write_model(make_model(grid(1, 1)), scratch / "a.obj");
  drive(scratch, R"(
    await_pixel 663 400 'red > 120 && blue > 120'
    xdotool mousemove --window "$window" 400 400 mousedown 3 mousemove --window "$window" 908 400 mouseup 3
    await_pixel 663 400 'red > 2 * blue'
    await_rest
    xdotool key ctrl+q)");
}

TEST_CASE("a broken model is mended from the list, edited and saved") {
  const Scratch scratch;
  // The front of this box is two triangles that share the edge 4-7.
  write_model(make_model(with_flipped(triangulated(box()), {0})), scratch / "a.obj");
  drive(scratch, R"(
    await_pixel 30 108 'blue > 2 * red'  # the list is there
    click 90 259                         # its first defect
    await_pixel 240 259 'blue > 60'
    click 75 171                         # Mend this
    await_title 'a.obj \*'
    xdotool key Home 2
    await_rest
    click 663 416
    xdotool key ctrl+e 3
    click 593 560
    xdotool key e 1 Return
    await_pixel 1200 620 'blue > 2 * red'  # the history has three steps
    await_rest
    xdotool key ctrl+z ctrl+s
    await_title a.obj
    xdotool key ctrl+q)");
  const Model saved = read_model(scratch / "a.obj");
  CHECK(check(saved, {.goal = Goal::solid}).ok());
  const Mesh mesh = build(saved.parts[0].soup);
  CHECK(mesh.face_count() == 12);
  CHECK(mesh.find_halfedge(4, 7) == none);
  CHECK(mesh.find_halfedge(5, 6) != none);
}

}  // namespace
}  // namespace hem::test
