#pragma once

#include "hem/core/io/companions.h"
#include "hem/core/io/gltf/asset.h"
#include "hem/render/export/compression.h"

namespace hem::gltf {

/// A glTF file in the making: its JSON, and the bytes behind its buffer views.
class Builder {
 public:
  /// Starts from what an asset has besides its vertices, or from nothing.
  explicit Builder(const Asset* source);

  Json json;

  /// Adds an entry to one of the lists, in the place of a null one if it can, and returns its
  /// number. Without a source, accessors, meshes and nodes are final, and stay out of `json`.
  std::size_t add(const std::string& list, Json item);

  /// The bytes must outlive this.
  std::size_t add_view(const Stream& stream);

  /// Where an array lies.
  struct Place {
    std::size_t view, offset;
  };

  /// The same for vertices or indices. Small arrays of one kind and `location` share a view, since
  /// a view of their own would take more bytes than they do.
  Place add_array(const Stream& stream, Index location = 0);

  void use_extension(const char* name, bool is_required);

  /// Writes a GLB; or, given somewhere to put its buffer, a .gltf.
  void write(OutputFile& file, Companions* beside, bool compresses) &&;

 private:
  /// Entries as text, which takes less memory than a tree of values.
  struct FinalList {
    std::size_t size = 0;
    std::string text;
  };

  void fill_gaps();
  std::string text_of_json(bool is_indented) const;
  std::vector<std::span<const char>> lay_out(bool compresses, std::size_t start);

  std::map<std::string, FinalList> final_lists_;
  std::map<std::string, std::size_t> searched_;  // how far each list has no null entry
  std::map<std::size_t, Stream> views_;
  std::map<std::tuple<Stream::Kind, std::size_t, Index>, std::size_t> shared_views_;
  std::map<std::size_t, std::vector<char>> shared_bytes_;  // of those views
  std::vector<std::vector<char>> compressed_;
};

/// The URI of a file, by a path that is relative to the glTF.
std::string uri_of(std::string_view path);

}  // namespace hem::gltf
