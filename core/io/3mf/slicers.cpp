#include "hem/core/io/3mf/slicers.h"

#include "hem/core/base/error.h"

namespace hem::three_mf {
namespace {

std::string_view setting(Node entry, const char* key) {
  return entry.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

}  // namespace

SlicerObjects::SlicerObjects(const Archive& archive) {
  for (const char* file : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"})
    if (std::optional<std::string> text = archive.read(file)) {
      file_ = file;
      text_ = std::move(*text);
    }
  if (file_ == nullptr) return;
  try {
    parse_xml(text_, xml_);
    for (const Node entry : children(xml_.document_element(), "object"))
      objects_.emplace(index_of(entry, "id"), entry);
    for (const auto& [id, entry] : objects_) parts_[id] = children(entry, "part");
  } catch (const Error& error) {
    throw Error(std::string(file_) + ": " + error.what());
  }
}

Node SlicerObjects::object(Index id) const {
  return objects_.contains(id) ? objects_.at(id) : Node();
}

std::vector<Node> SlicerObjects::volumes(Index id) const {
  std::vector<Node> found;
  for (const Node entry : object(id))
    if (!entry.attribute("firstid").empty()) found.push_back(entry);
  return found;
}

Node SlicerObjects::part(Index id, std::size_t place, Node component) const {
  if (!parts_.contains(id)) return {};
  // Parts that share a mesh share its id, and only their order tells them apart.
  const std::vector<Node>& parts = parts_.at(id);
  const auto fits = [&](Node entry) {
    return text_of(entry, "id") == text_of(component, "objectid");
  };
  if (place < parts.size() && fits(parts[place])) return parts[place];
  const auto found = std::ranges::find_if(parts, fits);
  return found == parts.end() ? Node() : *found;
}

void SlicerObjects::save(Archive& archive) const {
  if (file_ != nullptr) archive.write(file_, to_text(xml_));
}

std::string name_of(Node entry) { return std::string(setting(entry, "name")); }

Role role_of(Node entry) {
  std::string_view type = text_of(entry, "subtype");
  if (type.empty()) type = setting(entry, "volume_type");
  if (type.empty()) return setting(entry, "modifier") == "1" ? Role::modifier : Role::body;
  if (type == "ModelPart" || type == "normal_part") return Role::body;
  return type == "NegativeVolume" || type == "negative_part" ? Role::negative : Role::modifier;
}

void set_face_count(Node entry, Index faces) {
  for (const Node detail : entry) detail.attribute("face_count") = faces;
}

}  // namespace hem::three_mf
