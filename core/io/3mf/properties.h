#pragma once

#include <map>
#include <span>

#include "hem/core/io/3mf/xml.h"

namespace hem::three_mf {

/// One entry of a property group.
struct Property {
  Index group = none;
  Index index = 0;

  auto operator<=>(const Property&) const = default;
};

/// What an object's triangles have unless they say otherwise.
Property default_property(Node object);

/// The sRGB numbers of "#RRGGBB" or "#RRGGBBAA", and back.
std::vector<double> color_numbers(std::string_view text);
std::string format_color(std::span<const double> rgba);

/// The property groups of a model file, with each entry as numbers that can be blended: r g b a for
/// a colour, u v on a texture, those of its layers for a multi-property, and its index for all
/// else. So the new corner of a cut triangle gets a new entry in the same group.
class Properties {
 public:
  enum class Kind : std::uint8_t { material, color, texture, multi, other };

  explicit Properties(Node resources);

  /// The most numbers in an entry.
  Index width() const { return width_; }

  bool has(Property property) const;
  Kind kind(Index group) const { return groups_.at(group).kind; }
  Node node(Index group) const { return groups_.at(group).node; }
  Node node(Property property) const { return groups_.at(property.group).entries[property.index]; }
  /// The resource that has an id; null if none has.
  Node resource(Index id) const { return groups_.contains(id) ? node(id) : Node(); }

  /// The layers of a multi-property, or else the property itself.
  std::vector<Property> layers(Property property) const;
  std::vector<double> numbers(Property property) const;

  /// The index of the entry with these numbers, which is added to the XML if it is new. `first` are
  /// those of the triangle's first corner, which decide what cannot vary within it.
  Index entry_for(Index id, std::span<const double> numbers, std::span<const double> first);

 private:
  struct Group {
    Kind kind;
    Node node;
    std::vector<Node> entries{};
    std::vector<Index> layers{};
    Index width = 1;
    std::map<std::vector<double>, Index> known{};  // filled when first asked for
  };

  std::vector<double> key_of(Property property) const;

  std::map<Index, Group> groups_;
  Index width_ = 1;
};

}  // namespace hem::three_mf
