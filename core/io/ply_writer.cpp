#include <fmt/core.h>

#include <bit>

#include "hem/core/io/codecs.h"
#include "hem/core/io/ply_tables.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

/// Appends the numbers of one record, as text or as bytes.
class Record {
 public:
  Record(std::string& out, bool is_text) : out_(out), is_text_(is_text), start_(out.size()) {}

  void put(Scalar type, double value) {
    if (is_text_) {
      is_integer(type) ? append_number(out_, ' ', std::llround(value))
                       : append_number(out_, ' ', value);
      return;
    }
    with_type(type, [&]<class T>(T narrow) {
      narrow = std::is_integral_v<T> ? static_cast<T>(std::llround(value)) : static_cast<T>(value);
      out_ += bytes_of(&narrow);
    });
  }

  void put(const Channel& channel, Index element) {
    const double scale = channel.name == channel::color ? ply::full_intensity(channel.type) : 1;
    for (const double value : channel.at(element)) put(channel.type, scale * value);
  }

  void finish() {
    if (is_text_) out_.erase(start_, 1) += '\n';
  }

 private:
  std::string& out_;
  bool is_text_;
  std::size_t start_;
};

std::string property_name(const Channel& channel, Index k) {
  if (channel.name == channel::normal) return std::array{"nx", "ny", "nz"}.at(k);
  if (channel.name == channel::color) return std::array{"red", "green", "blue", "alpha"}.at(k);
  if (channel.name == channel::uv) return std::array{"s", "t", "w"}.at(k);
  if (channel.name == channel::material) return "texnumber";
  std::string name = printable(channel.name);
  std::ranges::replace(name, ' ', '_');
  return channel.width == 1 || channel.domain == Domain::corner ? name
                                                                : fmt::format("{}_{}", name, k);
}

std::string scalar_properties(const Soup& soup, Domain domain) {
  std::string text;
  for (const Channel& channel : soup.attributes)
    for (Index k = 0; k < channel.width && channel.domain == domain; ++k)
      text +=
          fmt::format("property {} {}\n", ply::type_name(channel.type), property_name(channel, k));
  return text;
}

class PlyWriter {
 public:
  explicit PlyWriter(const Model& model) : model_(model), soup_(model.parts[0].soup) {
    const bool fits_float = (model.is_text && soup_.precision == Scalar::float32) ||
                            !any_index(soup_.vertex_count(), [&](Index v) {
                              return soup_.positions[v] != rounded_to_float(soup_.positions[v]);
                            });
    position_type_ = fits_float ? Scalar::float32 : Scalar::float64;
    Index widest = 1;
    for (const Channel& channel : soup_.attributes)
      if (channel.domain == Domain::corner) widest = std::max(widest, channel.width);
    if (any_index(soup_.faces.size(),
                  [&](Index f) { return widest * soup_.faces.degree(f) > 255; }))
      count_type_ = Scalar::uint32;
    for (Index line = 0; line < soup_.lines.size(); ++line)
      for (Index at = soup_.lines.starts[line]; at + 1 < soup_.lines.starts[line + 1]; ++at)
        segments_.push_back(at);
  }

  void write(OutputFile& file, Companions& companions) const {
    file.write(header(companions));
    const auto write_records = [&](Index size, const auto& fill) {
      file.write_each(size, [&](Index i, std::string& out) {
        Record record(out, model_.is_text);
        fill(i, record);
        record.finish();
      });
    };
    write_records(soup_.vertex_count(), [&](Index vertex, Record& record) {
      for (const double coordinate : soup_.positions[vertex])
        record.put(position_type_, coordinate);
      put_scalars(Domain::vertex, vertex, record);
    });
    write_records(soup_.faces.size(), [&](Index face, Record& record) { put_face(face, record); });
    write_records(count(segments_), [&](Index i, Record& record) {
      for (Index k = 0; k < 2; ++k) record.put(Scalar::int32, soup_.lines.items[segments_[i] + k]);
    });
  }

 private:
  std::string header(Companions& companions) const {
    std::string text = fmt::format("ply\nformat {} 1.0\n", model_.is_text ? "ascii"
                                                           : std::endian::native == std::endian::big
                                                               ? "binary_big_endian"
                                                               : "binary_little_endian");
    for (const Material& material : model_.materials)
      text += fmt::format("comment TextureFile {}\n", companions.place(material.textures.at(0)));
    text += fmt::format("element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n{2}",
                        soup_.vertex_count(), ply::type_name(position_type_),
                        scalar_properties(soup_, Domain::vertex));
    text += fmt::format("element face {}\nproperty list {} int vertex_indices\n",
                        soup_.faces.size(), ply::type_name(count_type_));
    for (const Channel& channel : soup_.attributes)
      if (channel.domain == Domain::corner)
        text += fmt::format("property list {} {} {}\n", ply::type_name(count_type_),
                            ply::type_name(channel.type),
                            channel.name == channel::uv ? "texcoord"
                            : channel.name == channel::normal || channel.name == channel::color
                                ? channel.name
                                : property_name(channel, 0));
    text += scalar_properties(soup_, Domain::face);
    if (!segments_.empty())
      text += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n",
                          segments_.size());
    return text + "end_header\n";
  }

  void put_scalars(Domain domain, Index element, Record& record) const {
    for (const Channel& channel : soup_.attributes)
      if (channel.domain == domain) record.put(channel, element);
  }

  void put_face(Index face, Record& record) const {
    const Faces& faces = soup_.faces;
    record.put(count_type_, faces.degree(face));
    for (const Index vertex : faces[face]) record.put(Scalar::int32, vertex);
    for (const Channel& channel : soup_.attributes) {
      if (channel.domain != Domain::corner) continue;
      const auto rows =
          std::span(channel.rows).subspan(faces.first_corner(face), faces.degree(face));
      const Index corners = !std::ranges::contains(rows, none) ? count(rows) : 0;
      record.put(count_type_, corners * channel.width);
      for (Index k = 0; k < corners; ++k) record.put(channel, faces.first_corner(face) + k);
    }
    put_scalars(Domain::face, face, record);
  }

  const Model& model_;
  const Soup& soup_;
  Scalar position_type_;
  Scalar count_type_ = Scalar::uint8;
  std::vector<Index> segments_;  // where each starts among the lines' vertices
};

}  // namespace

void write_ply(const Model& model, OutputFile& file, Companions& companions) {
  PlyWriter(model).write(file, companions);
}

}  // namespace hem
