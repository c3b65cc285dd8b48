#include "hem/core/io/gltf/asset.h"

#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/io/codecs.h"

namespace hem::gltf {

std::string channel_name(const std::string& semantic) {
  if (semantic.starts_with("JOINTS_") || semantic.starts_with("WEIGHTS_"))
    return std::string(channel::skin);
  if (semantic == "NORMAL") return std::string(channel::normal);
  if (semantic == "TANGENT") return std::string(channel::tangent);
  if (semantic == "TEXCOORD_0") return std::string(channel::uv);
  if (semantic == "COLOR_0") return std::string(channel::color);
  return carried_name(semantic);
}

std::string channel_name(const std::string& semantic, std::size_t target) {
  return fmt::format("{}morph{}:{}", source_prefix, target, semantic);
}

const Json& member(const Json& object, const char* key) {
  static const Json nothing;
  const auto found = object.find(key);
  return found == object.end() ? nothing : *found;
}

std::size_t whole(const Json& number) {
  const double value = number.is_number() ? number.get<double>() : -1;
  if (value < 0 || value > 0x1p40 || value != std::floor(value))
    throw Error(number.is_null() ? "a count or index is missing"
                                 : "a count, offset or index is no whole number in range");
  return static_cast<std::size_t>(value);
}

const Json& entry(const Json& asset, const char* list, const Json& index) {
  const Json& entries = member(asset, list);
  if (!entries.is_array() || whole(index) >= entries.size())
    throw Error(fmt::format("'{}' has no entry {}", list, whole(index)));
  return entries[whole(index)];
}

}  // namespace hem::gltf
