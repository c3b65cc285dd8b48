#include "hem/core/script/commands.h"

#include <numbers>

#include "hem/core/edit/kit.h"
#include "hem/core/process/smooth.h"
#include "hem/core/script/reshaping.h"
#include "hem/core/script/words.h"

namespace hem::edit {
namespace {

using Unit = Parameter::Unit;
using In = const Operands&;
constexpr double automatic = std::numeric_limits<double>::quiet_NaN();

std::vector<Index> vertices(In in) { return vertices_of(in.mesh.arrays(), in.selection); }
std::vector<Edge> edges(In in) { return edges_of(in.mesh, in.selection); }
std::vector<Index> faces(In in) { return faces_of(in.mesh, in.selection); }

std::array<Index, 2> two_vertices(In in) {
  const std::vector<Index> all = vertices(in);
  if (all.size() != 2) refuse("it needs two vertices, not {}", all.size());
  return {all[0], all[1]};
}

/// The selected edges, or the outline of the selected faces.
std::vector<Edge> outline(In in) {
  std::vector<Edge> all = edges(in);
  if (in.selection.kind == Element::face)
    std::erase_if(all, [&, set = as_set(in.selection.indices)](Edge edge) {
      const Index h = halfedge_of(in.mesh, edge);
      return contains(set, in.mesh.face(h)) && contains(set, in.mesh.face(Mesh::twin(h)));
    });
  return all;
}

/// The selected edges or, where there are none, the borders through the selected vertices.
std::vector<Edge> edges_or_borders(In in) {
  std::vector<Edge> all = edges(in);
  return all.empty() ? borders_through(in.mesh, vertices(in)) : all;
}

Selection run_connect(In in) {
  const std::vector<Index> path = vertices(in);
  if (path.size() < 2) refuse("it needs two or more vertices");
  Selection made{Element::edge};
  for (std::size_t i = 1; i < path.size(); ++i)
    made.edges.push_back(connect(in.mesh, path[i - 1], path[i]));
  return made;
}

Selection run_split(In in) {
  if (edges(in).empty() && in.selection.size() == 2) return run_connect(in);
  return Selection::of_vertices(split(in.mesh, edges(in), in.numbers[0]));
}

Selection run_dissolve(In in) {
  const Selection& chosen = in.selection;
  return Selection::of_faces(
      chosen.kind == Element::vertex ? dissolve_vertices(in.mesh, chosen.indices)
      : chosen.kind == Element::edge ? dissolve_edges(in.mesh, chosen.edges)
                                     : dissolve_faces(in.mesh, chosen.indices));
}

Selection run_delete(In in) {
  std::vector<Index> gone = in.selection.indices;
  if (in.selection.kind == Element::vertex) {
    in.mesh.remove_vertices(
        filter(gone, [&](Index v) { return in.mesh.first_outgoing(v) == none; }));
    gone = faces_around(in.mesh, gone);
  }
  for (const Edge edge : in.selection.edges) {
    const Index h = halfedge_of(in.mesh, edge);
    gone.append_range(std::array{in.mesh.face(h), in.mesh.face(Mesh::twin(h))});
  }
  std::erase(gone, none);
  if (!gone.empty()) delete_faces(in.mesh, gone);
  return {in.selection.kind};
}

Selection run_split_vertex(In in) {
  const std::vector<Index> all = vertices(in);
  if (all.size() == 1)
    return Selection::of_vertices({split_vertex(in.mesh, all[0], in.numbers[0])});
  const std::vector<Edge>& pair = in.selection.edges;
  if (pair.size() != 2 || all.size() != 3) refuse("it needs one vertex, or two edges that meet");
  const Index middle = pair[0].a == pair[1].a || pair[0].a == pair[1].b ? pair[0].a : pair[0].b;
  const auto far = [&](Edge edge) { return edge.a == middle ? edge.b : edge.a; };
  return Selection::of_vertices(
      {split_vertex(in.mesh, middle, far(pair[0]), far(pair[1]), in.numbers[0])});
}

Selection run_rip(In in) {
  if (in.selection.kind != Element::face) return Selection::of_edges(rip(in.mesh, edges(in)));
  rip(in.mesh, outline(in));
  return in.selection;
}

/// Faces are taken out, and the rims that this leaves are joined.
Selection run_bridge(In in) {
  const std::vector<Edge> rims = outline(in);
  if (in.selection.kind == Element::face) delete_faces(in.mesh, in.selection.indices);
  return Selection::of_faces(bridge(in.mesh, rims));
}

Selection run_extrude(In in) {
  // The edges of a rim may happen to surround a face, as those of a lone polygon do.
  const std::vector<Index> region =
      in.selection.kind == Element::edge ? std::vector<Index>{} : faces(in);
  if (region.empty()) return Selection::of_edges(extrude(in.mesh, edges(in), in.numbers[0]));
  extrude(in.mesh, region, in.numbers[0]);
  return Selection::of_faces(region);
}

Selection run_inset(In in) {
  const std::vector<Index> region = faces(in);
  inset(in.mesh, region, in.numbers[0]);
  return Selection::of_faces(region);
}

Selection run_loop_cut(In in) {
  const std::vector<Edge> all = edges(in);
  if (all.empty()) refuse("it needs an edge, and none is selected");
  return Selection::of_edges(loop_cut(in.mesh, all[0], whole_number(in.numbers[0], "cuts")));
}

Selection run_stitch(In in) {
  return Selection::of_edges(stitch(in.mesh, edges_or_borders(in), if_given(in.numbers[0])));
}

Selection run_fill(In in) {
  const std::vector<Edge> rims = borders_through(in.mesh, vertices(in));
  if (rims.empty()) throw NothingToDo("the selection touches no border");
  return Selection::of_faces(fill(in.mesh, rims));
}

Selection run_move(In in) {
  transform(in.mesh, vertices(in), Transform(Eigen::Translation3d(Vec3(in.numbers.data()))));
  return in.selection;
}

Selection about_pivot(In in, const Eigen::Matrix3d& linear) {
  Transform by(linear);
  by.translation() = in.pivot - linear * in.pivot;
  transform(in.mesh, vertices(in), by);
  return in.selection;
}

Selection run_rotate(In in) {
  const Vec3 axis(&in.numbers[1]);
  if (axis.isZero(0)) refuse("the axis has no direction");
  const Eigen::Matrix3d turn =
      Eigen::AngleAxisd(in.numbers[0] * std::numbers::pi / 180, axis.stableNormalized()).matrix();
  const Eigen::Matrix3d whole = turn.array().round();
  return about_pivot(in, turn.isApprox(whole, 1e-14) ? whole : turn);  // quarter turns are exact
}

Selection run_scale(In in) {
  if (std::isnan(in.numbers[1]))
    return about_pivot(in, in.numbers[0] * Eigen::Matrix3d::Identity());
  if (std::isnan(in.numbers[2])) refuse("it takes one factor, or three");
  return about_pivot(in, Vec3(in.numbers.data()).asDiagonal());
}

template <auto Chosen>
void subdivide_by(Document::Step& step, Numbers numbers) {
  subdivide_parts(step, numbers, Chosen);
}

std::vector<Command> make_commands() {
  const std::vector<Parameter> smooth_levels{{"LEVELS", Unit::count, 1},
                                             {"DEGREES", Unit::degrees, 180}};
  // clang-format off
  return {
    {"move", "Mesh", "Move", "G", "Move the selection",
     {{"X", Unit::offset}, {"Y", Unit::offset}, {"Z", Unit::offset}}, run_move},
    {"rotate", "Mesh", "Rotate", "R", "Turn it about its middle; the axis may be x, y or z",
     {{"DEGREES", Unit::degrees}, {"X", Unit::axis, 0}, {"Y", Unit::axis, 0}, {"Z", Unit::axis, 1}},
     run_rotate},
    {"scale", "Mesh", "Scale", "S", "Scale it about its middle, by one factor or three",
     {{"X", Unit::factor}, {"Y", Unit::factor, automatic}, {"Z", Unit::factor, automatic}},
     run_scale},
    {"extrude", "Mesh", "Extrude", "E", "Raise faces along their normals, or extend border edges",
     {{"DISTANCE", Unit::offset}}, run_extrude},
    {"dissolve", "Mesh", "Dissolve", "Ctrl+X", "Join the faces around vertices or edges into one",
     {}, run_dissolve},
    {"delete", "Mesh", "Delete", "X", "Delete faces, or those at vertices or edges", {}, run_delete},
    {"reverse", "Mesh", "Reverse shell", "Alt+N", "Turn the shells that it touches inside out", {},
     [](In in) { reverse(in.mesh, faces_around(in.mesh, vertices(in))); return in.selection; }},

    {"connect", "Vertex", "Connect", "J", "Split faces between vertices, in order", {}, run_connect},
    {"merge", "Vertex", "Merge", "M", "Make two vertices one", {},
     [](In in) {
       const auto [a, b] = two_vertices(in);
       return Selection::of_vertices({merge(in.mesh, a, b)});
     }},
    {"split-vertex", "Vertex", "Split vertex", "Alt+V",
     "Pull a vertex apart into an edge; two selected edges say where",
     {{"SHARE", Unit::share, 0.3}}, run_split_vertex},
    {"add-face", "Vertex", "Add face", "F", "Add a face on border vertices", {},
     [](In in) { return Selection::of_faces({add_face(in.mesh, vertices(in))}); }},

    {"flip", "Edge", "Flip", "Ctrl+E", "Turn edges within their two faces", {},
     [](In in) { return Selection::of_edges(flip(in.mesh, edges(in))); }},
    {"split", "Edge", "Split", "K", "Put a vertex into edges, or split a face between two vertices",
     {{"SHARE", Unit::share, 0.5}}, run_split},
    {"collapse", "Edge", "Collapse", "Alt+M", "Draw edges together into a vertex", {},
     [](In in) { return Selection::of_vertices(collapse(in.mesh, edges(in))); }},
    {"bevel", "Edge", "Bevel", "Ctrl+B", "Replace edges by flat strips", {{"WIDTH", Unit::length}},
     [](In in) { return Selection::of_faces(bevel(in.mesh, edges(in), in.numbers[0])); }},
    {"loop-cut", "Edge", "Loop cut", "Ctrl+R", "Cut across the ring of quads through an edge",
     {{"CUTS", Unit::count, 1}}, run_loop_cut},
    {"rip", "Edge", "Rip", "V", "Cut the mesh open along edges, or around faces", {}, run_rip},
    {"stitch", "Edge", "Stitch", "Shift+V", "Weld borders that lie along each other, T-junctions too",
     {{"DISTANCE", Unit::length, automatic}}, run_stitch},
    {"fill", "Edge", "Fill hole", "Alt+F", "Fill the holes that the selection touches", {},
     run_fill},
    {"bridge", "Edge", "Bridge", "Shift+B", "Join two rims, or two groups of faces, by a tube", {},
     run_bridge},

    {"inset", "Face", "Inset", "I", "Draw the outline of faces in", {{"WIDTH", Unit::length}},
     run_inset},
    {"poke", "Face", "Poke", "Alt+P", "Fan faces around a new vertex", {{"HEIGHT", Unit::offset, 0}},
     [](In in) { return Selection::of_vertices(poke(in.mesh, faces(in), in.numbers[0])); }},
    {"triangulate", "Face", "Triangulate", "Ctrl+T", "Cut polygons into triangles", {},
     [](In in) { return Selection::of_faces(triangulate(in.mesh, faces(in))); }},
    {"quads", "Face", "Triangles to quads", "Alt+J", "Join triangles that are bent by at most so much",
     {{"DEGREES", Unit::degrees, 40}},
     [](In in) { return Selection::of_faces(join_into_quads(in.mesh, faces(in), in.numbers[0])); }},
    {"simplify", "Resolution", "Simplify", "", "Keep this share of all triangles",
     {{"RATIO", Unit::share, 0.5}}, nullptr, simplify_parts},
    {"subdivide", "Resolution", "Subdivide", "Ctrl+1",
     "Loop for triangles, else Catmull-Clark; selected edges and sharper ones stay sharp",
     smooth_levels, nullptr, subdivide_by<std::nullopt>},
    {"catmull-clark", "Resolution", "Subdivide into quads", "", "Catmull-Clark, for triangles too",
     smooth_levels, nullptr, subdivide_by<Scheme::catmull_clark>},
    {"subdivide-linear", "Resolution", "Subdivide flat", "", "More faces of the same shape",
     {{"LEVELS", Unit::count, 1}}, nullptr, subdivide_by<Scheme::linear>},
    {"remesh", "Resolution", "Remesh", "", "Even triangles of this edge length; sharper edges stay",
     {{"LENGTH", Unit::length, automatic}, {"DEGREES", Unit::degrees, 40}}, nullptr, remesh_parts},
    {"smooth", "Resolution", "Smooth", "", "Take the noise out of the selection, or of all",
     {{"STEPS", Unit::count, usual_smoothing_steps}}, nullptr, smooth_parts},
  };
  // clang-format on
}

}  // namespace

std::string Command::usage() const {
  std::string text(name);
  for (const Parameter& parameter : parameters)
    text += parameter.fallback ? fmt::format(" [{}]", parameter.name)
                               : fmt::format(" {}", parameter.name);
  return text;
}

std::string Command::line(std::span<const double> numbers) const {
  std::string text(name);
  for (const double number : numbers)
    if (!std::isnan(number)) append_number(text, ' ', number + 0);
  return text;
}

std::span<const Command> commands() {
  static const std::vector<Command> table = make_commands();
  return table;
}

const Command* find_command(std::string_view name) {
  for (const Command& command : commands())
    if (same_name(command.name, name)) return &command;
  return nullptr;
}

}  // namespace hem::edit
