#include <fmt/format.h>

#include "hem/core/detect/defect.h"
#include "hem/core/io/write.h"
#include "hem/render/buffers/image.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using Pixel = Image::Pixel;

/// What `hem render` draws of a.obj, from the front.
Image picture(const Scratch& scratch, const std::string& options = "") {
  const Outcome outcome =
      scratch.run("env -u DISPLAY hem render a.obj -o a.png --size 96x96 --from 0,0 " + options);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return decode_image(scratch.read("a.png")).value();
}

bool leads(const Pixel& p, std::size_t k) {
  return p[k] > 2 * std::max(p[(k + 1) % 3], p[(k + 2) % 3]);
}
bool is_red(const Pixel& p) { return leads(p, 0); }
bool is_orange(const Pixel& p) { return p[0] > 240 && p[1] > 120 && p[1] < 160 && p[2] < 40; }

}  // namespace

TEST_CASE("a texture is drawn the right way up") {
  const Scratch scratch;
  scratch.write("a_map.png", encode_png({1, 2, {{0, 255, 0, 255}, {0, 0, 255, 255}}}));
  scratch.write("a.mtl", "newmtl a\nmap_Kd a_map.png\n");
  scratch.write("a.obj",
                "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 0 1\n"
                "f 1/1 2/1 3/2 4/2\n");
  const Image image = picture(scratch);
  CHECK(leads(image.at(48, 32), 1));
  CHECK(leads(image.at(48, 64), 2));
}

TEST_CASE("back faces are red, or culled") {
  const Scratch scratch;
  write_model(make_model(inside_out(grid(1, 1))), scratch / "a.obj");
  CHECK(is_red(picture(scratch).at(48, 48)));
  const Image culled = picture(scratch, "--back-faces cull");
  CHECK(culled.at(48, 48) == culled.at(0, 48));
}

TEST_CASE("a sound solid shows no red, even along its outline") {
  const Scratch scratch;
  write_model(make_model(together({box(), sphere(12, {2, 0, 0})})), scratch / "a.obj");
  const auto is_reddish = [](const Pixel& p) { return p[0] > p[1] + 10; };
  CHECK(std::ranges::count_if(picture(scratch).pixels, is_reddish) == 0);
}

TEST_CASE("every topology and layout draws the same pixels with back faces culled") {
  const Scratch scratch;
  write_model(
      make_model(together({with_flipped(sphere(7), {20, 21, 30}), box({1, 0, 0}, {2, 1, 1})})),
      scratch / "a.obj");
  const std::string culled = "--no-defects --back-faces cull ";
  const Image plain = picture(scratch, culled);
  const auto differences = [&](const std::string& options) {
    const Image other = picture(scratch, options);
    int found = 0;
    for (std::size_t i = 0; i < plain.pixels.size(); ++i)
      found += std::abs(plain.pixels[i][0] - other.pixels[i][0]) > 2 ? 1 : 0;
    return found;
  };
  for (const std::string topology : {"triangles", "strips", "joined-strips", "fans"})
    for (const std::string layout : {"--index-bits 8 --clockwise", "--index-bits 32 --interleaved",
                                     topology == "fans" ? "" : "--unindexed"})
      CHECK(differences(fmt::format("{} --topology {} {}", culled, topology, layout)) == 0);
  CHECK(differences(culled + "--quantize --interleaved") < 5);
  for (const std::string& other :
       {culled + "--topology lines", culled + "--topology points", std::string("--no-defects")})
    CHECK(differences(other) > 20);
}

TEST_CASE("the distance from another model is drawn from blue to red") {
  const Scratch scratch;
  write_model(make_model(grid(2, 1)), scratch / "a.obj");
  write_model(make_model(grid(1, 1)), scratch / "b.obj");
  const Image image = picture(scratch, "--compare b.obj");
  CHECK(image.at(32, 48)[2] > image.at(32, 48)[0] + 100);
  CHECK(image.at(64, 48)[0] > image.at(64, 48)[2] + 100);
}

TEST_CASE("each model in the manual has its kind of defect alone, and shows a mark for it") {
  const Scratch scratch;
  for (const DefectKind kind : defect_kinds) {
    if (kind == DefectKind::missing_resource) continue;
    CAPTURE(name(kind));
    const Outcome outcome = scratch.run(fmt::format(
        R"sh(cp '{}/docs/defects/{}.obj' a.obj
           draw="hem render a.obj --size 96x96 $(sed -n 's/^# render://p' a.obj)"
           $draw -o marked.png && $draw -o plain.png --no-defects)sh",
        HEM_SOURCE_DIR, name(kind)));
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(outcome.out.contains(name(kind)));
    CHECK(std::ranges::count(outcome.out, '\n') == 1);
    CHECK(scratch.read("marked.png") != scratch.read("plain.png"));
  }
}

TEST_CASE("a wireframe too fine to be seen does not blacken the model") {
  const Scratch scratch;
  write_model(make_model(grid(120, 120)), scratch / "a.obj");
  CHECK(picture(scratch, "--wireframe").at(48, 48)[0] > picture(scratch).at(48, 48)[0] - 20);
}

TEST_CASE("defects and the wireframe are drawn on request") {
  const Scratch scratch;
  write_model(make_model(unwelded(grid(2, 2))), scratch / "a.obj");
  CHECK(is_orange(picture(scratch).at(48, 40)));
  const Image plain = picture(scratch, "--no-defects");
  CHECK(std::ranges::none_of(plain.pixels, is_orange));
  CHECK(picture(scratch, "--no-defects --wireframe").at(48, 40)[0] < plain.at(48, 40)[0] - 20);
}

}  // namespace hem::test
