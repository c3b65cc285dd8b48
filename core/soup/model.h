#pragma once

#include <optional>
#include <string>
#include <vector>

#include <memory>
#include "hem/core/soup/material.h"
#include "hem/core/soup/soup.h"

namespace hem {

struct Part {
  std::string name{};
  Soup soup{};
  bool is_support = false;  ///< a sheet that holds up a print, and is not meant to be closed
};

/// What an instance means to a slicer. Only a body is material.
enum class Role : std::uint8_t { body, modifier, negative };

/// One appearance of a part in the model.
struct Instance {
  Index part = 0;
  Transform transform = Transform::Identity();
  Role role = Role::body;
};

/// The most instances that a file may unfold into.
inline constexpr Index most_instances = Index{1} << 22;

struct Source;

enum class UpAxis : std::uint8_t { y, z };

/// What coordinates mean, as far as that is known.
struct Frame {
  std::optional<double> metres_per_unit{};
  std::optional<UpAxis> up{};
};

/// A file that a model refers to, but that is not there or may not be read.
struct MissingResource {
  std::string reference;
  bool is_material_library = false;
};

/// What a file holds.
struct Model {
  std::vector<Part> parts{};
  std::vector<Instance> instances{};
  std::vector<Material> materials{};
  std::vector<MissingResource> missing{};
  Frame frame{};
  bool is_text = false;                ///< whether the file was text, in a format that has a choice
  std::vector<std::string> dropped{};  ///< what the file had and this does not, such as "UVs"

  /// The rest of the glTF asset or 3MF project that this was read from; see core/io/source.h.
  std::shared_ptr<const Source> source{};
  Transform moved = Transform::Identity();  ///< what `move` has done since it was read

  /// Moves all instances together.
  void move(const Transform& by);

  /// Records something as dropped, once.
  void note_dropped(std::string what);

  /// Adds a part, and one instance of it.
  void add(Soup soup, std::string name = {});
};

/// A model of one part.
Model make_model(Soup soup);

/// The box around all instances.
Box bounds(const Model& model);

/// Moves a soup and its directions. If that mirrors it, faces are reversed to keep their outside.
void transform(Soup& soup, const Transform& by);

/// By how much a transform scales lengths, on average.
inline double scale_of(const Transform& by) {
  return std::cbrt(std::abs(by.linear().determinant()));
}

/// A length in the model's units as they were read, in those of each part.
std::vector<std::optional<double>> in_parts(const Model& model, std::optional<double> length);

/// Removes the instances that are not bodies, and the parts that then have none.
void keep_only_bodies(Model& model);

/// Makes each body a part of its own, with its transform applied.
void bake_instances(Model& model);

/// Bakes the instances and puts them all in one part. No vertices are joined.
void merge_parts(Model& model);

}  // namespace hem
