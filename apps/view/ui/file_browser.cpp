#include "hem/apps/view/ui/file_browser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "hem/apps/view/ui/theme.h"
#include "hem/core/base/strings.h"

namespace hem::view {

namespace fs = std::filesystem;

FileBrowser::FileBrowser(const Path& suggestion, std::vector<std::string> extensions, bool writes)
    : extensions_(std::move(extensions)), writes_(writes) {
  enter(suggestion.has_parent_path() ? suggestion.parent_path() : ".");
  if (writes) set_name(suggestion.filename().string());
}

void FileBrowser::set_name(const std::string& name) {
  typed_[name.copy(typed_.data(), typed_.size() - 1)] = '\0';
  to_replace_.clear();
  complaint_.clear();
}

void FileBrowser::enter(const Path& folder) {
  std::error_code failure;
  folder_ = fs::weakly_canonical(folder, failure);
  names_ = {"../"};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, failure)) {
    const std::string name = entry.path().filename().string();
    const auto is_its = [&](const std::string& extension) {
      return same_word(entry.path().extension().string(), extension);
    };
    if (name.starts_with('.')) continue;
    if (entry.is_directory(failure))
      names_.push_back(name + '/');
    else if (std::ranges::any_of(extensions_, is_its))
      names_.push_back(name);
  }
  std::ranges::sort(names_.begin() + 1, names_.end(), {}, [](const std::string& name) {
    return std::pair(!name.ends_with('/'), std::string_view(name));
  });
}

std::optional<Path> FileBrowser::choose() {
  std::error_code ignored;
  Path file = folder_ / typed_.data();
  wants_keys_ = true;
  if (fs::is_directory(file, ignored)) {
    enter(file);
    set_name("");
    return std::nullopt;
  }
  if (writes_ && !file.has_extension()) file += extensions_[0];
  const bool exists = fs::exists(file, ignored);
  if (writes_ ? !exists || std::exchange(to_replace_, file) == file : exists) return file;
  complaint_ = fmt::format(fmt::runtime(writes_ ? "{} exists. Replace it?" : "There is no {}."),
                           printable(file.filename().string()));
  return std::nullopt;
}

std::optional<Path> FileBrowser::draw() {
  bool is_chosen = false;
  text(printable(folder_.string()), dim_color);
  ImGui::BeginChild("files", {em(30), em(14)}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  std::string clicked;
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(names_.size())); clipper.Step();)
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      if (row(i, printable(names_[i]), names_[i] == typed_.data())) clicked = names_[i];
  ImGui::EndChild();
  if (clicked.ends_with('/'))
    enter(folder_ / clicked);
  else if (clicked == typed_.data())
    is_chosen = !clicked.empty() && !writes_;
  else if (!clicked.empty())
    set_name(clicked);

  if (std::exchange(wants_keys_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(30));
  is_chosen |= ImGui::InputTextWithHint("##name", "A name, or a whole path", typed_.data(),
                                        typed_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  if (ImGui::IsItemEdited()) set_name(typed_.data());
  if (complaint_.empty())
    text(fmt::format("{}", fmt::join(extensions_, "  ")), dim_color);
  else
    text(complaint_, warning_color);
  is_chosen |= toggle_button(!writes_              ? "Open"
                             : to_replace_.empty() ? "Save"
                                                   : "Replace",
                             true, em(6));
  return is_chosen ? choose() : std::nullopt;
}

}  // namespace hem::view
