#include <fmt/core.h>

#include "hem/core/base/error.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/text.h"
#include "hem/core/soup/positions.h"

namespace hem {
namespace {

constexpr std::size_t header_size = 84;
constexpr std::size_t record_size = 50;
constexpr std::uint16_t color_flag = 0x8000;

/// Triangles on one vertex for each distinct position, from the position of each corner.
template <class PointAt>
Soup weld_corners(Index corners, const PointAt& point) {
  Partition vertices(first_at_same_position(corners, point));
  return {.positions = tabulate<Vec3>(vertices.size(),
                                      [&](Index v) {
                                        const auto& p = point(vertices.leaders[v]);
                                        return Vec3(p[0], p[1], p[2]);
                                      }),
          .faces = Faces::from_triangles(std::move(vertices.class_of))};
}

/// Face colours, five bits each. VisCAM and SolidView set the top bit where there is one, with blue
/// lowest; Materialise has "COLOR=" in the header, clears that bit, and puts red lowest.
void read_colors(std::string_view bytes, Soup& soup) {
  const bool is_materialise = bytes.substr(0, 80).contains("COLOR=");
  const auto word = [&](Index face) {
    return value_at<std::uint16_t>(bytes.data() + header_size + record_size * face + 48);
  };
  const auto has_color = [&](Index face) { return (word(face) >= color_flag) != is_materialise; };
  if (!any_index(soup.faces.size(), [&](Index face) { return word(face) != 0 && has_color(face); }))
    return;
  Channel& colors = soup.attributes.set(make_channel(channel::color, Domain::face, 3));
  std::vector<Index> row_of(color_flag, none);
  for (Index face = 0; face < soup.faces.size(); ++face) {
    const unsigned bits = word(face) % color_flag;
    if (has_color(face) && row_of[bits] == none) {
      std::array rgb{(bits >> 10) / 31.0, (bits >> 5 & 31) / 31.0, (bits & 31) / 31.0};
      if (is_materialise) std::swap(rgb[0], rgb[2]);
      row_of[bits] = colors.add_row(rgb);
    }
    colors.rows.push_back(has_color(face) ? row_of[bits] : none);
  }
}

Model read_binary(std::string_view bytes) {
  if (bytes.size() < header_size)
    throw Error(fmt::format("offset {}: the file ends within its header", bytes.size()));
  const std::size_t present = (bytes.size() - header_size) / record_size;
  const bool is_whole = (bytes.size() - header_size) % record_size == 0;
  std::size_t faces = value_at<std::uint32_t>(bytes.data() + 80);
  if (faces == 0 && is_whole) faces = present;  // writers that stream never fill in the count
  if (faces > present)
    throw Error(fmt::format("offset {}: the file is cut short: it ends after {} of {} triangles",
                            bytes.size(), present, faces));
  if (faces > none / 6) throw Error(fmt::format("offset 80: {} triangles are too many", faces));
  Soup soup = weld_corners(static_cast<Index>(3 * faces), [&](Index corner) {
    return value_at<std::array<float, 3>>(bytes.data() + header_size + record_size * (corner / 3) +
                                          std::size_t{12} * (1 + corner % 3));
  });
  soup.precision = Scalar::float32;
  read_colors(bytes, soup);
  Model model = make_model(std::move(soup));
  if (present > faces)
    model.note_dropped(fmt::format("{} bytes after the last triangle that the header counts",
                                   bytes.size() - header_size - record_size * faces));
  return model;
}

struct TextPiece {
  std::vector<Vec3> corners;
  std::vector<std::pair<Index, std::string_view>> solids;  // first triangle and name
};

TextPiece read_piece(Scanner in) {
  TextPiece piece;
  std::size_t facet_start = 0;
  bool in_facet = false;
  while (in.seek_word()) {
    const std::string_view word = in.word();
    if (same_word(word, "vertex")) {
      piece.corners.push_back(read_point(in));
      in_facet = true;
    } else if (same_word(word, "facet")) {
      in_facet = true;
    } else if (in_facet && (same_word(word, "endloop") || same_word(word, "endfacet"))) {
      if (const std::size_t size = piece.corners.size() - facet_start; size != 3)
        in.fail(fmt::format("a facet has {} vertices, not 3", size));
      facet_start = piece.corners.size();
      in_facet = false;
    } else if (same_word(word, "solid") || same_word(word, "endsolid")) {
      // The name takes the rest of the line, unless the whole file is on it.
      const std::string_view rest = Scanner(in).rest_of_line();
      const std::string_view name = rest.substr(0, rest.find("facet normal"));
      if (word.size() == 5) piece.solids.emplace_back(count(piece.corners) / 3, name);
      in.advance(static_cast<std::size_t>(name.end() - in.remaining().begin()));
    }
  }
  if (in_facet) in.fail("the file is cut short: it ends within a facet");
  return piece;
}

/// All solids make one part, as they are often patches of one surface. Their names become groups.
Model read_text(std::string_view text) {
  const std::vector<std::string_view> texts = split_for_threads(
      text, [](std::string_view line) { return same_word(Scanner(line).word(), "endfacet"); });
  std::vector<TextPiece> pieces(texts.size());
  run_tasks(count(texts), [&](Index i) { pieces[i] = read_piece({text, texts[i]}); });

  std::vector<Vec3> corners;
  reserve_large(corners,
                sum<std::size_t>(count(pieces), [&](Index i) { return pieces[i].corners.size(); }));
  Channel groups = make_channel(channel::group, Domain::face, 0);
  for (TextPiece& piece : pieces) {
    for (const auto& [first, name] : piece.solids) {
      groups.rows.resize(corners.size() / 3 + first, groups.row_count() - 1);
      groups.texts.emplace_back(name);
    }
    corners.append_range(piece.corners);
    piece = {};
  }
  Model model =
      make_model(weld_corners(count(corners), [&](Index c) -> const Vec3& { return corners[c]; }));
  model.is_text = true;
  if (groups.texts.size() == 1) model.parts[0].name = groups.texts[0];
  if (groups.texts.size() > 1) {
    groups.rows.resize(corners.size() / 3, groups.row_count() - 1);
    model.parts[0].soup.attributes.set(std::move(groups));
  }
  return model;
}

Vec3 facet_normal(const Soup& soup, Index face) {
  const Vec3 normal = soup.area_vector(face).normalized();
  return is_finite(normal) ? normal : Vec3::Zero();
}

void write_binary(const Soup& soup, OutputFile& file) {
  std::string header = "Binary STL, written by hem";
  header.resize(80, ' ');
  const Index faces = soup.faces.size();
  file.write(header.append(bytes_of(&faces)));
  const Channel* colors = soup.attributes.find(channel::color, Domain::face);
  file.write_each(faces, [&](Index face, std::string& out) {
    for (const Index vertex : soup.faces[std::min(face + 8, faces - 1)])
      __builtin_prefetch(&soup.positions[vertex]);
    struct {
      std::array<Eigen::Vector3f, 4> vectors;
      std::uint16_t color = 0;
    } record;
    record.vectors[0] = facet_normal(soup, face).cast<float>();
    for (Index k = 0; k < 3; ++k)
      record.vectors[k + 1] = soup.corner_position(3 * face + k).cast<float>();
    if (colors != nullptr && !colors->at(face).empty()) {
      record.color = 1;  // ends up as the flag
      for (const double value : colors->at(face).first(3))
        record.color = static_cast<std::uint16_t>(record.color << 5 |
                                                  std::lround(31 * std::clamp(value, 0.0, 1.0)));
    }
    out += bytes_of(&record).substr(0, record_size);
  });
}

void write_text(const Part& part, OutputFile& file) {
  const Soup& soup = part.soup;
  const Channel* groups = soup.attributes.find(channel::group, Domain::face);
  const auto row = [&](Index face) { return groups == nullptr ? none : groups->rows[face]; };
  const auto name = [&](Index face) {
    return printable(row(face) == none ? part.name : groups->texts[row(face)]);
  };
  file.write_each(soup.faces.size(), [&](Index face, std::string& out) {
    if (face == 0 || row(face) != row(face - 1)) out += "solid " + name(face) + '\n';
    out += "facet normal";
    append_numbers(out, facet_normal(soup, face).cast<float>().eval());
    out += "\n outer loop";
    for (const Index vertex : soup.faces[face])
      append_numbers(out += "\n  vertex", soup.positions[vertex]);
    out += "\n endloop\nendfacet\n";
    if (face + 1 == soup.faces.size() || row(face) != row(face + 1))
      out += "endsolid " + name(face) + '\n';
  });
}

}  // namespace

Model read_stl(std::string_view bytes) {
  // Binary files may start with "solid" too, so their size and their zero bytes decide.
  const bool has_binary_size =
      bytes.size() >= header_size &&
      bytes.size() == header_size + record_size * value_at<std::uint32_t>(bytes.data() + 80);
  std::string storage;
  const std::string_view text = has_binary_size ? "" : decode_text(bytes, storage);
  const std::string_view start = text.substr(0, 512);
  const bool is_text =
      !start.contains('\0') &&
      std::ranges::any_of(std::array{"solid", "facet"}, [&](std::string_view word) {
        return !std::ranges::search(start, word, {}, to_lower).empty();
      });
  return is_text ? read_text(text) : read_binary(bytes);
}

void write_stl(const Model& model, OutputFile& file) {
  model.is_text ? write_text(model.parts[0], file) : write_binary(model.parts[0].soup, file);
}

}  // namespace hem
