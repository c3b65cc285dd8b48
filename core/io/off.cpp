#include <fmt/core.h>

#include "hem/core/io/codecs.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

/// Collects colours of three or four numbers, which not every element need have.
class ColorColumn {
 public:
  void add(std::span<const double> numbers) {
    rows_.push_back(numbers.size() < 3 ? none : count(values_) / 4);
    if (numbers.size() < 3) return;
    values_.insert(values_.end(), numbers.begin(), numbers.begin() + 3);
    values_.push_back(numbers.size() > 3 ? numbers[3] : std::nan(""));
    has_alpha_ |= numbers.size() > 3;
  }

  void store(Soup& soup, Domain domain) {
    if (values_.empty()) return;
    Channel& colors = soup.attributes.set(make_channel(channel::color, domain, has_alpha_ ? 4 : 3));
    for (std::size_t at = 0; at < values_.size(); at += 4)
      colors.add_row({&values_[at], colors.width});
    colors.rows = std::move(rows_);
    scale_byte_colors(colors);
    std::ranges::replace_if(colors.values, [](double value) { return std::isnan(value); }, 1);
  }

 private:
  std::vector<double> values_;
  std::vector<Index> rows_;
  bool has_alpha_ = false;
};

class OffReader {
 public:
  explicit OffReader(std::string_view text) : in_(text) {}

  Model run() && {
    read_keyword();
    const Index vertices = read_count();
    const Index faces = read_count();
    in_.skip_line();
    read_vertices(vertices);
    read_faces(faces);
    if (in_.seek_word()) model_.note_dropped("lines after the last face that the header counts");
    model_.add(std::move(soup_));
    return std::move(model_);
  }

 private:
  /// The keyword is [ST][C][N]OFF, may be missing, and may have the first count stuck to it.
  void read_keyword() {
    if (!in_.seek_word()) in_.fail("the file is empty");
    const std::string word = lower_case(Scanner(in_).word());
    if (word.find_first_not_of("0123456789") == std::string::npos) return;
    const std::size_t at = word.find("off");
    if (at == std::string::npos || word.find_first_not_of("stcn") != at)
      in_.fail_at_word("OFF, COFF, NOFF or STOFF");
    has_uvs_ = word.starts_with("st");
    has_normals_ = word.find('n') < at;
    in_.advance(at + 3);
    if (same_word(Scanner(in_).word(), "binary"))
      in_.fail("binary OFF is not supported; save it as text");
  }

  Index read_count() {
    in_.seek_word();
    const std::int64_t size = in_.integer();
    if (size < 0 || size > std::ssize(in_.remaining()))
      in_.fail(fmt::format("the file is too short for its count of {}", size));
    return static_cast<Index>(size);
  }

  void start_record(std::string_view kind, Index number, Index total) {
    if (!in_.seek_word())
      in_.fail(
          fmt::format("the file is cut short: it ends after {} of {} {}", number, total, kind));
  }

  std::span<const double> read_extras() {
    for (extras_.clear(); in_.has_word();) extras_.push_back(in_.number());
    return extras_;
  }

  void read_vertices(Index total) {
    std::vector<double> normals;
    std::vector<double> uvs;
    ColorColumn colors;
    for (Index i = 0; i < total; ++i) {
      start_record("vertices", i, total);
      soup_.positions.push_back(read_point(in_));
      for (int k = 0; k < 3 && has_normals_; ++k) normals.push_back(in_.number());
      std::span<const double> extras = read_extras();
      if (has_uvs_) {
        if (extras.size() < 2) in_.fail("a number is missing");
        uvs.insert(uvs.end(), extras.end() - 2, extras.end());
        extras = extras.first(extras.size() - 2);
      }
      add_color(colors, extras);
    }
    if (has_normals_)
      soup_.attributes.set(make_channel(channel::normal, Domain::vertex, 3, std::move(normals)));
    if (has_uvs_)
      soup_.attributes.set(make_channel(channel::uv, Domain::vertex, 2, std::move(uvs)));
    colors.store(soup_, Domain::vertex);
  }

  void read_faces(Index total) {
    Lists polygons;
    ColorColumn colors;
    for (Index i = 0; i < total; ++i) {
      start_record("faces", i, total);
      for (std::int64_t left = in_.integer(); left > 0; --left) {
        in_.seek_word();
        const std::int64_t vertex = in_.integer();
        if (vertex < 0 || vertex >= soup_.vertex_count())
          in_.fail(
              fmt::format("there is no vertex {}: the file has {}", vertex, soup_.vertex_count()));
        polygons.items.push_back(static_cast<Index>(vertex));
      }
      polygons.starts.push_back(count(polygons.items));
      add_color(colors, read_extras());
    }
    soup_.faces = Faces(std::move(polygons));
    colors.store(soup_, Domain::face);
  }

  void add_color(ColorColumn& colors, std::span<const double> numbers) {
    if (numbers.size() == 2 || numbers.size() > 4)
      in_.fail("the line has more numbers than it should");
    if (numbers.size() == 1) model_.note_dropped("colour-map indices");
    colors.add(numbers);
  }

  Scanner in_;
  bool has_uvs_ = false;
  bool has_normals_ = false;
  std::vector<double> extras_;
  Soup soup_;
  Model model_;
};

/// Whole numbers mean bytes in OFF, so fractions are always written with a point.
void append_color(std::string& out, const Channel& colors, Index element) {
  for (const double value : colors.at(element)) {
    if (colors.type == Scalar::uint8) {
      append_number(out, ' ', std::lround(255 * value));
    } else {
      append_number(out, ' ', value);
      if (value == 0 || value == 1) out += ".0";
    }
  }
}

}  // namespace

Model read_off(std::string_view bytes) {
  std::string storage;
  return OffReader(decode_text(bytes, storage)).run();
}

void write_off(const Model& model, OutputFile& file) {
  const Soup& soup = model.parts[0].soup;
  const Channel* uvs = soup.attributes.find(channel::uv, Domain::vertex);
  const Channel* normals = soup.attributes.find(channel::normal, Domain::vertex);
  const Channel* colors = soup.attributes.find(channel::color, Domain::vertex);
  const Channel* face_colors = soup.attributes.find(channel::color, Domain::face);
  file.write(fmt::format("{}{}{}OFF\n{} {} 0\n", uvs != nullptr ? "ST" : "",
                         colors != nullptr ? "C" : "", normals != nullptr ? "N" : "",
                         soup.vertex_count(), soup.faces.size()));
  file.write_each(soup.vertex_count(), [&](Index vertex, std::string& out) {
    const std::size_t start = out.size();
    append_numbers(out, soup.positions[vertex]);
    if (normals != nullptr) append_numbers(out, normals->at(vertex));
    if (colors != nullptr) append_color(out, *colors, vertex);
    if (uvs != nullptr) append_numbers(out, uvs->at(vertex).first(2));
    out.erase(start, 1) += '\n';
  });
  file.write_each(soup.faces.size(), [&](Index face, std::string& out) {
    out += std::to_string(soup.faces.degree(face));
    append_numbers(out, soup.faces[face]);
    if (face_colors != nullptr) append_color(out, *face_colors, face);
    out += '\n';
  });
}

}  // namespace hem
