#pragma once

#include <nlohmann/json.hpp>

#include "hem/core/io/source.h"

// What the reader and the writer of glTF 2.0 share.

namespace hem::gltf {

using Json = nlohmann::json;

/// A glTF file without its vertices. The accessors and buffer views that only held those, or an
/// image, are null. All else keeps its number, since an unknown extension may refer to it.
struct Asset : Source {
  Json json;
  std::vector<std::string> views;   ///< the bytes of each buffer view
  std::vector<Texture> images;      ///< the reference is empty if the image was embedded
  std::vector<Material> materials;  ///< as they were read
  bool was_compressed = false;
};

inline constexpr const char* meshopt_extension = "EXT_meshopt_compression";
inline constexpr const char* quantization_extension = "KHR_mesh_quantization";

/// The number of the primitive that a face, or the vertex of a line or point, was read from.
inline constexpr std::string_view primitive_channel = "source:primitive";

/// The channel that holds an attribute, such as "NORMAL".
std::string channel_name(const std::string& semantic);
/// The same for an attribute of a morph target.
std::string channel_name(const std::string& semantic, std::size_t target);

/// A member of an object; null if there is none.
const Json& member(const Json& object, const char* key);

/// A count, offset or index. Throws Error if it is anything else.
std::size_t whole(const Json& number);
inline std::size_t whole(const Json& object, const char* key, std::size_t otherwise) {
  return object.contains(key) ? whole(object[key]) : otherwise;
}

/// An entry of one of the asset's lists. Throws Error if there is no such entry.
const Json& entry(const Json& asset, const char* list, const Json& index);

}  // namespace hem::gltf
