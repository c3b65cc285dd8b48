#include "hem/core/io/gltf/document.h"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <boost/beast/core/detail/base64.hpp>

#include "hem/core/base/parallel.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/text.h"

namespace hem::gltf {
namespace {

/// Copying and printing JSON recurse, so a file must not nest without end.
constexpr int deepest_json = 200;

/// The library's message, without its code in front.
std::string cause_of(const Json::exception& error) {
  const std::string_view text = error.what();
  return printable(text.substr(text.find("] ") + 2, 200));
}

std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size,
                       const char* what) {
  if (offset + size > bytes.size())
    throw Error(fmt::format("{} is cut short: it has {} bytes, and needs {}", what, bytes.size(),
                            offset + size));
  return bytes.substr(offset, size);
}

/// The text of a GLB, and its binary chunk.
std::pair<std::string_view, std::string_view> split_chunks(std::string_view bytes) {
  const auto word = [&](std::size_t offset) -> std::size_t {
    return value_at<std::uint32_t>(&slice(bytes, offset, 4, "the file").front());
  };
  if (word(4) != 2) throw Error(fmt::format("this is glTF {}, and only 2 can be read", word(4)));
  const std::string_view text = slice(bytes, 20, word(12), "the file");
  const std::size_t next = 20 + text.size();
  if (next + 8 > bytes.size() || !bytes.substr(next + 4).starts_with("BIN")) return {text, {}};
  return {text, slice(bytes, next + 8, word(next), "the file")};
}

Json parse(std::string_view bytes) try {
  std::string storage;
  Json json = Json::parse(decode_text(bytes, storage));
  for (std::vector<std::pair<const Json*, int>> open{{&json, 0}}; !open.empty();) {
    const auto [value, depth] = open.back();
    open.pop_back();
    if (depth > deepest_json)
      throw Error(fmt::format("its JSON is nested over {} deep", deepest_json));
    for (const Json& child : *value)
      if (child.is_structured()) open.emplace_back(&child, depth + 1);
  }
  return json;
} catch (const Json::exception& error) {
  throw Error("not valid JSON: " + cause_of(error));
}

/// Whether an extension leaves the vertices as they are, or changes them in a way that we read.
bool is_readable(const std::string& extension) {
  constexpr std::array starts{"KHR_materials_",  "KHR_texture_",
                              "EXT_texture_",    "MSFT_texture_",
                              "KHR_lights_",     "EXT_lights_",
                              "KHR_node_",       "KHR_animation_",
                              "KHR_xmp",         "EXT_mesh_gpu_instancing",
                              meshopt_extension, quantization_extension};
  return std::ranges::any_of(starts,
                             [&](const char* start) { return extension.starts_with(start); });
}

void check_version_and_extensions(const Json& json) {
  const Json& version = member(member(json, "asset"), "version");
  if (version.is_null()) throw Error("this is no glTF: it has no 'asset' with a 'version'");
  if (!(version.is_string() ? version.get<std::string>() : version.dump()).starts_with('2'))
    throw Error(fmt::format("this is glTF {}, and only 2 can be read", version.dump()));
  for (const Json& name : member(json, "extensionsRequired"))
    if (!name.is_string() || !is_readable(name))
      throw Error(fmt::format("it needs the extension {}, which hem cannot read", name.dump()));
}

/// meshoptimizer aborts on sizes that its codecs do not have, so all are tested first.
std::string decompress(const Json& how, std::string_view packed) {
  const std::size_t size = whole(member(how, "count"));
  const std::size_t stride = whole(member(how, "byteStride"));
  const std::string mode = how.at("mode");
  const std::string filter = how.value("filter", "NONE");
  const bool has_vertices = mode == "ATTRIBUTES";
  const bool is_valid = has_vertices
                            ? stride % 4 == 0 && stride > 0 && stride <= 256
                            : (stride == 2 || stride == 4) &&
                                  (mode == "INDICES" || (mode == "TRIANGLES" && size % 3 == 0));
  const auto unfilter = filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)
                            ? meshopt_decodeFilterOct
                        : filter == "QUATERNION" && stride == 8   ? meshopt_decodeFilterQuat
                        : filter == "EXPONENTIAL" && has_vertices ? meshopt_decodeFilterExp
                                                                  : nullptr;
  constexpr std::size_t best_ratio = 64;
  if (!is_valid || (unfilter == nullptr && filter != "NONE") ||
      size * stride > best_ratio * packed.size())
    throw Error("its compressed data has a mode, filter, stride or count that cannot be");
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const auto decode = has_vertices        ? Decoder(meshopt_decodeVertexBuffer)
                      : mode == "INDICES" ? Decoder(meshopt_decodeIndexSequence)
                                          : Decoder(meshopt_decodeIndexBuffer);
  std::string bytes(size * stride, '\0');
  if (decode(bytes.data(), size, stride, reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0)
    throw Error("its compressed data is damaged");
  if (unfilter != nullptr) unfilter(bytes.data(), size, stride);
  return bytes;
}

}  // namespace

Document::Document(std::string_view bytes, Resources& resources) {
  const auto [text, chunk] =
      bytes.starts_with("glTF") ? split_chunks(bytes) : std::pair(bytes, std::string_view());
  json = parse(text);
  check_version_and_extensions(json);

  // A buffer that only stands in for compressed data is never read.
  std::map<std::size_t, std::string_view> buffers;
  for (const Json& view : member(json, "bufferViews"))
    within("buffer view", views.size(), [&, chunk = chunk] {
      const Json& compression = member(member(view, "extensions"), meshopt_extension);
      const Json& place = compression.is_null() ? view : compression;
      const Json& number = member(place, "buffer");
      if (!buffers.contains(whole(number)))
        buffers[whole(number)] = load_buffer(entry(json, "buffers", number), chunk, resources);
      const std::string_view stored = slice(buffers[whole(number)], whole(place, "byteOffset", 0),
                                            whole(member(place, "byteLength")), "its buffer");
      views.push_back(
          compression.is_null() ? stored : storage_.emplace_back(decompress(compression, stored)));
      largest_view = std::max(largest_view, views.back().size());
    });
}

std::string_view Document::load_buffer(const Json& buffer, std::string_view chunk,
                                       Resources& resources) {
  if (!buffer.contains("uri")) return chunk;
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (uri.starts_with("data:")) return storage_.emplace_back(decode_data_uri(uri));
  const std::optional<Path> file = resources.find(file_of(uri), resources.folder());
  if (!file)
    throw Error(fmt::format(
        "its data, '{}', is missing or outside the model's folder (see --resource-root)",
        printable(uri)));
  return inputs_.emplace_back(files.emplace_back(*file)).bytes();
}

std::string decode_data_uri(std::string_view uri) {
  namespace base64 = boost::beast::detail::base64;
  const std::size_t mark = uri.find(";base64,");
  if (mark == std::string_view::npos) throw Error("a data URI is not in base64");
  std::string text(uri.substr(mark + 8));
  std::erase_if(text, [](char c) { return c == '=' || c == ' ' || c == '\n' || c == '\r'; });
  std::string bytes(text.size(), '\0');
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (read != text.size()) throw Error("a data URI has a character that is not base64");
  bytes.resize(written);
  return bytes;
}

std::string file_of(std::string_view uri) {
  std::string file;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        uri[i] == '%' &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2 &&
        byte != 0;
    file += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  return file;
}

void within(const std::string& place, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", place, error.what()));
  } catch (const Json::exception& error) {
    throw Error(fmt::format("{}: {}", place, cause_of(error)));
  }
}

}  // namespace hem::gltf
