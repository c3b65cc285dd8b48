#pragma once

#include <list>

#include "hem/core/base/error.h"
#include "hem/core/io/gltf/asset.h"
#include "hem/core/io/resources.h"

namespace hem::gltf {

/// A .gltf or .glb that has been opened: its JSON, and the bytes of its buffer views, unpacked.
class Document {
 public:
  /// `bytes` must outlive this. Throws Error, by name for an extension that it needs and we lack.
  Document(std::string_view bytes, Resources& resources);

  Json json;
  std::vector<std::string_view> views;
  std::size_t largest_view = 0;  ///< in bytes
  std::vector<Path> files;       ///< of its buffers

 private:
  std::string_view load_buffer(const Json& buffer, std::string_view chunk, Resources& resources);

  std::list<InputFile> inputs_;
  std::list<std::string> storage_;
};

/// The bytes in a `data:` URI.
std::string decode_data_uri(std::string_view uri);

/// The file that any other URI names.
std::string file_of(std::string_view uri);

/// Runs `work`, and says in any error what it was at, such as "mesh 3".
void within(const std::string& place, const std::function<void()>& work);
inline void within(const std::string& kind, std::size_t number, const std::function<void()>& work) {
  within(kind + ' ' + std::to_string(number), work);
}

}  // namespace hem::gltf
