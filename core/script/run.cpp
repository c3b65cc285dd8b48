#include "hem/core/script/run.h"

#include "hem/core/base/strings.h"
#include "hem/core/edit/kit.h"
#include "hem/core/script/commands.h"
#include "hem/core/script/mending.h"
#include "hem/core/script/select.h"

namespace hem::edit {
namespace {

std::string help(Words& words) {
  if (words.take("select")) return std::string(select_help);
  const Command* wanted = find_command(words.next());
  std::string text;
  const auto add = [&](std::string_view usage, std::string_view what) {
    text += fmt::format("{:<34}{}\n", usage, what);
  };
  if (wanted == nullptr)
    add("select ...", "Choose what the commands below act on; see 'help select'");
  for (const Command& command : commands())
    if (wanted == nullptr || wanted == &command) add(command.usage(), command.help);
  if (wanted == nullptr) {
    add("repair [surface|solid]", "Mend all defects");
    add("mend KIND [N]", "Mend the defects of one kind, or the N-th of them");
    add("undo, redo", "Take the last edit back, or make it again");
  }
  text.pop_back();
  return text;
}

std::vector<double> parse_numbers(const Command& command, Words& words) {
  const std::vector<Parameter>& parameters = command.parameters;
  std::vector<double> numbers;
  std::vector<double> axis;
  const auto take_axis = [&] {
    for (std::size_t k = 0; k < 3 && axis.empty(); ++k)
      if (words.take(std::array{"x", "y", "z"}[k])) {
        axis.resize(3);
        axis[k] = 1;
      }
  };
  const bool has_axis = std::ranges::contains(parameters, Parameter::Unit::axis, &Parameter::unit);
  for (const Parameter& parameter : parameters) {
    if (has_axis) take_axis();
    if (parameter.unit == Parameter::Unit::axis && !axis.empty()) break;
    if (words.empty() && !parameter.fallback)
      refuse("{} is missing, as in '{}'", parameter.name, command.usage());
    numbers.push_back(words.empty() ? *parameter.fallback : words.number());
  }
  numbers.append_range(axis);
  words.require_end();
  return numbers;
}

void apply(Document::Step& step, const Command& command, std::span<const double> numbers) {
  if (command.reshape != nullptr) return command.reshape(step, numbers);
  if (step.choice.by_part.empty()) refuse("nothing is selected");
  Box box;
  for (const auto& [part, selection] : step.choice.by_part) {
    const Soup& soup = step.document.body(part).arrays();
    for (const Index vertex : vertices_of(soup, selection)) box.extend(soup.positions[vertex]);
  }
  // Among several parts, one that has nothing for a command to do is no reason to refuse it.
  std::optional<Refusal> refusal;
  std::map<Index, Selection> results;
  for (const auto& [part, selection] : step.choice.by_part) {
    tell(step.progress, command.name,
         static_cast<double>(results.size()) / step.choice.by_part.size());
    Mesh& mesh = step.mesh(part);
    try {
      results[part] = all_or_nothing(
          mesh, [&] { return command.run({mesh, selection, numbers, box.center()}); });
    } catch (const NothingToDo& idle) {
      refusal = idle;
    }
  }
  if (results.empty()) throw Refusal(*refusal);
  step.choice.kind = results.begin()->second.kind;
  for (auto& [part, selection] : results)
    selection = converted(step.mesh(part), selection, step.choice.kind);
  step.choice.by_part = std::move(results);
}

std::string describe(const Defects& flaws) {
  for (const DefectKind kind : defect_kinds)
    if (!flaws[kind].empty()) {
      const Vec3 at = flaws[kind][0].position;
      return fmt::format("this leaves {}, the first at ({:.6g}, {:.6g}, {:.6g})", flaws.summary(),
                         at.x(), at.y(), at.z());
    }
  return {};
}

Document::Action parse_action(std::string_view verb, Words& words) {
  if (const Command* command = find_command(verb))
    return [command, numbers = parse_numbers(*command, words)](Document::Step& step) {
      apply(step, *command, numbers);
    };
  if (same_name(verb, "repair")) {
    const Goal goal = !words.take("surface") && words.take("solid") ? Goal::solid : Goal::surface;
    return [goal](Document::Step& step) { repair_parts(step, goal); };
  }
  if (!same_name(verb, "mend")) refuse("there is no such command; 'help' lists them");
  const DefectKind kind = words.defect_kind();
  const std::optional<Index> number = words.index_if_any();
  return [kind, number](Document::Step& step) { mend_defects(step, kind, number); };
}

}  // namespace

Reply run_command(Document& document, std::string_view line, const Progress& progress) {
  const std::string tame = plain_line(line);
  Words words(tame);
  const std::string_view verb = words.next();
  const std::string text(Scanner(tame).rest_of_line());
  try {
    if (verb.empty()) return {};
    if (same_name(verb, "help")) return {help(words)};
    if (same_name(verb, "select")) {
      Words ahead = words;
      const bool stands_alone = ahead.take("vertex") || ahead.take("edge") || ahead.take("face");
      document.choose(parse_choice(document, words), text, stands_alone);
      return {};
    }
    if (same_name(verb, "undo") || same_name(verb, "redo")) {
      words.require_end();
      if (same_name(verb, "undo"))
        document.undo();
      else
        document.redo(progress);
      return {};
    }
    Document::Action action = parse_action(verb, words);
    words.require_end();
    const Defects flaws = document.perform(text, std::move(action), progress);
    std::vector<std::string> notes = document.take_notes();
    if (!flaws.empty()) notes.push_back(describe(flaws));
    return {.warning = fmt::format("{}", fmt::join(notes, "; "))};
  } catch (const Refusal& refusal) {
    refuse("{}: {}", printable(verb.substr(0, 40)), refusal.what());
  }
}

void for_each_line(std::string_view bytes,
                   const std::function<void(Index, std::string_view)>& visit) {
  std::string storage;
  Scanner in(decode_text(bytes, storage));
  for (Index number = 1; !in.remaining().empty(); ++number) {
    const std::string_view rest = in.remaining();
    visit(number, rest.substr(0, rest.find_first_of("\r\n")));
    in.skip_line();
  }
}

}  // namespace hem::edit
