#pragma once

#include <functional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "hem/core/base/index.h"
#include "hem/core/geometry/vec.h"

// XML as 3MF uses it. Elements and attributes go by their names without the namespace prefix.

namespace hem::three_mf {

using Node = pugi::xml_node;

/// Parses in place, so `text` must outlive the document. Throws Error with the cause, and with the
/// offset in the file, which `in_file` gives for one in the text.
void parse_xml(std::string& text, pugi::xml_document& document,
               const std::function<std::size_t(std::size_t)>& in_file = std::identity{});
std::string to_text(const pugi::xml_document& document);

inline std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}
Node child(Node parent, std::string_view name);
std::vector<Node> children(Node parent, std::string_view name);

/// An attribute's value; empty if there is none.
std::string_view text_of(Node node, std::string_view name);

/// `name` in the namespace of `sibling`.
std::string name_like(Node sibling, std::string_view name);

/// The attribute of that name, which is added if it is not there.
pugi::xml_attribute attribute(Node node, const char* name);

/// ` name="value"`, with the value escaped.
std::string attribute_text(const std::string& name, const std::string& value);

/// Text from any file, made fit for XML.
std::string legal_text(const std::string& text);

/// Each throws Error if the text is anything else.
double to_number(std::string_view text);
Index to_index(std::string_view text);

/// The index in an attribute, if there is one.
Index index_of(Node node, std::string_view name, Index otherwise = none);

/// The words of an attribute, as indices.
std::vector<Index> indices_of(Node node, std::string_view name);

inline std::vector<Node> components_of(Node object) {
  return children(child(object, "components"), "component");
}

Transform transform_of(Node node);
void set_transform(Node node, const Transform& transform);

}  // namespace hem::three_mf
