#include "hem/core/io/resources.h"

#include <fmt/core.h>

#include <algorithm>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"

namespace hem {
namespace {

namespace fs = std::filesystem;

Path as_path(std::string_view reference) {
  if (reference.size() >= 2 && reference.starts_with('"') && reference.ends_with('"'))
    reference = reference.substr(1, reference.size() - 2);
  std::string text(reference);
  std::ranges::replace(text, '\\', '/');
  return text;
}

bool is_below(const Path& file, const Path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

bool is_image(const Path& file) {
  constexpr std::array extensions{".png",  ".jpg", ".jpeg", ".tga",  ".bmp", ".gif", ".tif",
                                  ".tiff", ".dds", ".psd",  ".webp", ".exr", ".hdr", ".ktx2"};
  return std::ranges::any_of(
      extensions, [&](const char* e) { return same_word(file.extension().string(), e); });
}

/// `folder / relative`, with each name that is not there replaced by one in another letter case.
Path match_case(Path folder, const Path& relative) {
  std::error_code ignored;
  for (const Path& name : relative) {
    Path next = folder / name;
    if (!fs::exists(next, ignored))
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
        if (same_word(entry.path().filename().string(), name.string())) next = entry.path();
    folder = next;
  }
  return folder;
}

bool holds(const Path& file, std::string_view bytes) {
  std::error_code ignored;
  return fs::file_size(file, ignored) == bytes.size() && InputFile(file).bytes() == bytes;
}

}  // namespace

Resources::Resources(const Path& model, const Path& resource_root)
    : folder_(fs::weakly_canonical(fs::absolute(model).parent_path())) {
  std::error_code failure;
  if (!resource_root.empty()) root_ = fs::canonical(resource_root, failure);
  if (failure) throw Error(fmt::format("{}: {}", resource_root.string(), failure.message()));
}

bool Resources::may_read(const Path& file) const {
  if (is_below(file, folder_) || is_below(file, root_)) return true;
  const std::string sibling = file.lexically_relative(folder_.parent_path()).begin()->string();
  return is_image(file) && (same_word(sibling, "textures") || same_word(sibling, "materials"));
}

std::optional<Path> Resources::find(std::string_view reference, const Path& from) const {
  // The path as written, and then ever shorter ends of it, in each place that may hold it.
  for (Path path = as_path(reference); !path.empty();
       path = path.lexically_relative(*path.begin())) {
    for (const Path& folder : {from, folder_, root_, match_case(folder_, "textures"),
                               match_case(folder_.parent_path(), "textures"),
                               match_case(folder_.parent_path(), "materials")}) {
      if (folder.empty()) continue;
      std::error_code failure;
      Path file = fs::canonical(match_case(folder, path), failure);
      if (!failure && fs::is_regular_file(file) && may_read(file)) return file;
    }
    if (!path.has_parent_path() || path == path.root_path()) break;
  }
  return std::nullopt;
}

void Resources::load(Texture& texture, const Path& from, Model& model) {
  try {
    if (const std::optional<Path> file = find(texture.reference, from)) {
      auto& image = images_[*file];
      if (!image) image = std::make_shared<const std::string>(InputFile(*file).bytes());
      texture.bytes = image;
      return;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): unreadable is as good as missing
  }
  if (std::ranges::count(model.missing, texture.reference, &MissingResource::reference) == 0)
    model.missing.push_back({texture.reference});
}

std::string Companions::place(const Path& wanted, std::string_view bytes,
                              std::string_view own_mark) {
  for (int attempt = 0;; ++attempt) {
    std::string name = attempt == 0 ? wanted.string()
                                    : fmt::format("{}-{}{}", wanted.stem().string(), attempt,
                                                  wanted.extension().string());
    const Path file = output_.parent_path() / name;
    if (const auto found = placed_.find(name); found != placed_.end()) {
      if (found->second == bytes) return name;
      continue;
    }
    if (name == output_.filename()) continue;
    if (!holds(file, bytes)) {
      const fs::file_status status = fs::symlink_status(file);
      const bool is_own = !own_mark.empty() && fs::is_regular_file(status) &&
                          InputFile(file).bytes().starts_with(own_mark);
      if (fs::exists(status) && !is_own) continue;
      outputs_.create(file).write(bytes);
    }
    placed_[name] = bytes;
    return name;
  }
}

std::string Companions::place(const Texture& texture) {
  if (!texture.bytes) return printable(texture.reference);
  const Path path = as_path(printable(texture.reference)).lexically_normal();
  const bool is_in_reach = path.is_relative() && !path.empty() && *path.begin() != "..";
  if (is_in_reach && holds(output_.parent_path() / path, *texture.bytes)) return path.string();
  return place(path.has_filename() ? path.filename() : "texture", *texture.bytes);
}

}  // namespace hem
