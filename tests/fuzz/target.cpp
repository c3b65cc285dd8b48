// The entry point for libFuzzer. HEM_FUZZ names what is fuzzed; see scripts/fuzz.

#include <cstdlib>
#include <fstream>

#include "hem/core/base/parallel.h"
#include "hem/core/base/strings.h"
#include "hem/core/check/check.h"
#include "hem/core/io/3mf/archive.h"
#include "hem/core/io/read.h"
#include "hem/core/repair/repair.h"
#include "hem/core/script/run.h"
#include "hem/render/export/save.h"

namespace hem::test {
namespace {

/// Writes a file into the working folder, and returns its name.
Path written(const Path& name, std::string_view bytes) {
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

void read_and_save(const Path& file) {
  const Model model = read_model(file);
  for (const Part& part : model.parts) try {
      validate(part.soup);
    } catch (const Error&) {
      std::abort();  // a reader must not return what it should have refused
    }
  if (model.instances.size() < 1000)
    save_model(model, Path("out").replace_extension(file.extension()));
}

/// Triangles on a coarse grid, which gives every kind of coincidence.
void repair_any(std::string_view bytes) {
  Soup soup;
  std::vector<Index> corners;
  for (const char byte : bytes.substr(0, std::min<std::size_t>(bytes.size() / 3 * 3, 120)))
    corners.push_back(static_cast<unsigned char>(byte));
  for (Index v = 0; v < 256; ++v)
    soup.positions.emplace_back(v % 4, v / 4 % 4, v / 16 % 4 + (v < 192 ? 0 : 1e-6));
  soup.faces = Faces::from_triangles(std::move(corners));
  for (const Goal goal : {Goal::surface, Goal::solid}) {
    Model model = make_model(soup);
    if (repair(model, Format::ply, {.goal = goal}).ok() && !check(model, {.goal = goal}).ok())
      std::abort();
  }
}

void run_script(std::string_view bytes) {
  edit::Document document(read_model("model.obj"));
  edit::for_each_line(bytes, [&](Index, std::string_view line) {
    // Commands that multiply the faces would only use up the time.
    for (const char* word : {"div", "clark", "remesh"})
      if (std::ranges::search(line, std::string_view(word), {}, to_lower)) return;
    if (document.body(0).arrays().faces.size() < 500) edit::run_command(document, line);
  });
}

void fuzz(const std::string& target, std::string_view bytes) {
  if (target == "repair") return repair_any(bytes);
  if (target == "script") return run_script(bytes);
  if (target == "mtl") {
    written("in.mtl", bytes);
    return read_and_save(written("in.obj", "mtllib in.mtl\nusemtl a\nv 0 0 0\nf 1 1 1\n"));
  }
  if (target != "3mf") return read_and_save(written("in." + target, bytes));
  // The XML, and after a form feed the slicer's: no change to a zip would get past its checksums.
  three_mf::Archive archive("");
  const std::size_t mark = bytes.find('\f');
  archive.write("3D/3dmodel.model", std::string(bytes.substr(0, mark)));
  if (mark != std::string_view::npos)
    archive.write("Metadata/model_settings.config", std::string(bytes.substr(mark + 1)));
  read_and_save(written("in.3mf", std::move(archive).pack()));
}

}  // namespace
}  // namespace hem::test

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  hem::limit_threads(1);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string target = std::getenv("HEM_FUZZ");
  try {
    hem::test::fuzz(target, {data, size});
  } catch (const hem::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
