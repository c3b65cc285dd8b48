#include <fmt/format.h>

#include <set>

#include "hem/apps/bench/task.h"
#include "hem/apps/cli/console.h"
#include "hem/render/export/save.h"

namespace hem::bench {

std::vector<Task> command_tasks(const Track& track) {
  const auto saved = std::make_shared<std::set<std::string>>();
  const auto run = [&track, saved](std::string_view line, const Model& model) {
    const Index corners = model.parts[0].soup.faces.corner_count();
    std::vector<std::string> words{"timeout", std::to_string(30 + corners / 30'000),
                                   Track::sibling("hem")};
    for (const auto piece : std::views::split(line, ' ')) {
      std::string word(std::from_range, piece);
      if (word.starts_with("in.") && saved->insert(word).second)
        save_model(model, track.file(word));
      std::ranges::replace(word, '_', ' ');
      words.push_back(
          word.starts_with("in.") || word.starts_with("out.") ? track.file(word).string() : word);
    }
    return track.process(words, cli::exit_defects)();
  };
  std::vector<Task> tasks;
  for (const std::string_view line :
       {"check in.obj",
        "check in.obj --solid",
        "check in.ply",
        "check in.off",
        "check in.stl --surface",
        "check in.3mf --surface",
        "check in.glb",
        "repair in.obj -o out.obj",
        "repair in.obj -o out.stl",
        "convert in.obj -o out.ply",
        "convert in.obj -o out.off",
        "convert in.obj -o out.stl",
        "convert in.obj -o out.3mf",
        "export in.obj -o out.glb",
        "export in.obj -o out.glb --attributes tangent",
        "export in.obj -o out.bin --topology strips",
        "export in.obj -o out.json",
        "edit in.obj -o out.ply -e repair_surface -e select_face_0 -e poke",
        "simplify in.obj -o out.ply --ratio 0.1",
        "subdivide in.obj -o out.ply",
        "remesh in.obj -o out.ply",
        "smooth in.obj -o out.ply",
        "compare in.obj in.obj"})
    tasks.push_back(
        {fmt::format("hem {}", line.substr(0, line.find(" -e"))), std::bind_front(run, line)});
  return tasks;
}

}  // namespace hem::bench
