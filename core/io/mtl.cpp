#include "hem/core/io/mtl.h"

#include <fmt/core.h>

#include <algorithm>

#include "hem/core/base/error.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

constexpr std::array<std::pair<std::string_view, std::optional<Vec3> Material::*>, 2> colors{
    {{"Kd", &Material::color}, {"Ke", &Material::emission}}};

constexpr std::array<std::pair<std::string_view, std::optional<double> Material::*>, 4> factors{
    {{"d", &Material::opacity},
     {"Ns", &Material::shininess},
     {"Pr", &Material::roughness},
     {"Pm", &Material::metallic}}};

constexpr std::array<std::pair<std::string_view, TextureRole>, 13> maps{
    {{"map_Kd", TextureRole::color},
     {"map_d", TextureRole::opacity},
     {"map_opacity", TextureRole::opacity},
     {"map_Ke", TextureRole::emission},
     {"norm", TextureRole::normal},
     {"map_Kn", TextureRole::normal},
     {"bump", TextureRole::bump},
     {"map_bump", TextureRole::bump},
     {"map_Pr", TextureRole::roughness},
     {"map_Pm", TextureRole::metallic},
     {"disp", TextureRole::other},
     {"decal", TextureRole::other},
     {"refl", TextureRole::other}}};

template <class Table>
const auto* look_up(const Table& table, std::string_view keyword) {
  const auto found =
      std::ranges::find_if(table, [&](const auto& row) { return same_word(row.first, keyword); });
  return found == table.end() ? nullptr : &found->second;
}

bool is_number(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789+-.,eE") == std::string_view::npos &&
         word.find_first_of("0123456789") != std::string_view::npos;
}

/// Up to three numbers.
std::vector<double> read_numbers(Scanner& in) {
  std::vector<double> numbers;
  while (numbers.size() < 3 && is_number(Scanner(in).word())) numbers.push_back(in.number());
  return numbers;
}

/// Options come first; all the rest is the file's name, spaces included.
Texture read_texture(std::string_view keyword, TextureRole role, Scanner& in) {
  constexpr std::array with_word{"-blendu",  "-blendv", "-cc",        "-clamp",
                                 "-imfchan", "-type",   "-colorspace"};
  constexpr std::array with_numbers{"-o", "-s", "-t", "-mm", "-bm", "-boost", "-texres"};
  Texture texture{.role = role};
  for (;;) {
    const std::string_view option = Scanner(in).word();
    const auto is_option = [&](const char* known) { return same_word(option, known); };
    if (std::ranges::any_of(with_word, is_option)) {
      in.word();
      const bool on = same_word(in.word(), "on");
      if (is_option("-clamp")) texture.clamped = on;
    } else if (std::ranges::any_of(with_numbers, is_option)) {
      in.word();
      const std::vector<double> numbers = read_numbers(in);
      for (int k = 0; k < std::min<int>(2, static_cast<int>(numbers.size())); ++k) {
        if (is_option("-s")) texture.scale[k] = numbers[k];
        if (is_option("-o")) texture.offset[k] = numbers[k];
      }
    } else {
      break;
    }
  }
  texture.statement = std::string(keyword.begin(), in.remaining().begin());
  texture.reference = in.rest_of_line();
  return texture;
}

/// Reads the statements of one material, up to the next.
void read_statements(Scanner& in, Material& material) {
  std::optional<double> transparency;
  for (; in.seek_word() && !same_word(Scanner(in).word(), "newmtl"); in.skip_line()) {
    const std::string_view statement = Scanner(in).rest_of_line();
    const std::string_view keyword = in.word();
    const TextureRole* role = look_up(maps, keyword);
    if (role != nullptr || same_word(keyword.substr(0, 4), "map_")) {
      Texture texture = read_texture(keyword, role != nullptr ? *role : TextureRole::other, in);
      if (!texture.reference.empty()) material.textures.push_back(std::move(texture));
      continue;
    }
    const std::vector<double> numbers = read_numbers(in);
    if (const auto* color = look_up(colors, keyword); color != nullptr && !numbers.empty()) {
      material.** color = numbers.size() == 3 ? Vec3(numbers.data()) : Vec3::Constant(numbers[0]);
    } else if (const auto* factor = look_up(factors, keyword);
               factor != nullptr && !numbers.empty()) {
      material.** factor = numbers[0];
    } else if (same_word(keyword, "Tr") && !numbers.empty()) {
      transparency = numbers[0];
    } else {
      material.other_statements.emplace_back(statement);
    }
  }
  // Some exporters write opacity as Tr, and nobody means a material to be invisible.
  if (!material.opacity && transparency)
    material.opacity = *transparency >= 1 ? 1 : 1 - *transparency;
}

void read_library(const Path& file, std::set<std::string>& names, Resources& resources,
                  Model& model) try {
  const InputFile input(file);
  std::string storage;
  for (Scanner in(decode_text(input.bytes(), storage)); in.seek_word();) {
    if (!same_word(in.word(), "newmtl")) {
      in.skip_line();
      continue;
    }
    Material material{.name = std::string(in.rest_of_line())};
    read_statements(in, material);
    if (!names.insert(material.name).second) continue;
    for (Texture& texture : material.textures) resources.load(texture, file.parent_path(), model);
    model.materials.push_back(std::move(material));
  }
} catch (const Error& error) {
  throw Error(fmt::format("{}: {}", printable(file.filename().string()), error.what()));
}

/// The names in a statement, which may have spaces in them, escaped or not. Each ends at ".mtl".
std::vector<std::string> library_names(std::string_view statement) {
  std::vector<std::string> names(1);
  for (std::size_t i = 0; i < statement.size(); ++i) {
    std::string& name = names.back();
    const bool is_blank = statement[i] == ' ' || statement[i] == '\t';
    if (is_blank && same_word(Path(name).extension().string(), ".mtl")) {
      names.emplace_back();
    } else if (statement.substr(i, 2) != "\\ " && statement[i] != '"' &&
               !(is_blank && name.empty())) {
      name += statement[i];
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.empty() || name[0] == '#'; });
  return names;
}

/// The name of a model's library, without what a statement would give a meaning.
Path library_for(const Path& model) {
  std::string name = printable(model.stem().string());
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool is_separator =
        name[i] == ' ' && (i == 0 || lower_case(name.substr(0, i)).ends_with(".mtl"));
    if (is_separator || name[i] == '#' || name[i] == '"' || name[i] == '\\') name[i] = '_';
  }
  return name + ".mtl";
}

std::string format_material(const Material& material, Companions& companions) {
  std::string text = fmt::format("\nnewmtl {}\n", printable(material.name));
  for (const auto& [keyword, member] : colors)
    if (const std::optional<Vec3>& color = material.*member)
      text += fmt::format("{} {} {} {}\n", keyword, color->x(), color->y(), color->z());
  for (const auto& [keyword, member] : factors)
    if (const std::optional<double>& factor = material.*member)
      text += fmt::format("{} {}\n", keyword, *factor);
  for (const std::string& statement : material.other_statements)
    text += printable(statement) + '\n';
  for (const Texture& texture : material.textures)
    text += fmt::format("{} {}\n", printable(texture.statement), companions.place(texture));
  return text;
}

}  // namespace

void read_material_libraries(std::span<const std::string_view> statements, Resources& resources,
                             Model& model) {
  std::set<std::string> libraries;  // some files name theirs again for each object
  std::set<std::string> materials;
  for (const std::string_view statement : statements)
    for (const std::string& name : library_names(statement)) {
      if (!libraries.insert(name).second) continue;
      if (const std::optional<Path> file = resources.find(name, resources.folder()))
        read_library(*file, materials, resources, model);
      else
        model.missing.push_back({name, true});
    }
}

std::vector<std::string> write_material_library(const Model& model, Companions& companions) {
  std::string text;
  for (const Material& material : model.materials)
    if (material.defined) text += format_material(material, companions);
  std::vector<std::string> libraries;
  if (!text.empty()) {
    // The first line lets a later save of the same model, and no other, replace this file.
    const std::string mark = fmt::format("# Materials of {}, written by hem\n",
                                         printable(companions.output().filename().string()));
    libraries.push_back(companions.place(library_for(companions.output()), mark + text, mark));
  }
  for (const MissingResource& missing : model.missing)
    if (missing.is_material_library) libraries.push_back(printable(missing.reference));
  return libraries;
}

}  // namespace hem
