#include "hem/core/io/3mf/properties.h"

#include <fmt/format.h>

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/soup/color.h"

namespace hem::three_mf {
namespace {

constexpr std::size_t most_layers = 16;

long byte_of(double share) { return std::lround(255 * (share > 0 ? std::min(share, 1.0) : 0)); }

}  // namespace

Property default_property(Node object) {
  // Before version 1.0, each material was a resource of its own.
  return {index_of(object, "pid", index_of(object, "materialid")), index_of(object, "pindex", 0)};
}

std::vector<double> color_numbers(std::string_view text) {
  const Eigen::Vector4d rgba = parse_color(text).value_or(Eigen::Vector4d::Ones());
  return {std::from_range, rgba};
}

std::string format_color(std::span<const double> rgba) {
  std::string text = "#";
  for (const double share : rgba) text += fmt::format("{:02X}", byte_of(share));
  return text;
}

Properties::Properties(Node resources) {
  for (const Node node : resources) {
    const std::string_view name = local_name(node.name());
    if (name == "object" || text_of(node, "id").empty()) continue;
    Group group{Kind::other, node};
    if (name == "basematerials") group = {Kind::material, node, children(node, "base")};
    if (name == "material") group = {Kind::material, node, {node}};
    if (name == "colorgroup") group = {Kind::color, node, children(node, "color"), {}, 4};
    if (name == "texture2dgroup") group = {Kind::texture, node, children(node, "tex2coord"), {}, 2};
    if (name == "multiproperties")
      group = {Kind::multi, node, children(node, "multi"), indices_of(node, "pids"), 0};
    if (group.kind == Kind::other) group.entries.assign_range(node);
    for (const Index layer : group.layers) {
      if (!groups_.contains(layer) || kind(layer) == Kind::multi ||
          group.layers.size() > most_layers)
        throw Error(
            fmt::format("the multi-property {} has a layer that cannot be", index_of(node, "id")));
      group.width += groups_.at(layer).width;
    }
    width_ = std::max(width_, group.width);
    groups_.emplace(index_of(node, "id"), std::move(group));
  }
}

bool Properties::has(Property property) const {
  const auto group = groups_.find(property.group);
  return group != groups_.end() && property.index < group->second.entries.size() &&
         (group->second.kind != Kind::multi ||
          std::ranges::all_of(layers(property), [&](Property layer) { return has(layer); }));
}

std::vector<Property> Properties::layers(Property property) const {
  const Group& group = groups_.at(property.group);
  if (group.kind != Kind::multi) return {property};
  std::vector<Index> indices = indices_of(node(property), "pindices");
  indices.resize(group.layers.size());
  std::vector<Property> all;
  for (std::size_t i = 0; i < indices.size(); ++i) all.push_back({group.layers[i], indices[i]});
  return all;
}

std::vector<double> Properties::numbers(Property property) const {
  std::vector<double> all;
  for (const Property layer : layers(property)) all.append_range(key_of(layer));
  return all;
}

/// What tells an entry from the others of its group.
std::vector<double> Properties::key_of(Property property) const {
  const Node entry = node(property);
  switch (kind(property.group)) {
    case Kind::color: return color_numbers(text_of(entry, "color"));
    case Kind::texture: return {to_number(text_of(entry, "u")), to_number(text_of(entry, "v"))};
    case Kind::multi: {
      std::vector<double> indices;
      for (const Property layer : layers(property)) indices.push_back(layer.index);
      return indices;
    }
    default: return {static_cast<double>(property.index)};
  }
}

Index Properties::entry_for(Index id, std::span<const double> numbers,
                            std::span<const double> first) {
  Group& group = groups_.at(id);
  if (group.kind == Kind::material || group.kind == Kind::other)
    return static_cast<Index>(
        std::lround(std::fmin(std::fmax(first[0], 0), count(group.entries) - 1)));

  std::vector<double> key;
  if (group.kind == Kind::color) key = color_numbers(format_color(numbers.first(4)));
  if (group.kind == Kind::texture)
    for (const double number : numbers.first(2)) key.push_back(std::isfinite(number) ? number : 0);
  for (std::size_t at = 0; const Index layer : group.layers) {
    key.push_back(entry_for(layer, numbers.subspan(at), first.subspan(at)));
    at += groups_.at(layer).width;
  }
  if (group.known.empty())
    for (Index index = 0; index < count(group.entries); ++index)
      group.known.emplace(key_of({id, index}), index);
  const auto [found, is_new] = group.known.emplace(key, count(group.entries));
  if (!is_new) return found->second;

  const auto add = [&](const char* name) {
    return group.entries.emplace_back(group.node.append_child(name_like(group.node, name).c_str()));
  };
  if (group.kind == Kind::color) attribute(add("color"), "color") = format_color(key).c_str();
  if (group.kind == Kind::multi)
    attribute(add("multi"), "pindices") = fmt::format("{}", fmt::join(key, " ")).c_str();
  if (group.kind == Kind::texture) {
    const Node entry = add("tex2coord");
    attribute(entry, "u") = fmt::to_string(key[0]).c_str();
    attribute(entry, "v") = fmt::to_string(key[1]).c_str();
  }
  return found->second;
}

}  // namespace hem::three_mf
