#pragma once

#include <nlohmann/json.hpp>

#include "hem/tests/support/scratch.h"

namespace hem::test {

using Json = nlohmann::json;

/// A .gltf that a test puts together, without any of hem's writer.
struct Gltf {
  Json json{{"asset", {{"version", "2.0"}}}};
  std::string buffer;

  std::size_t add(const char* list, const Json& item);
  std::size_t view(std::string_view bytes);

  template <class T>
  std::size_t accessor(const std::vector<T>& numbers, std::size_t width) {
    const int type = std::is_same_v<T, float>
                         ? 5126
                         : 5118 + 2 * static_cast<int>(sizeof(T)) + std::is_unsigned_v<T>;
    Json made{{"bufferView", view(bytes_of(numbers.data(), numbers.size()))},
              {"componentType", type},
              {"count", numbers.size() / width},
              {"type", width == 1    ? "SCALAR"
                       : width == 16 ? "MAT4"
                                     : "VEC" + std::to_string(width)}};
    return add("accessors", made);
  }

  /// A primitive with one vertex for each corner of some triangles.
  Json primitive(const Soup& triangles);

  /// Adds a mesh, and a node that shows it.
  void show(const Json& primitive);

  /// Writes NAME.gltf and NAME.bin.
  Path write(const Scratch& scratch, const std::string& name = "in") const;
};

/// The JSON of a .glb or .gltf, which must pass the Khronos validator without a warning.
Json validated(const Scratch& scratch, const std::string& file);

}  // namespace hem::test
