#include <unordered_map>

#include "hem/core/io/codecs.h"
#include "hem/core/io/mtl.h"
#include "hem/core/io/obj_parser.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

using obj::Array;
using obj::Directive;
using obj::Piece;

/// Joins the pieces into one soup, and then gives effect to the directives.
class Assembler {
 public:
  explicit Assembler(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {}

  Model run(Resources& resources) && {
    join_geometry();
    join_corner_channel(channel::uv, Array::uvs, &Piece::uvs,
                        std::ranges::max_element(pieces_, {}, &Piece::uv_width)->uv_width);
    join_corner_channel(channel::normal, Array::normals, &Piece::normals, 3);
    join_colors();
    std::vector<Directive> directives;
    Section base;
    for (const Piece& piece : pieces_) {
      for (const auto& [keyword, text, at] : piece.directives)
        directives.push_back({keyword, text, base + at});
      base = base + Section{count(piece.positions), count(piece.face_ends), piece.lines.size(),
                            count(piece.points)};
      for (const std::string& what : piece.dropped)
        if (model_.dropped.size() < 8) model_.note_dropped(what);
    }
    pieces_ = {};
    read_materials(directives, resources);
    label_faces(directives);
    split_objects(directives);
    return std::move(model_);
  }

 private:
  std::vector<Index> bases(const auto& size_of) const {
    return offsets(count(pieces_),
                   [&](Index i) { return count(std::invoke(size_of, pieces_[i])); });
  }

  void join_geometry() {
    vertex_bases_ = bases(&Piece::positions);
    corner_bases_ = bases([](const Piece& piece) -> auto& { return piece.corners[0]; });
    const std::vector<Index> face_bases = bases(&Piece::face_ends);
    soup_.positions = large_vector<Vec3>(vertex_bases_.back());
    Lists polygons{large_vector<Index>(face_bases.back() + 1),
                   large_vector<Index>(corner_bases_.back())};
    run_tasks(count(pieces_), [&](Index i) {
      const Piece& piece = pieces_[i];
      std::ranges::copy(piece.positions, soup_.positions.begin() + vertex_bases_[i]);
      std::ranges::copy(piece.corners[0], polygons.items.begin() + corner_bases_[i]);
      std::ranges::transform(piece.face_ends, polygons.starts.begin() + face_bases[i] + 1,
                             [&](Index end) { return corner_bases_[i] + end; });
    });
    soup_.faces = Faces(std::move(polygons));
    for (const Piece& piece : pieces_) {
      for (Index line = 0; line < piece.lines.size(); ++line)
        soup_.lines.push_back(piece.lines[line]);
      soup_.points.append_range(piece.points);
    }
  }

  void join_corner_channel(std::string_view name, Array array, std::vector<double> Piece::* values,
                           Index width) {
    if (std::ranges::all_of(pieces_, [&](const Piece& p) { return p.corners[array].empty(); }))
      return;
    Channel& channel = soup_.attributes.set(make_channel(name, Domain::corner, width));
    const std::vector<Index> value_bases = bases(values);
    channel.values = large_vector<double>(std::size_t{value_bases.back()} / 3 * width);
    channel.rows = large_vector<Index>(corner_bases_.back(), none);
    run_tasks(count(pieces_), [&](Index i) {
      const std::vector<double>& numbers = pieces_[i].*values;
      for (std::size_t at = 0; at < numbers.size(); at += 3)
        std::copy_n(&numbers[at], width, &channel.values[(value_bases[i] + at) / 3 * width]);
      std::ranges::copy(pieces_[i].corners[array], channel.rows.begin() + corner_bases_[i]);
    });
  }

  void join_colors() {
    const Index width = std::ranges::max_element(pieces_, {}, &Piece::color_width)->color_width;
    Channel colors = make_channel(channel::color, Domain::vertex, width);
    std::string paint;  // MMRRGGBB in hexadecimal, for each vertex
    for (Index i = 0; i < count(pieces_); ++i) {
      const Piece& piece = pieces_[i];
      std::ranges::remove_copy(piece.polypaint, std::back_inserter(paint), ' ');
      if (!piece.colored.empty()) colors.rows.resize(soup_.vertex_count(), none);
      for (std::size_t k = 0; k < piece.colored.size(); ++k)
        colors.rows[vertex_bases_[i] + piece.colored[k]] =
            colors.add_row({&piece.colors[4 * k], width});
    }
    scale_byte_colors(colors);
    if (colors.rows.empty() && paint.size() == std::size_t{8} * soup_.vertex_count()) {
      std::vector<double> values;
      for (std::size_t at = 0; at < paint.size(); at += 2) {
        unsigned byte = 0;
        std::from_chars(&paint[at], &paint[at + 2], byte, 16);
        if (at % 8 != 0) values.push_back(byte / 255.0);
      }
      colors = make_channel(channel::color, Domain::vertex, 3, std::move(values), Scalar::uint8);
    } else if (!paint.empty()) {
      model_.note_dropped("polypaint");
    }
    if (!colors.rows.empty()) soup_.attributes.set(std::move(colors));
  }

  /// Makes a face channel of the directives with `keyword`. `add_row` is called once for each text.
  void label_faces(std::span<const Directive> directives, std::string_view keyword, Channel labels,
                   const auto& add_row) {
    std::unordered_map<std::string_view, Index> rows{{"", none}};
    Index row = none;
    for (const Directive& directive : directives) {
      if (directive.keyword != keyword) continue;
      labels.rows.resize(directive.at.face, row);
      const auto [entry, is_new] = rows.try_emplace(directive.text);
      if (is_new) entry->second = add_row(labels, directive.text);
      row = entry->second;
    }
    if (rows.size() == 1) return;
    labels.rows.resize(soup_.faces.size(), row);
    soup_.attributes.set(std::move(labels));
  }

  void label_faces(std::span<const Directive> directives) {
    label_faces(directives, "g", make_channel(channel::group, Domain::face, 0),
                [](Channel& groups, std::string_view text) {
                  groups.texts.emplace_back(text);
                  return groups.row_count() - 1;
                });
    label_faces(directives, "s", make_channel(channel::smoothing, Domain::face, 1, Scalar::uint32),
                [](Channel& groups, std::string_view text) {
                  Index number = same_word(text.substr(0, 2), "on") ? 1 : 0;
                  std::from_chars(text.begin(), text.end(), number);
                  return groups.add_row(std::array{static_cast<double>(number)});
                });
    label_faces(directives, "usemtl",
                make_channel(channel::material, Domain::face, 1, Scalar::uint32),
                [&](Channel& materials, std::string_view name) {
                  return materials.add_row(
                      std::array{static_cast<double>(material_named(std::string(name)))});
                });
  }

  void read_materials(std::span<const Directive> directives, Resources& resources) {
    std::vector<std::string_view> statements;
    for (const Directive& directive : directives)
      if (directive.keyword == "mtllib") statements.push_back(directive.text);
    read_material_libraries(statements, resources, model_);
    for (Index i = 0; i < count(model_.materials); ++i) {
      by_name_.emplace(model_.materials[i].name, i);
      by_lower_name_.emplace(lower_case(model_.materials[i].name), i);
    }
  }

  /// One that no library defines is added, with only its name.
  Index material_named(const std::string& name) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
    if (const auto found = by_lower_name_.find(lower_case(name)); found != by_lower_name_.end())
      return found->second;
    model_.materials.push_back({.name = name, .defined = false});
    return count(model_.materials) - 1;
  }

  void split_objects(std::span<const Directive> directives) {
    std::vector<Section> starts(1);
    std::vector<std::string_view> names(1);
    const auto is_empty_up_to = [&](const Section& end) {
      const Section& start = starts.back();
      return start.face == end.face && start.line == end.line && start.point == end.point;
    };
    for (const Directive& directive : directives) {
      if (directive.keyword != "o") continue;
      if (!is_empty_up_to(directive.at)) {
        starts.push_back(directive.at);
        names.emplace_back();
      }
      names.back() = directive.text;
    }
    if (starts.size() > 1 && is_empty_up_to(Section::end_of(soup_))) starts.pop_back();
    const Index vertices = soup_.vertex_count();
    std::vector<Soup> soups = split(std::move(soup_), starts);
    if (sum<Index>(count(soups), [&](Index i) { return soups[i].vertex_count(); }) > vertices)
      model_.note_dropped("the sharing of vertices between objects");
    for (std::size_t i = 0; i < soups.size(); ++i)
      model_.add(std::move(soups[i]), std::string(names[i]));
  }

  std::vector<Piece> pieces_;
  std::vector<Index> vertex_bases_, corner_bases_;
  std::unordered_map<std::string, Index> by_name_, by_lower_name_;  // the defined materials
  Soup soup_;
  Model model_;
};

}  // namespace

Model read_obj(std::string_view bytes, Resources& resources) {
  std::string storage;
  const std::string_view text = decode_text(bytes, storage);
  return text.empty() ? Model{} : Assembler(obj::parse_pieces(text)).run(resources);
}

}  // namespace hem
