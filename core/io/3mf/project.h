#pragma once

#include <map>

#include "hem/core/io/source.h"

// What the reader and the writer of 3MF share.

namespace hem::three_mf {

/// A 3MF package, and where in it each part belongs.
struct Project : Source {
  /// An object with a mesh. It is one part, or one for each of its volumes in a slicer.
  struct Object {
    Index first_part = 0;
    std::vector<Index> volumes{none};  ///< for each part, its place in the slicer's list, if any
  };
  /// One of the package's model files.
  struct Document {
    std::string name;
    std::string xml{};                  ///< without vertices and triangles
    std::map<Index, Object> objects{};  ///< by id
  };

  std::string archive;              ///< the whole file
  std::vector<Document> documents;  ///< the first is the root

  /// The document that a path in the root names; null if it has not been read.
  const Document* find(std::string_view path) const;
};

// The channels that carry a mesh's details through repair.
inline constexpr std::string_view group_channel = "source:pid";  ///< a face's property group
inline constexpr std::string_view property_channel = "source:property";  ///< see Properties
/// The number that a face had in the file, for triangle sets.
inline constexpr std::string_view number_channel = "source:triangle";
/// Where a corner lies in the triangle that was read, for paint: (0, 0), (1, 0) or (0, 1) at first.
inline constexpr std::string_view place_channel = "source:place";
/// Followed by the name of any other attribute of a vertex or triangle.
inline constexpr std::string_view attribute_prefix = "source:@";

/// A project without meshes for a model that has none, with the channels above for its colours,
/// materials and textures. Each part must be placed once, and not moved.
Project start_project(Model& model);

}  // namespace hem::three_mf
