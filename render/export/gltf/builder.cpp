#include "hem/render/export/gltf/builder.h"

#include <fmt/format.h>

#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/base/sets.h"
#include "hem/core/base/strings.h"

namespace hem::gltf {
namespace {

constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr std::array<char, 4> zeros{};

std::size_t padding(std::size_t size) { return (4 - size % 4) % 4; }

std::string word(std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  return std::string(bytes_of(&narrow));
}

std::string dumped(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Builder::Builder(const Asset* source) : json(source == nullptr ? Json::object() : source->json) {
  if (source == nullptr) final_lists_ = {{"accessors", {}}, {"meshes", {}}, {"nodes", {}}};
  json["asset"]["version"] = "2.0";
  json["asset"]["generator"] = "hem";
  for (const char* list : {"extensionsUsed", "extensionsRequired"})
    if (member(json, list).is_array())
      std::erase_if(json[list].get_ref<Json::array_t&>(), [](const Json& name) {
        return name == meshopt_extension || name == quantization_extension;
      });
  for (std::size_t view = 0; source != nullptr && view < source->views.size(); ++view)
    if (!json["bufferViews"][view].is_null()) views_[view] = {source->views[view]};
}

std::size_t Builder::add(const std::string& list, Json item) {
  if (const auto found = final_lists_.find(list); found != final_lists_.end()) {
    auto& [size, text] = found->second;
    text.append(size == 0 ? "" : ",\n").append(dumped(item));
    return size++;
  }
  Json& entries = json[list];
  std::size_t& at = searched_[list];
  while (at < entries.size() && !entries[at].is_null()) ++at;
  entries[at] = std::move(item);
  return at;
}

std::size_t Builder::add_view(const Stream& stream) {
  Json view = Json::object();
  if (stream.kind == Stream::Kind::vertices) view["byteStride"] = stream.stride;
  if (stream.kind != Stream::Kind::other)
    view["target"] = stream.kind == Stream::Kind::vertices ? array_buffer : element_array_buffer;
  const std::size_t number = add("bufferViews", std::move(view));
  views_[number] = stream;
  return number;
}

Builder::Place Builder::add_array(const Stream& stream, Index location) {
  constexpr std::size_t small = 1024;
  if (stream.bytes.size() > small) return {add_view(stream), 0};
  const auto [entry, is_new] = shared_views_.try_emplace({stream.kind, stream.stride, location});
  if (is_new) entry->second = add_view(stream);
  const std::size_t view = entry->second;
  std::vector<char>& bytes = shared_bytes_[view];
  bytes.append_range(stream.bytes);
  views_[view].bytes = bytes;
  return {view, bytes.size() - stream.bytes.size()};
}

void Builder::use_extension(const char* name, bool is_required) {
  const auto add_to = [&](Json& names) {
    if (!std::ranges::contains(names, name)) names.push_back(name);
  };
  add_to(json["extensionsUsed"]);
  if (is_required) add_to(json["extensionsRequired"]);
}

/// Null entries at the end of a list go. The others hold a place, and get the least that is valid.
void Builder::fill_gaps() {
  for (const char* list : {"accessors", "bufferViews"})
    for (Json& entries = json[list]; !entries.empty() && entries.back().is_null();)
      entries.erase(entries.size() - 1);
  for (Json& accessor : json["accessors"])
    if (accessor.is_null())
      accessor = {{"componentType", gl_type(Scalar::float32)}, {"count", 1}, {"type", "SCALAR"}};
  while (views_.size() < json["bufferViews"].size()) add_view({zeros});
}

/// Places the views in buffer 0, from `start` on, and returns its pieces. Those that are compressed
/// unpack into buffer 1, which has no bytes of its own.
std::vector<std::span<const char>> Builder::lay_out(bool compresses, std::size_t start) {
  compressed_.resize(views_.size());
  run_tasks(count(views_), [&](Index i) {
    if (compresses && views_.at(i).can_compress()) compressed_[i] = compress(views_.at(i));
  });
  std::vector<std::span<const char>> pieces;
  std::array<std::size_t, 2> sizes{start, 0};
  const auto place = [&](std::size_t buffer, std::span<const char> bytes) -> Json {
    if (buffer == 0)
      pieces.insert(pieces.end(), {bytes, std::span(zeros).first(padding(bytes.size()))});
    const std::size_t offset =
        std::exchange(sizes[buffer], sizes[buffer] + bytes.size() + padding(bytes.size()));
    return {{"buffer", buffer}, {"byteOffset", offset}, {"byteLength", bytes.size()}};
  };
  for (const auto& [number, stream] : views_) {
    Json& view = json["bufferViews"][number];
    view.update(place(compressed_[number].empty() ? 0 : 1, stream.bytes));
    if (compressed_[number].empty()) continue;
    Json& how = view["extensions"][meshopt_extension] = place(0, compressed_[number]);
    how["byteStride"] = stream.stride;
    how["count"] = stream.bytes.size() / stream.stride;
    how["mode"] =
        std::array{"", "ATTRIBUTES", "TRIANGLES", "INDICES"}[std::to_underlying(stream.kind)];
  }
  json["buffers"] = Json::array();
  if (!pieces.empty()) json["buffers"].push_back({{"byteLength", sizes[0]}});
  if (sizes[1] > 0) {
    json["buffers"].push_back(
        {{"byteLength", sizes[1]}, {"extensions", {{meshopt_extension, {{"fallback", true}}}}}});
    use_extension(meshopt_extension, true);
  }
  return pieces;
}

std::string Builder::text_of_json(bool is_indented) const {
  std::string text = "{";
  for (const auto& [name, list] : final_lists_)
    if (list.size > 0) text.append('"' + name + "\":[\n").append(list.text).append("],\n");
  return text.append(dumped(json, is_indented ? 1 : -1), 1);
}

void Builder::write(OutputFile& file, Companions* beside, bool compresses) && {
  // A buffer that starts like this may be replaced by a later save of the same model, and no other.
  std::string mark = beside == nullptr ? ""
                                       : fmt::format("Buffer of {}, written by hem\n",
                                                     beside->output().filename().string());
  mark.append(padding(mark.size()), '\0');
  fill_gaps();
  const std::vector<std::span<const char>> pieces = lay_out(compresses, mark.size());
  const std::size_t size = pieces.empty() ? 0 : json["buffers"][0]["byteLength"].get<std::size_t>();
  if (beside != nullptr && size > 0) {
    std::string bytes = mark;
    for (const std::span<const char> piece : pieces) bytes.append(piece.data(), piece.size());
    json["buffers"][0]["uri"] =
        uri_of(beside->place(beside->output().filename().replace_extension(".bin"), bytes, mark));
  }
  std::erase_if(json.get_ref<Json::object_t&>(),
                [](const auto& list) { return list.second.empty() && list.first != "extras"; });

  std::string text = text_of_json(beside != nullptr);
  if (beside != nullptr) return file.write(text + '\n');
  text.append(padding(text.size()), ' ');
  const std::size_t total = 20 + text.size() + (size > 0 ? 8 + size : 0);
  if (total > std::numeric_limits<std::uint32_t>::max())
    throw Error("the model is too large for a GLB, which holds 4 GiB");
  file.write("glTF" + word(2) + word(total) + word(text.size()) + "JSON");
  file.write(text);
  if (size > 0) file.write(word(size) + "BIN" + '\0');
  for (const std::span<const char> piece : pieces) file.write({piece.data(), piece.size()});
}

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const char c : path) {
    const bool is_plain = (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '-' && c <= '9') ||
                          c == '_' || c == '~';
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace hem::gltf
