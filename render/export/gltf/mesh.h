#pragma once

#include <set>

#include "hem/render/export/gltf/materials.h"
#include "hem/render/export/options.h"

namespace hem::gltf {

/// One part on its way to being a glTF mesh.
class MeshWriter {
 public:
  /// Flattens the part; several may do that at once. `mesh` is its entry in the source, if any.
  MeshWriter(const Model& model, const Soup& soup, const Json& mesh, ExportOptions options);

  const std::vector<std::string>& attributes() const { return attributes_; }

  /// From stored positions to the part's own.
  Transform placement() const {
    return Eigen::Translation3d(buffers_.origin) * Eigen::Scaling(buffers_.scale);
  }

  /// Adds its arrays to the file, and returns its primitives. This must outlive the builder's work.
  Json write(Builder& builder, MaterialWriter& materials);

 private:
  void choose_attributes(const Model& model, const Soup& soup, const FlattenOptions& options);
  const Json& source_of(const DrawRange& range) const;
  bool has(const DrawRange& range, const std::string& semantic, const std::string& name) const;
  std::size_t accessor(Builder& builder, const PackedBuffers::Attribute& attribute,
                       const DrawRange& range);

  const Json* sources_;                     // the primitives that it was read from
  std::set<std::string> source_semantics_;  // the attributes that any of those had
  std::vector<std::string> attributes_;
  std::vector<std::string> demanded_;  // those that all primitives get, whatever they had
  PackedBuffers buffers_;
  std::vector<Builder::Place> places_;                        // of the arrays
  std::map<std::pair<Index, Index>, std::size_t> accessors_;  // by location and first vertex
};

}  // namespace hem::gltf
