#include "hem/tests/support/gltf.h"

#include <cstring>

#include "hem/tests/support/support.h"

namespace hem::test {

std::size_t Gltf::add(const char* list, const Json& item) {
  json[list].push_back(item);
  return json[list].size() - 1;
}

std::size_t Gltf::view(std::string_view bytes) {
  buffer.resize((buffer.size() + 3) / 4 * 4);
  const std::size_t number = add(
      "bufferViews", {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
  buffer += bytes;
  return number;
}

Json Gltf::primitive(const Soup& triangles) {
  std::vector<float> numbers;
  for (const Index vertex : triangles.faces.vertices())
    for (const double x : triangles.positions[vertex]) numbers.push_back(static_cast<float>(x));
  return {{"attributes", {{"POSITION", accessor(numbers, 3)}}}};
}

void Gltf::show(const Json& primitive) {
  const std::size_t node =
      add("nodes", {{"mesh", add("meshes", {{"primitives", Json::array({primitive})}})}});
  json["scenes"][0]["nodes"].push_back(node);
}

Path Gltf::write(const Scratch& scratch, const std::string& name) const {
  Json whole = json;
  whole["buffers"][0]["byteLength"] = buffer.size();
  whole["buffers"][0].emplace("uri", name + ".bin");
  scratch.write(name + ".bin", buffer);
  return scratch.write(name + ".gltf", whole.dump());
}

Json validated(const Scratch& scratch, const std::string& file) {
  const Outcome outcome = scratch.run("node \"$SOURCE/tests/validate_glb.js\" " + file);
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(outcome.out == "");
  const std::string bytes = scratch.read(file);
  if (!bytes.starts_with("glTF")) return Json::parse(bytes);
  std::uint32_t size = 0;
  std::memcpy(&size, &bytes[12], 4);
  return Json::parse(bytes.substr(20, size));
}

}  // namespace hem::test
