#include "hem/apps/cli/items.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "hem/core/io/format.h"

namespace hem::cli {
namespace {

namespace fs = std::filesystem;

Path real_path(const Path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path), ignored);
}

/// Hidden files and folders stay out, and so do the outputs of an earlier run. A folder that cannot
/// be read is an item that fails, or a check would pass over it in silence.
void add_folder(const Path& folder, const Path& mirror, const Path& out_dir,
                std::vector<Item>& items) {
  std::error_code failure;
  const std::set<fs::directory_entry> entries(fs::directory_iterator(folder, failure), {});
  if (failure) items.push_back({folder, mirror, failure.message()});
  for (const fs::directory_entry& entry : entries) {
    const Path name = entry.path().filename();
    std::error_code ignored;
    if (name.string().starts_with('.')) continue;
    if (!entry.is_directory(ignored)) {
      if (names_a_model(name)) items.push_back({entry.path(), mirror / name});
    } else if (!entry.is_symlink(ignored) && !fs::equivalent(entry, out_dir, ignored)) {
      add_folder(entry, mirror / name, out_dir, items);
    }
  }
}

void change_extensions(std::vector<Item>& items, const std::string& format) {
  const auto renamed = [&](Path path) { return path.replace_extension(format); };
  std::map<Path, std::set<Path>> extensions;
  for (const Item& item : items) extensions[renamed(item.output)].insert(item.output.extension());
  for (Item& item : items)
    item.output = extensions[renamed(item.output)].size() > 1
                      ? Path(item.output.string() + '.' + format)
                      : renamed(item.output);
}

void refuse_clashes(std::vector<Item>& items, std::size_t levels) {
  std::set<Path> inputs;
  for (const Item& item : items) inputs.insert(real_path(item.input));
  std::map<Path, Path> owners;
  for (Item& item : items)
    for (const Path& file : files_of(item.output, levels)) {
      const Path real = real_path(file);
      if (const auto [owner, is_new] = owners.try_emplace(real, item.input); !is_new)
        item.obstacle =
            fmt::format("{} is the output of {} already", file.string(), owner->second.string());
      if (inputs.contains(real) && real != real_path(item.input))
        item.obstacle = file.string() + " is another input";
    }
}

}  // namespace

std::vector<Path> files_of(const Path& output, std::size_t levels) {
  if (levels == 0) return {output};
  std::vector<Path> files;
  for (std::size_t level = 0; level < levels; ++level)
    files.push_back(Path(output).replace_filename(
        fmt::format("{}_LOD{}{}", output.stem().string(), level, output.extension().string())));
  return files;
}

std::vector<Item> list_items(const Batch& batch) {
  std::vector<Item> items;
  for (const Path& input : batch.inputs) {
    if (std::error_code ignored; !fs::is_directory(input, ignored)) {
      items.push_back({input, batch.out_dir / input.filename()});
      continue;
    }
    const std::size_t before = items.size();
    add_folder(input, batch.out_dir, batch.out_dir, items);
    if (items.size() == before)
      items.push_back({input, batch.out_dir / input.filename(), "the folder holds no model"});
  }
  if (batch.out_dir.empty()) {
    for (Item& item : items) item.output.clear();
    return items;
  }
  if (!batch.format.empty()) change_extensions(items, batch.format);
  refuse_clashes(items, batch.levels);
  return items;
}

}  // namespace hem::cli
