#include "hem/core/io/fit.h"

#include <fmt/core.h>

#include <set>

#include "hem/core/base/error.h"
#include "hem/core/base/strings.h"
#include "hem/core/io/source.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/positions.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

bool is_one_of(const Channel& channel, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, channel.name);
}

/// Fits one part to a format.
class Fitter {
 public:
  Fitter(Model& model, Soup& soup) : model_(model), soup_(soup) {}

  /// Whether defects may have come or gone.
  bool run(Format format) && {
    switch (format) {
      case Format::obj: fit_obj(); break;
      case Format::stl: fit_stl(); break;
      case Format::ply: fit_ply(); break;
      case Format::off: fit_off(); break;
      case Format::three_mf: fit_3mf(); break;
      default: fit_buffers();
    }
    return changed_;
  }

 private:
  void fit_obj() {
    gather_at_vertices(channel::color, false);
    keep([](const Channel& c) {
      return c.name == channel::color
                 ? c.domain == Domain::vertex
                 : is_one_of(c, {channel::normal, channel::uv, channel::material, channel::group,
                                 channel::smoothing});
    });
  }

  void fit_stl() {
    keep([&](const Channel& c) {
      return c.domain == Domain::face &&
             c.name == (model_.is_text ? channel::group : channel::color);
    });
    if (const Channel* colors = soup_.attributes.find(channel::color, Domain::face);
        colors != nullptr &&
        std::ranges::any_of(colors->values, [](double v) { return v != std::round(31 * v) / 31; }))
      model_.note_dropped("the precision of colours");
    drop_lines_and_points(true);
    make_triangles();
    if (soup_.faces.empty()) throw Error("the model has no faces, and STL holds nothing else");
    if (!model_.is_text) round_to_floats();
  }

  void fit_ply() {
    keep([](const Channel& c) {
      return c.width > 0 && c.domain != Domain::edge && c.name != channel::smoothing;
    });
    std::vector<std::string> on_corners;
    for (const Channel& channel : soup_.attributes)
      if (channel.domain == Domain::corner) on_corners.push_back(channel.name);
    // Few programs read lists other than UVs, so they also get the nearest thing for each vertex.
    for (const std::string& name : on_corners)
      if (soup_.attributes.find(name, Domain::vertex) != nullptr || name == channel::normal ||
          name == channel::color)
        gather_at_vertices(name, true);
    if (Channel* uvs = soup_.attributes.find(channel::uv, Domain::corner)) narrow(*uvs, 2);
    for (Channel& channel : soup_.attributes) {
      // Readers take colours for bytes, whatever the header says.
      if (channel.name == channel::color && channel.type == Scalar::float64 &&
          std::ranges::all_of(channel.values, [](double v) {
            return v >= 0 && v <= 1 && v == std::round(255 * v) / 255;
          }))
        channel.type = Scalar::uint8;
      if (channel.domain != Domain::corner) fill_gaps(channel);
    }
    drop_lines_and_points(false);
  }

  void fit_off() {
    for (const std::string_view name : {channel::normal, channel::uv, channel::color})
      gather_at_vertices(name, false);
    keep([](const Channel& c) {
      return c.domain == Domain::vertex
                 ? is_one_of(c, {channel::normal, channel::uv, channel::color})
                 : c.domain == Domain::face && c.name == channel::color;
    });
    for (Channel& channel : soup_.attributes)
      if (channel.domain == Domain::vertex) fill_gaps(channel);
    if (Channel* uvs = soup_.attributes.find(channel::uv, Domain::vertex)) narrow(*uvs, 2);
    drop_lines_and_points(true);
  }

  void fit_3mf() {
    keep([](const Channel& c) {
      return c.name.starts_with(source_prefix) ||
             is_one_of(c, {channel::uv, channel::color, channel::material});
    });
    drop_lines_and_points(true);
    make_triangles();
    round_to_floats();
  }

  /// Which of the numbers are written is for the exporter's options to say.
  void fit_buffers() {
    keep([](const Channel& c) { return c.width > 0 && c.domain != Domain::edge; });
  }

  void round_to_floats() {
    if (round_positions(soup_, Vec3::Zero()) == 0) return;
    model_.note_dropped("digits beyond float32");
    changed_ = true;
  }

  void keep(const auto& holds) {
    soup_.attributes.remove_if([&](const Channel& channel) {
      if (holds(channel)) return false;
      model_.note_dropped(describe(channel));
      changed_ |= is_one_of(channel, {channel::material, channel::group});  // they tell twins apart
      return true;
    });
  }

  /// Gives each vertex the value of its corners. Where they differ, the oldest value wins, and the
  /// corner channel either stays as well or is noted as dropped.
  void gather_at_vertices(std::string_view name, bool may_keep_seams) {
    const Channel* corners = soup_.attributes.find(name, Domain::corner);
    if (corners == nullptr) return;
    Channel vertices = *corners;
    vertices.domain = Domain::vertex;
    vertices.rows.assign(soup_.vertex_count(), none);
    bool has_seams = false;
    for (Index corner = 0; corner < soup_.faces.corner_count(); ++corner) {
      Index& row = vertices.rows[soup_.faces.vertex(corner)];
      has_seams |= row != none && !corners->same_rows(row, corners->rows[corner]);
      row = std::min(row, corners->rows[corner]);
    }
    if (const Channel* own = soup_.attributes.find(name, Domain::vertex);
        own != nullptr && own->width == vertices.width)
      for (Index v = 0; v < soup_.vertex_count(); ++v)
        if (vertices.rows[v] == none && own->rows[v] != none)
          vertices.rows[v] = vertices.add_row(own->at(v));
    if (has_seams && !may_keep_seams) model_.note_dropped("seams in " + describe(vertices));
    if (!has_seams || !may_keep_seams)
      soup_.attributes.remove_if(
          [&](const Channel& c) { return c.name == name && c.domain == Domain::corner; });
    soup_.attributes.set(std::move(vertices));
  }

  static void fill_gaps(Channel& channel) {
    if (!std::ranges::contains(channel.rows, none)) return;
    const double blank = channel.name == channel::color      ? 1
                         : channel.name == channel::material ? -1
                                                             : 0;
    std::ranges::replace(channel.rows, none,
                         channel.add_row(std::vector<double>(channel.width, blank)));
  }

  void narrow(Channel& channel, Index width) {
    if (channel.width <= width) return;
    std::vector<double> values;
    for (Index row = 0; row < channel.row_count(); ++row)
      values.insert(values.end(), channel.row(row).begin(), channel.row(row).begin() + width);
    channel.values = std::move(values);
    channel.width = width;
    model_.note_dropped("the third coordinate of " + describe(channel));
  }

  void drop_lines_and_points(bool lines_too) {
    if (lines_too && !std::exchange(soup_.lines, {}).empty()) model_.note_dropped("lines");
    if (!std::exchange(soup_.points, {}).empty()) model_.note_dropped("points");
  }

  void make_triangles() {
    if (soup_.faces.all_triangles()) return;
    model_.note_dropped("polygons (cut into triangles)");
    triangulate(soup_);
    changed_ = true;
  }

  Model& model_;
  Soup& soup_;
  bool changed_ = false;
};

/// PLY has no materials, only a list of textures and the number of one for each face.
bool keep_only_textures(Model& model) {
  std::vector<Material> textured;
  std::vector<double> numbers;
  bool is_lossy = false;
  for (const Material& material : model.materials) {
    const auto found = std::ranges::find(material.textures, TextureRole::color, &Texture::role);
    is_lossy |=
        material.textures.size() != 1 || material.name != fmt::format("texture{}", textured.size());
    numbers.push_back(found == material.textures.end() ? -1.0 : count(textured));
    if (numbers.back() >= 0)
      textured.push_back({.name = fmt::format("texture{}", textured.size()), .textures = {*found}});
  }
  if (is_lossy)
    model.note_dropped(textured.empty() ? "materials" : "materials (but for their textures)");
  model.materials = std::move(textured);
  Attributes& attributes = model.parts[0].soup.attributes;
  if (model.materials.empty())
    attributes.remove_if([](const Channel& c) { return c.name == channel::material; });
  if (Channel* materials = attributes.find(channel::material, Domain::face)) {
    for (double& value : materials->values)
      value = value < 0 ? -1 : numbers.at(static_cast<Index>(value));
    materials->type = Scalar::int32;
  }
  return is_lossy;
}

/// OBJ refers to materials by name.
void make_names_distinct(std::vector<Material>& materials) {
  std::set<std::string> taken;
  for (Index i = 0; i < count(materials); ++i)
    for (std::string& name = materials[i].name; name.empty() || !taken.insert(name).second;)
      name += fmt::format("{}{}", name.empty() ? "material" : "_", i);
}

/// Gives a soup one vertex for each distinct position that its faces use, as an STL reader does.
bool weld_positions(Soup& soup) {
  const std::vector<Index> first = first_at_same_position(soup.positions);
  if (!any_index(count(first), [&](Index v) { return first[v] != v; })) return false;
  for (Index& vertex : soup.faces.vertices()) vertex = first[vertex];
  const std::vector<std::uint8_t> used = used_vertices(soup);
  keep_vertices(soup, indices_where(soup.vertex_count(), [&](Index v) { return used[v] != 0; }));
  return true;
}

}  // namespace

std::string describe(const Channel& channel) {
  if (channel.name == channel::normal) return "normals";
  if (channel.name == channel::uv) return "UVs";
  if (channel.name == channel::color)
    return channel.domain == Domain::face ? "face colours" : "vertex colours";
  if (channel.name == channel::tangent) return "tangents";
  if (channel.name == channel::material) return "materials";
  if (channel.name == channel::group) return "groups";
  if (channel.name == channel::smoothing) return "smoothing groups";
  return fmt::format("the attribute '{}'", printable(channel.name));
}

bool fit_to_format(Model& model, Format format) {
  bool changed = false;
  const bool is_kept = keeps_source(model, format);
  if (!is_kept) leave_source(model);
  if (!is_kept && !is_gltf(format)) {
    changed = std::ranges::any_of(
        model.instances, [](const Instance& i) { return !i.transform.matrix().isIdentity(0); });
    bake_instances(model);
  }
  if (!holds_parts(format) && model.parts.size() > 1) {
    merge_parts(model);
    model.note_dropped("separate objects");
    changed = true;
  }
  if (model.parts.empty()) throw Error("the model has no parts");
  if (format == Format::obj) make_names_distinct(model.materials);
  if (format == Format::ply) changed |= keep_only_textures(model);
  for (Part& part : model.parts) changed |= Fitter(model, part.soup).run(format);
  return changed;
}

bool as_saved(Model& model, Format format) {
  bool changed = fit_to_format(model, format);
  for (Part& part : model.parts) {
    Soup& soup = part.soup;
    if (format == Format::stl) changed |= weld_positions(soup);
    if (holds_buffers(format))
      changed |= round_positions(soup, saved_origin(soup, format, model)) > 0;
  }
  return changed;
}

Vec3 saved_origin(const Soup& soup, Format format, const Model& model) {
  if (!holds_buffers(format) || model.source) return Vec3::Zero();
  // A glTF node takes the origin unseen. Elsewhere the caller has to, so it is a last resort.
  return is_gltf(format) ? float_origin(soup) : float_origin(soup, 256);
}

Vec3 float_origin(const Soup& soup, double reach) {
  const Box box = bounds(soup);
  const double size = box.diagonal().stableNorm();
  if (box.isEmpty() || !(box.center().stableNorm() > reach * size) || size == 0)
    return Vec3::Zero();
  // A multiple of a power of two, so that subtracting it is exact.
  const double step = std::exp2(std::floor(std::log2(size)));
  return (box.center() / step).array().round() * step;
}

}  // namespace hem
