#include "hem/core/base/error.h"
#include "hem/core/io/codecs.h"
#include "hem/core/io/mtl.h"
#include "hem/core/io/text.h"

namespace hem {
namespace {

/// Writes one part. Indices and labels run on from the parts before it.
class PartWriter {
 public:
  PartWriter(const Model& model, OutputFile& file) : model_(model), file_(file) {}

  void write(const Soup& soup) {
    soup_ = &soup;
    uvs_ = soup.attributes.find(channel::uv);
    normals_ = soup.attributes.find(channel::normal);
    for (Label& label : labels_) label.channel = soup.attributes.find(label.name, Domain::face);

    const Channel* colors = soup.attributes.find(channel::color, Domain::vertex);
    file_.write_each(soup.vertex_count(), [&](Index vertex, std::string& out) {
      out += 'v';
      append_numbers(out, soup.positions[vertex]);
      if (colors != nullptr) append_numbers(out, colors->at(vertex));
      out += '\n';
    });
    const Index uvs = write_rows("vt", uvs_);
    const Index normals = write_rows("vn", normals_);
    file_.write_each(soup.faces.size(),
                     [&](Index face, std::string& out) { append_face(face, out); });
    file_.write_each(soup.lines.size(),
                     [&](Index i, std::string& out) { append_element('l', soup.lines[i], out); });
    file_.write_each(count(soup.points), [&](Index i, std::string& out) {
      append_element('p', {&soup.points[i], 1}, out);
    });

    first_vertex_ += soup.vertex_count();
    first_uv_ += uvs;
    first_normal_ += normals;
    for (Label& label : labels_)
      if (!soup.faces.empty()) label.standing = statement(label, soup.faces.size() - 1);
  }

 private:
  struct Label {
    std::string_view name;
    std::string_view keyword;
    std::string standing{};  // its text at the end of the parts before
    const Channel* channel = nullptr;
  };

  Index write_rows(std::string_view keyword, const Channel* channel) {
    if (channel == nullptr) return 0;
    file_.write_each(channel->row_count(), [&](Index row, std::string& out) {
      out += keyword;
      append_numbers(out, channel->row(row));
      out += '\n';
    });
    return channel->row_count();
  }

  /// What follows a label's keyword for a face; empty if the face has no such label.
  std::string statement(const Label& label, Index face) const {
    if (label.channel == nullptr || label.channel->rows[face] == none) return {};
    if (label.channel->width == 0)
      return ' ' + printable(label.channel->texts[label.channel->rows[face]]);
    const auto number = static_cast<Index>(label.channel->at(face)[0]);
    if (label.name == channel::material && number >= model_.materials.size())
      throw Error("a face has a material that the model does not");
    if (label.name == channel::material) return ' ' + printable(model_.materials.at(number).name);
    return number == 0 ? " off" : ' ' + std::to_string(number);
  }

  void append_face(Index face, std::string& out) const {
    for (const Label& label : labels_) {
      if (face > 0 &&
          (label.channel == nullptr || label.channel->rows[face] == label.channel->rows[face - 1]))
        continue;
      const std::string text = statement(label, face);
      if (text != (face == 0 ? label.standing : statement(label, face - 1)))
        out.append(label.keyword).append(text) += '\n';
    }
    const Faces& faces = soup_->faces;
    out += 'f';
    for (const Index c : faces.corners(face)) {
      const Index uv = uvs_ == nullptr ? none : soup_->row_at_corner(*uvs_, c);
      const Index normal = normals_ == nullptr ? none : soup_->row_at_corner(*normals_, c);
      append_number(out, ' ', first_vertex_ + faces.vertex(c));
      if (uv != none) append_number(out, '/', first_uv_ + uv);
      if (uv == none && normal != none) out += '/';
      if (normal != none) append_number(out, '/', first_normal_ + normal);
    }
    out += '\n';
  }

  void append_element(char keyword, std::span<const Index> vertices, std::string& out) const {
    out += keyword;
    for (const Index vertex : vertices) append_number(out, ' ', first_vertex_ + vertex);
    out += '\n';
  }

  const Model& model_;
  OutputFile& file_;
  const Soup* soup_ = nullptr;
  const Channel* uvs_ = nullptr;
  const Channel* normals_ = nullptr;
  std::array<Label, 3> labels_{
      {{channel::group, "g"}, {channel::material, "usemtl"}, {channel::smoothing, "s"}}};
  Index first_vertex_ = 1, first_uv_ = 1, first_normal_ = 1;
};

}  // namespace

void write_obj(const Model& model, OutputFile& file, Companions& companions) {
  for (const std::string& library : write_material_library(model, companions))
    file.write("mtllib " + library + '\n');
  PartWriter writer(model, file);
  for (Index i = 0; i < count(model.parts); ++i) {
    const Part& part = model.parts[i];
    if (i > 0 || !part.name.empty())
      file.write("o " + (part.name.empty() ? "part" + std::to_string(i) : printable(part.name)) +
                 '\n');
    writer.write(part.soup);
  }
}

}  // namespace hem
