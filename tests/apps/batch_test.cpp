// Many files at once, and what a run must survive.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "hem/core/io/read.h"
#include "hem/core/io/write.h"
#include "hem/render/export/save.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

std::vector<nlohmann::json> json_lines(const std::string& text) {
  std::vector<nlohmann::json> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

}  // namespace

TEST_CASE("a folder is worked through in order, past a bad file, and no output has two inputs") {
  const Scratch scratch;
  scratch.write("in/bad.obj", "f 1 2 3\n");
  scratch.write("in/deep/notes.txt", "");
  scratch.write("in/.hidden.obj", "");
  write_model(make_model(box()), scratch / "in/a.obj");
  write_model(make_model(sphere(4)), scratch / "in/a.stl");
  write_model(make_model(with_flipped(box(), {1})),
              scratch / "in/deep/b \x1b[2J\xc2\x9b\n\xe6\xa8\xa1.ply");

  for (const std::string verb : {"repair", "convert", "export"}) {
    const Outcome outcome = scratch.run(fmt::format(
        "LC_ALL=C hem {0} in --out-dir in/{0} --format glb --jobs 3; s=$?; mv in/{0} .; exit $s",
        verb));
    CHECK(outcome.status == 2);
    CHECK((outcome.out + outcome.err).find_first_of("\x1b\x9b") == std::string::npos);
    const std::vector<nlohmann::json> lines = json_lines(outcome.out);
    REQUIRE(lines.size() == 4);
    CHECK(lines[0]["output"] == "in/" + verb + "/a.obj.glb");
    CHECK(lines[2]["error"].get<std::string>().contains("bad.obj"));
    CHECK(lines[3]["ok"] == true);
    CHECK(read_model(scratch / verb / "a.stl.glb").parts[0].soup.faces.size() ==
          sphere(4).faces.size());
  }
  CHECK(scratch.run("hem check repair").status == 0);
  CHECK(scratch.run("hem check convert").status == 1);
  CHECK(json_lines(scratch.run("hem export in --out-dir export --skip-existing").out)
            .at(0)["skipped"] == true);
  CHECK(scratch.run("cp in/a.obj a.obj; hem convert a.obj in/a.obj --out-dir twice")
            .err.contains("the output of a.obj already"));
  CHECK(scratch.run("hem convert a.obj in/a.obj --out-dir in").err.contains("another input"));
  CHECK(scratch.run("hem convert in -o a.glb").err.contains("--out-dir"));
}

TEST_CASE("a batch of levels of detail names its files, and skips only a whole set") {
  const Scratch scratch;
  write_model(make_model(sphere(4)), scratch / "a.obj");
  const auto run = [&] {
    return json_lines(
               scratch.run("hem export a.obj --out-dir out --lods 1,0.5 --skip-existing").out)
        .at(0);
  };
  const nlohmann::json first = run();
  CHECK(first["output"] == "out/a_LOD0.glb");
  CHECK(first["lods"] == nlohmann::json{"out/a_LOD0.glb", "out/a_LOD1.glb"});
  CHECK(run()["skipped"] == true);
  CHECK(scratch.run("hem export a.obj out/a_LOD1.glb --out-dir out --lods 1,0.5")
            .err.contains("another input"));
  std::filesystem::remove(scratch / "out/a_LOD1.glb");
  CHECK(run()["skipped"] == false);
}

TEST_CASE("textures of one name are numbered in the order of their models, on any threads") {
  const Scratch scratch;
  for (const auto& [name, size] : {std::pair<std::string, Index>("slow", 150), {"quick", 2}}) {
    Model model = make_model(sphere(size));
    model.materials = {
        {.textures = {{.reference = "skin.png", .bytes = std::make_shared<std::string>(name)}}}};
    std::filesystem::create_directory(scratch / name);
    write_model(model, scratch / name / (name + ".obj"));
  }
  REQUIRE(scratch.run("hem repair slow quick --out-dir out --jobs 2").status == 0);
  CHECK(scratch.read("out/skin.png") == "slow");
  CHECK(scratch.read("out/skin-1.png") == "quick");
}

TEST_CASE("a name with control characters is harmless in a complaint about usage too") {
  const Outcome outcome = Scratch().run("hem smooth a.obj '\x1b[2J.obj' -o b.obj");
  CHECK(outcome.status == 2);
  CHECK(outcome.err.contains("?[2J.obj"));
}

TEST_CASE("a report that cannot be written is a failure") {
  const Scratch scratch;
  write_model(make_model(box()), scratch / "a.obj");
  CHECK(scratch.run("hem check a.obj >/dev/full").status == 2);
}

#ifndef __SANITIZE_ADDRESS__  // which needs terabytes of addresses
TEST_CASE("running out of memory or threads is a message, wherever it happens") {
  const Scratch scratch;
  Model model = make_model(sphere(40));
  save_model(model, scratch / "a.3mf");
  model.instances.resize(100'000, {0, Transform(Eigen::Translation3d(1, 2, 3))});
  save_model(model, scratch / "a.glb");
  int refusals = 0;
  for (int megabytes = 24; megabytes <= 96; megabytes += 8)
    for (const char* command :
         {"convert a.glb -o b.glb", "convert a.3mf a.glb --out-dir c --jobs 2"}) {
      const Outcome outcome =
          scratch.run(fmt::format("ulimit -v {}000; hem {}", megabytes, command));
      CAPTURE(outcome.err);
      CHECK(
          (outcome.status == 0 || outcome.status == 2 || outcome.err.contains("shared libraries")));
      refusals += outcome.err.contains("out of memory") ? 1 : 0;
    }
  CHECK(refusals > 0);
}
#endif

TEST_CASE("outputs are the same bytes on one thread and on eight") {
  const Scratch scratch;
  std::mt19937 random(1);
  const Soup soup = with_uvs(together({sphere(75), sphere(20, {0.9, 0, 0})}));
  write_model(make_model(without(soup, random_picks(random, soup.faces.size(), 0.002))),
              scratch / "a.obj");
  for (const auto& [command, extension] : {std::pair("repair", "3mf"),
                                           {"export --compress", "glb"},
                                           {"export --attributes tangent", "json"},
                                           {"convert", "stl"},
                                           {"subdivide", "ply"},
                                           {"smooth --steps 2", "ply"},
                                           {"simplify --ratio 0.2", "obj"},
                                           {"remesh --iterations 1", "ply"}})
    CHECK_MESSAGE(
        scratch
                .run(fmt::format(
                    "for n in 1 8; do hem {0} a.obj -o $n.{1} --threads $n; done; cmp 1.{1} 8.{1}",
                    command, extension))
                .status == 0,
        command);
}

TEST_CASE("a process that is killed while it writes leaves the old file whole, and nothing else") {
  const Scratch scratch;
  write_model(make_model(sphere(250)), scratch / "a.ply");
  scratch.write("b.obj", "old");
  const Outcome outcome = scratch.run(R"(
    hem convert a.ply -o b.obj & writer=$!
    until kill -STOP $writer && ls -l /proc/$writer/fd | grep -q -e deleted -e tmp$; do kill -CONT $writer || exit 1; done
    kill -KILL $writer; wait $writer)");
  CHECK(outcome.status == 128 + 9);
  CHECK(scratch.read("b.obj") == "old");
  CHECK(scratch.file_count() == 2);
}

TEST_CASE("a model with more textures than a process may have files open is saved") {
  Model model = make_model(box());
  for (int i = 0; i < 400; ++i)
    model.materials.push_back(
        {.name = std::to_string(i),
         .textures = {{.reference = fmt::format("{}.png", i),
                       .bytes = std::make_shared<std::string>(std::to_string(i))}}});
  const Scratch scratch;
  write_model(model, scratch / "a.obj");
  CHECK(scratch.run("ulimit -n 256; hem convert a.obj --out-dir out && cmp 399.png out/399.png")
            .status == 0);
}

TEST_CASE("every truncation of a file in each format is refused or gives a valid model") {
  const Scratch scratch;
  for (const std::string name :
       {"a.obj", "a.stl", "text.stl", "a.ply", "text.ply", "a.off", "a.glb", "a.gltf", "a.3mf"}) {
    Model model = make_model(with_uvs(grid(1, 1)));
    model.is_text = name.starts_with("text");
    save_model(model, scratch / name);
    const std::string bytes = scratch.read(name);
    std::size_t refusals = 0;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      Model cut;
      refusals += error_of([&] { cut = scratch.parse(name, bytes.substr(0, size)); }).contains(name)
                      ? 1
                      : 0;
      for (const Part& part : cut.parts) CHECK_NOTHROW(validate(part.soup));
    }
    CHECK_MESSAGE(refusals > bytes.size() / 2, name);
  }
}

}  // namespace hem::test
