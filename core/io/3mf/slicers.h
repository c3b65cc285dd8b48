#pragma once

#include <map>

#include "hem/core/io/3mf/archive.h"
#include "hem/core/io/3mf/xml.h"
#include "hem/core/soup/model.h"

namespace hem::three_mf {

/// What a slicer's project says about its objects. PrusaSlicer cuts an object's mesh into volumes,
/// which are ranges of triangles. Bambu Studio and Orca make each part a component.
class SlicerObjects {
 public:
  /// A package that is no such project says nothing.
  explicit SlicerObjects(const Archive& archive);

  /// The entry for an object of the root model; null if it has none.
  Node object(Index id) const;

  /// The entries of an object's volumes.
  std::vector<Node> volumes(Index id) const;

  /// The entry for the component at some place in an object; null if it has none.
  Node part(Index id, std::size_t place, Node component) const;

  /// Writes the entries back, if there are any.
  void save(Archive& archive) const;

 private:
  const char* file_ = nullptr;
  std::string text_;
  pugi::xml_document xml_;
  std::map<Index, Node> objects_;
  std::map<Index, std::vector<Node>> parts_;  // of each object
};

/// Of the entry of an object, volume or part.
std::string name_of(Node entry);
Role role_of(Node entry);

/// Brings any count of faces in such an entry up to date.
void set_face_count(Node entry, Index faces);

}  // namespace hem::three_mf
