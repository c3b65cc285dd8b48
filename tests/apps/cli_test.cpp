#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include "hem/core/io/read.h"
#include "hem/core/io/write.h"
#include "hem/tests/support/support.h"

namespace hem::test {

TEST_CASE("the README's example is broken, and its repair is not") {
  const Scratch scratch;
  const Outcome checked =
      scratch.run("cp \"$SOURCE\"/examples/lighthouse.* . && hem check lighthouse.obj");
  CHECK(checked.status == 1);
  CHECK(checked.out.contains("t_junction"));
  CHECK(checked.out.contains("hem repair lighthouse.obj"));
  CHECK(scratch.run("hem repair lighthouse.obj -o a.obj && hem check a.obj").status == 0);
  CHECK(
      scratch
          .run("hem repair lighthouse.obj -o a.glb && node \"$SOURCE/tests/validate_glb.js\" a.glb")
          .status == 0);
}

TEST_CASE("check --json has one line for each file, and every kind of defect") {
  const Scratch scratch;
  write_model(make_model(with_flipped(box(), {1})), scratch / "a.obj");
  const Outcome outcome = scratch.run("hem check a.obj gone.obj --json");
  CHECK(outcome.status == 2);
  const std::size_t line_end = outcome.out.find('\n');
  const auto defects = nlohmann::json::parse(outcome.out.substr(0, line_end)).at("defects");
  CHECK(defects.size() == 16);
  CHECK(defects.at("hole").at("count").is_null());
  CHECK(defects.at("crack").at("count") == 0);
  CHECK(defects.at("flipped_face").at("items").at(0).at("position") == nlohmann::json{0.5, 0.5, 1});
  CHECK(nlohmann::json::parse(outcome.out.substr(line_end)).contains("error"));
  CHECK(scratch.run("hem check a.obj --ignore flipped_face").status == 0);
  CHECK(scratch.run("hem repair a.obj -o b.obj --no-orient").status == 1);
}

TEST_CASE("a surface whose cuts STL would undo fails, and names --solid") {
  const Scratch scratch;
  write_model(make_model(together({box(), box({1, 1, 0}, {2, 2, 1})})), scratch / "a.stl");
  const Outcome outcome = scratch.run("hem repair a.stl -o b.stl --surface");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.contains("--solid"));
  CHECK(scratch.run("hem repair a.stl -o b.obj --surface").status == 0);
}

TEST_CASE("edit takes commands from options, a script or standard input") {
  const Scratch scratch;
  write_model(make_model(box()), scratch / "a.obj");
  scratch.write("raise", "select face 1\nextrude 0.5\n");
  CHECK(scratch
            .run("hem edit a.obj -o b.obj -e 'select face 1' -e 'extrude 0.5' && "
                 "hem edit a.obj -o c.obj --script raise && hem edit a.obj -o d.obj < raise && "
                 "cmp b.obj c.obj && cmp b.obj d.obj && ! cmp a.obj b.obj")
            .status == 0);

  scratch.write("bad", "select face 1\nextrude 0.5\n\nselect edge 0 7\n");
  const Outcome refused = scratch.run("hem edit a.obj -o e.obj --script bad");
  CHECK(refused.status == 2);
  CHECK(refused.err == "hem: bad: line 4: select: there is no edge 0-7\n");
  CHECK_FALSE(std::filesystem::exists(scratch / "e.obj"));
}

TEST_CASE("on a terminal, edit prompts and goes on after a refusal") {
  const Scratch scratch;
  write_model(make_model(box()), scratch / "a.obj");
  scratch.write("typed", "help\nflip\nselect face 1\npoke\ndone\n");
  const Outcome outcome = scratch.run("script -qec 'hem edit a.obj -o b.obj' /dev/null < typed");
  CHECK(outcome.status == 0);
  for (const char* said : {"extrude DISTANCE", "nothing is selected", "1 face> "})
    CHECK(outcome.out.contains(said));
  CHECK(scratch.run("hem check b.obj").out.contains("9 faces"));
}

TEST_CASE("repair makes a solid in every format, unless it runs out of time") {
  const Scratch scratch;
  write_model(make_model(without(together({sphere(9), sphere(8, {0.7, 0.2, 0.1})}), {3})),
              scratch / "a.off");
  for (const std::string name : {"b.stl", "b.obj", "b.ply", "b.off"})
    CHECK(scratch.run(fmt::format("hem repair a.off --solid -o {0} && hem check --solid {0}", name))
              .status == 0);
  const Outcome late = scratch.run("hem repair a.off -o c.stl --time-limit 0");
  CHECK(late.status == 1);
  CHECK(late.out.contains("time limit"));
  CHECK(scratch.run("hem repair a.off -o c.obj --fill-holes=3").out.contains("hole"));
  CHECK(scratch.run("hem repair a.off -o c.obj --fill-holes=2").status == 2);
}

TEST_CASE("bad input or usage exits 2, and writes nothing") {
  const Scratch scratch;
  scratch.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  const Outcome outcome = scratch.run("hem repair bad.obj -o out.obj");
  CHECK(outcome.status == 2);
  CHECK(outcome.err.contains("bad.obj: line 2"));
  CHECK(scratch.run("hem repair bad.obj").status == 2);
  CHECK(scratch.run("hem convert \"$SOURCE/examples/moebius.off\" -o out.xyz").status == 2);
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a write that runs out of room leaves the old file whole, even if it is the input") {
  const Scratch scratch;
  write_model(make_model(inside_out(sphere(30))), scratch / "a.obj");
  const std::string before = scratch.read("a.obj");
  const Outcome outcome = scratch.run("ulimit -f 8; hem repair a.obj -o a.obj");
  CHECK(outcome.status == 2);
  CHECK(outcome.err.contains("a.obj"));
  CHECK(scratch.read("a.obj") == before);
  CHECK(scratch.file_count() == 1);
  CHECK(scratch.run("hem repair a.obj -o a.obj && hem check a.obj").status == 0);
}

TEST_CASE("work that is too large is refused, with the name of its file") {
  const Scratch scratch;
  write_model(make_model(box()), scratch / "a.obj");
  const Outcome outcome = scratch.run("hem subdivide a.obj -o b.obj --levels 16");
  CHECK(outcome.status == 2);
  CHECK(outcome.err.contains("a.obj: the result would have"));
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("convert keeps defects, and says in one line what the format drops") {
  const Scratch scratch;
  const Outcome outcome = scratch.run("hem convert \"$SOURCE/examples/lighthouse.obj\" -o a.stl");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.contains("UVs"));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
  CHECK(scratch.run("hem check a.stl").out.contains("flipped_face"));
}

TEST_CASE("the resolution commands repair first, report their error, and write sound files") {
  const Scratch scratch;
  write_model(make_model(with_flipped(sphere(20), {7})), scratch / "a.obj");
  for (const char* command : {"simplify --ratio 0.2", "subdivide", "remesh", "smooth"}) {
    const Outcome outcome =
        scratch.run(fmt::format("hem {} a.obj -o b.glb && hem check b.glb", command));
    CHECK(outcome.status == 0);
    CHECK(outcome.out.contains("repaired first: flipped_face (1)"));
  }
  const auto error = nlohmann::json::parse(
      scratch.run("hem simplify a.obj -o b.stl --solid --faces 100 --json").out)["error"];
  CHECK(scratch.run("hem check b.stl").status == 0);
  CHECK(nlohmann::json::parse(scratch.run("hem compare a.obj b.stl --json").out)["hausdorff"] ==
        about(error, 1e-3));
  CHECK(scratch.run("hem simplify a.obj -o b.obj --faces 2").out.contains("short of 2 triangles"));
  CHECK(scratch.run("hem simplify a.obj -o c.obj").status == 2);
  CHECK(
      scratch.run("hem repair a.obj -o c.obj --improve && hem repair a.obj -o c.obj --improve=0.01")
          .status == 0);
  CHECK(scratch.run("hem export a.obj -o c.glb --lods 1,0.5").status == 0);
  CHECK(read_model(scratch / "c_LOD1.glb").parts[0].soup.faces.size() ==
        sphere(20).faces.size() / 2);
}

}  // namespace hem::test
