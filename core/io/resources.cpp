#include "hem/core/io/resources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hem/core/base/error.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

namespace fs = std::filesystem;

bool is_below(const Path& file, const Path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

bool is_image(const Path& file) {
  constexpr std::array extensions{".png",  ".jpg", ".jpeg", ".tga",  ".bmp", ".gif", ".tif",
                                  ".tiff", ".dds", ".psd",  ".webp", ".exr", ".hdr", ".ktx2"};
  return std::ranges::any_of(
      extensions, [&](const char* e) { return same_word(file.extension().string(), e); });
}

}  // namespace

Path as_path(std::string_view reference) {
  if (reference.size() >= 2 && reference.starts_with('"') && reference.ends_with('"'))
    reference = reference.substr(1, reference.size() - 2);
  std::string text(reference);
  std::ranges::replace(text, '\\', '/');
  return text;
}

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

/// `folder / relative`, with each name that is not there replaced by one in another letter case.
Path Resources::match_case(Path folder, const Path& relative) {
  std::error_code ignored;
  for (const Path& name : relative) {
    const Path parent = std::exchange(folder, folder / name);
    if (fs::exists(folder, ignored)) continue;
    const auto [known, is_new] = listings_.try_emplace(parent);
    std::map<std::string, Path>& listing = known->second;
    if (is_new)
      for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
        Path& spelled = listing[lower_case(entry.path().filename().string())];
        spelled = std::max(spelled, entry.path());  // whatever their order in the folder
      }
    if (const auto found = listing.find(lower_case(name.string())); found != listing.end())
      folder = found->second;
  }
  return folder;
}

std::optional<Path> Resources::find(std::string_view reference, const Path& from) {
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
  if (missing_.insert(texture.reference).second) model.missing.push_back({texture.reference});
}

}  // namespace hem
