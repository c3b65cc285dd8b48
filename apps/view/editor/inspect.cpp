#include "hem/apps/view/editor/inspect.h"

#include <fmt/format.h>

#include "hem/core/base/strings.h"
#include "hem/core/edit/values.h"
#include "hem/core/mesh/query.h"

namespace hem::view {
namespace {

const Eigen::Vector3f own_color(1, 1, 1);
const Eigen::Vector3f next_color(0.1F, 1, 0.2F);
const Eigen::Vector3f previous_color(0.1F, 0.45F, 1);
const Eigen::Vector3f twin_color(1, 0.15F, 0.7F);

/// More corners or edges than this are counted, not listed.
constexpr std::size_t most_listed = 12;
/// Numbers of more characters than this get a line each, since wrapping would cut one at its point.
constexpr std::size_t widest_value = 18;

std::string numbers_text(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers)
    text += fmt::format("{}{:.6g}", text.empty() ? "" : " ", number + 0);
  if (text.size() > widest_value) std::ranges::replace(text, ' ', '\n');
  return text;
}

std::string indices_text(std::span<const Index> indices) {
  if (indices.size() <= most_listed) return fmt::format("{}", fmt::join(indices, " "));
  return fmt::format("{} and {} more", fmt::join(indices.first(most_listed), " "),
                     indices.size() - most_listed);
}

class Inspector {
 public:
  Inspector(const edit::Document& document, Index part)
      : model_(document.outline()),
        soup_(document.body(part).arrays()),
        mesh_(document.body(part).is_manifold() ? &document.body(part).mesh() : nullptr) {
    if (document.part_count() > 1)
      add("Part", fmt::format("{} {}", part, printable(model_.parts[part].name)));
  }

  Inspection run(const edit::Selection& selection) && {
    if (selection.kind == edit::Element::edge)
      edge(selection.edges.back());
    else if (selection.kind == edit::Element::face)
      face(selection.indices.back());
    else
      vertex(selection.indices.back());
    return {std::move(facts_), std::move(arrows_).finish()};
  }

 private:
  void add(std::string label, std::string value) {
    facts_.push_back({std::move(label), std::move(value)});
  }

  std::string value_text(const Channel& channel, Index element) const {
    const Index row = channel.rows[element];
    if (row == none) return "none";
    if (channel.width == 0) return printable(channel.texts[row]);
    const double number = channel.row(row)[0];
    if (channel.name == channel::material && number >= 0 && number < count(model_.materials))
      return printable(model_.materials[static_cast<Index>(number)].name);
    return numbers_text(channel.row(row));
  }

  /// Lists the different values that some elements have in each channel of a domain.
  void add_values(Domain domain, std::span<const Index> elements) {
    for (const Channel& channel : soup_.attributes) {
      if (channel.domain != domain ||
          (domain != Domain::edge && soup_.attributes.find(channel.name) != &channel))
        continue;
      std::vector<std::string> seen;
      for (const Index element : elements.first(std::min(elements.size(), most_listed))) {
        if (std::ranges::contains(seen, value_text(channel, element))) continue;
        seen.push_back(value_text(channel, element));
        add(seen.size() == 1 ? printable(channel.name) : "", seen.back());
      }
    }
  }

  /// Draws a half-edge as half an arrow, a little inside its face or outside its border.
  void add_halfedge(std::string label, Index h, const Eigen::Vector3f& color) {
    const Mesh& mesh = *mesh_;
    const Index face = mesh.face(h);
    const Index beside = face != none ? face : mesh.face(Mesh::twin(h));
    const Vec3& from = mesh.position(mesh.from(h));
    const Vec3 along = mesh.position(mesh.to(h)) - from;
    const double size = std::min(along.norm(), std::sqrt(soup_.area_vector(beside).norm()));
    const Vec3 left = 0.05 * size * face_normal(mesh, beside).cross(along).normalized();
    const Vec3 tip = from + 0.8 * along + left;
    arrows_.color = color;
    arrows_.add(Primitive::lines, {from + 0.2 * along + left, tip, tip,
                                   tip + left - 0.1 * size * along.normalized()});
    facts_.push_back({std::move(label),
                      fmt::format("{}: {} to {}, {}", h, mesh.from(h), mesh.to(h),
                                  face == none ? "border" : fmt::format("face {}", face)),
                      color});
  }

  void add_halfedges(std::span<const Index> halfedges) {
    for (const Index h : halfedges.first(std::min(halfedges.size(), most_listed)))
      add_halfedge(h == halfedges[0] ? "Half-edges" : "", h, own_color);
  }

  void vertex(Index v) {
    add("Vertex", std::to_string(v));
    add("Position", numbers_text({soup_.positions[v].data(), 3}));
    add_values(Domain::vertex, {&v, 1});
    if (mesh_ == nullptr) return;
    const std::vector<Index> spokes = mesh_->outgoing(v);
    std::vector<Index> corners;
    for (const Index h : spokes)
      if (mesh_->corner(h) != none) corners.push_back(mesh_->corner(h));
    add_values(Domain::corner, corners);
    add("Edges",
        fmt::format("{}{}", spokes.size(), mesh_->is_border_vertex(v) ? ", on a border" : ""));
    add_halfedges(spokes);
  }

  void edge(edit::Edge ends) {
    add("Edge", fmt::format("{} {}", ends.a, ends.b));
    add("Length",
        fmt::format("{:.6g}", (soup_.positions[ends.b] - soup_.positions[ends.a]).norm()));
    if (mesh_ == nullptr) return;
    Index h = edit::halfedge_of(*mesh_, ends);
    if (mesh_->face(h) == none) h = Mesh::twin(h);
    if (const std::string seam = edit::seam_along(*mesh_, h); !seam.empty())
      add("Lies on", printable(seam));
    add_values(Domain::edge, std::array{mesh_->corner(h)});
    add_values(Domain::corner, std::array{mesh_->corner(h), mesh_->corner(mesh_->next(h))});
    add_halfedge("Half-edge", h, own_color);
    add_halfedge("Next", mesh_->next(h), next_color);
    add_halfedge("Previous", mesh_->previous(h), previous_color);
    add_halfedge("Twin", Mesh::twin(h), twin_color);
  }

  void face(Index f) {
    add("Face", std::to_string(f));
    add("Vertices", indices_text(soup_.faces[f]));
    add("Area", fmt::format("{:.6g}", soup_.area_vector(f).norm()));
    add_values(Domain::face, {&f, 1});
    const auto corners = soup_.faces.corners(f);
    add_values(Domain::corner, std::vector<Index>(std::from_range, corners));
    if (mesh_ != nullptr) add_halfedges(halfedges_of(*mesh_, f));
  }

  const Model& model_;
  const Soup& soup_;
  const Mesh* mesh_;
  std::vector<Fact> facts_;
  Marks arrows_;
};

}  // namespace

Inspection inspect(const edit::Document& document, Index part, const edit::Selection& selection) {
  return Inspector(document, part).run(selection);
}

RenderBuffers selection_marks(const Soup& soup, const edit::Selection& selection,
                              const Eigen::Vector3f& color) {
  Marks marks;
  marks.color = color;
  for (const auto [a, b] : selection.edges) marks.add(Primitive::lines, soup, std::array{a, b});
  if (selection.kind == edit::Element::vertex)
    marks.add(Primitive::points, soup, selection.indices);
  if (selection.kind == edit::Element::face)
    for (const Index face : selection.indices) {
      marks.add_face(soup, face);
      if (selection.size() < 1000) marks.add_loop(soup, soup.faces[face]);
    }
  return std::move(marks).finish();
}

}  // namespace hem::view
