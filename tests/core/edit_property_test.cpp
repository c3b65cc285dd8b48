// Random sequences of all operators, through the commands that drive them.

#include <fmt/format.h>

#include <set>

#include "hem/core/edit/operators.h"
#include "hem/core/mesh/query.h"
#include "hem/core/script/commands.h"
#include "hem/core/script/run.h"
#include "hem/core/script/select.h"
#include "hem/core/soup/measure.h"
#include "hem/tests/support/meshes.h"
#include "hem/tests/support/shortage.h"
#include "hem/tests/support/support.h"

namespace hem::test {
namespace {

using edit::Document;
using edit::Edge;
using edit::Element;

/// A face's material tells its chart: the UV of a corner is (x + 100 * material, y).
Soup with_charts(Soup soup, Index charts) {
  std::vector<double> materials;
  std::vector<double> uvs;
  for (Index face = 0; face < soup.faces.size(); ++face) {
    const Index chart = face * charts / soup.faces.size();
    materials.push_back(chart);
    for (const Index v : soup.faces[face])
      uvs.insert(uvs.end(), {soup.positions[v].x() + 100 * chart, soup.positions[v].y()});
  }
  soup.attributes.set(make_channel(channel::material, Domain::face, 1, materials));
  soup.attributes.set(make_channel(channel::uv, Domain::corner, 2, uvs));
  return soup;
}

bool charts_are_linear(const Soup& soup) {
  const Channel& uvs = *soup.attributes.find(channel::uv);
  const Channel& charts = *soup.attributes.find(channel::material);
  return !any_index(soup.faces.corner_count(), [&](Index c) {
    const Vec2 expected =
        soup.corner_position(c).head<2>() + Vec2(100 * charts.at(soup.faces.face_of(c))[0], 0);
    return !((Vec2(uvs.at(c).data()) - expected).norm() < 1e-6);
  });
}

bool has_sliver(const Soup& soup) {
  return any_index(soup.faces.size(),
                   [&](Index face) { return soup.area_vector(face).norm() < 1e-6; });
}

Soup with_vertex_values(Soup soup) {
  std::vector<double> numbers;
  for (const Vec3& p : soup.positions) numbers.insert(numbers.end(), {p.x(), p.y(), p.z() + 0.1});
  soup.attributes.set(make_channel(channel::normal, Domain::vertex, 3, numbers));
  soup.attributes.set(make_channel("speed", Domain::vertex, 3, numbers));
  soup.attributes.set(
      make_channel("crease", Domain::edge, 1, std::vector<double>(soup.faces.corner_count(), 1)));
  return soup;
}

class Monkey {
 public:
  Monkey(const Soup& soup, unsigned seed, bool stays_in_place)
      : document(make_model(soup)), random_(seed), stays_in_place_(stays_in_place) {}

  const Mesh& mesh() const { return document.body(0).mesh(); }
  Index below(Index size) { return random_() % size; }

  /// Selects at random, and returns a line that runs the command.
  std::string prepare(const edit::Command& command) {
    const std::string_view name = command.name;
    const bool wants_border = name == "bridge" || name == "add-face" || name == "fill" ||
                              name == "stitch" || below(8) == 0;
    const auto kind = static_cast<Element>(below(3) == 0              ? below(3)
                                           : command.menu == "Vertex" ? 0
                                           : command.menu == "Edge"   ? 1
                                                                      : below(2) + 1);
    Index h = any_halfedge(wants_border);
    edit::Selection chosen{kind};
    for (Index size = 1 + below(2) * below(5) + (kind == Element::vertex ? below(2) : 0); size > 0;
         --size) {
      if (kind == Element::edge)
        chosen.edges.push_back(edit::edge_of(mesh(), h));
      else
        chosen.indices.push_back(kind == Element::vertex
                                     ? mesh().from(h)
                                     : std::min(mesh().face(h), mesh().face(Mesh::twin(h))));
      const Index way = below(6);
      h = way == 0 || name == "bridge" ? any_halfedge(wants_border)
          : way == 1                   ? mesh().next(mesh().next(h))
          : way == 2 && !wants_border  ? mesh().next(Mesh::twin(mesh().next(h)))
                                       : mesh().next(h);
    }
    edit::run_command(document, edit::select_line(chosen));
    if (below(12) == 0)
      edit::run_command(document, wants_border
                                      ? "select border"
                                      : std::array{"select loop", "select grow"}[below(2)]);
    std::vector<double> numbers;
    for (const edit::Parameter& parameter : command.parameters) {
      if (name == "poke" && stays_in_place_) break;
      using Unit = edit::Parameter::Unit;
      const double share = (1 + below(99)) / 100.0;
      numbers.push_back(parameter.unit == Unit::count     ? 1 + below(2)
                        : parameter.unit == Unit::degrees ? 60 * share
                        : parameter.unit == Unit::factor  ? 3 * share - 1
                        : parameter.unit == Unit::share   ? share
                                                          : share / 8);
    }
    return command.line(numbers);
  }

  Document document;

 private:
  Index any_halfedge(bool on_border) {
    std::vector<Index> all =
        indices_where(mesh().halfedge_count(), [&](Index h) { return mesh().has_edge(h / 2); });
    const std::vector<Index> border = filter(all, [&](Index h) { return mesh().face(h) == none; });
    if (on_border && !border.empty()) all = border;
    return all[below(count(all))];
  }

  std::mt19937 random_;
  bool stays_in_place_;
};

/// What the topology of a surface comes down to.
struct Topology {
  explicit Topology(const Mesh& mesh)
      : euler(euler_characteristic(mesh)), borders(static_cast<int>(border_loops(mesh).size())) {}
  int euler, borders;
};

/// The Euler characteristic of some vertices, edges and faces of a mesh, and of how they would fall
/// apart, counted from its fans alone.
int euler_after_cutting(const Mesh& mesh, const std::set<Index>& gone, const std::set<Edge>& cuts) {
  const auto stays = [&](Index h) { return mesh.face(h) != none && !gone.contains(mesh.face(h)); };
  const auto is_joined = [&](Index h) {
    return stays(h) && stays(Mesh::twin(h)) && !cuts.contains(edit::edge_of(mesh, h).sorted());
  };
  int twice = 0;
  for (Index f = 0; f < mesh.face_count(); ++f)
    twice += mesh.has_face(f) && !gone.contains(f) ? 2 : 0;
  for (Index v = 0; v < mesh.vertex_count(); ++v) {
    const std::vector<Index> spokes = filter(mesh.outgoing(v), stays);
    const auto joined = static_cast<int>(std::ranges::count_if(spokes, is_joined));
    const int open = static_cast<int>(spokes.size()) - joined;
    twice += (spokes.empty() ? 0 : 2 * std::max(open, 1)) - joined - 2 * open;
  }
  return twice / 2;
}

/// Whether two border vertices lie in one place. A rim is then filled lobe by lobe.
bool borders_touch(const Mesh& mesh) {
  std::set<std::array<double, 3>> places;
  return !std::ranges::all_of(border_loops(mesh).items, [&](Index h) {
    const Vec3& p = mesh.position(mesh.from(h));
    return places.insert({p.x(), p.y(), p.z()}).second;
  });
}

/// A test for the characteristic that a command must lead to.
std::function<bool(const Mesh&)> prediction(std::string_view name, const Document& document) {
  const Mesh& mesh = document.body(0).mesh();
  const edit::Selection chosen =
      document.choice().by_part.empty() ? edit::Selection{} : document.choice().by_part.at(0);
  const Topology before(mesh);
  const auto exactly = [](int euler) {
    return [euler](const Mesh& after) { return euler_characteristic(after) == euler; };
  };
  const std::vector<Index> vertices = edit::vertices_of(mesh.arrays(), chosen);
  std::set<Edge> edges;
  std::set<Index> faces(chosen.indices.begin(), chosen.indices.end());
  for (const Edge edge : edit::edges_of(mesh, chosen)) {
    const Index h = edit::halfedge_of(mesh, edge);
    if (chosen.kind != Element::face ||
        faces.contains(mesh.face(h)) != faces.contains(mesh.face(Mesh::twin(h))))
      edges.insert(edge.sorted());
    if (chosen.kind == Element::edge) faces.insert({mesh.face(h), mesh.face(Mesh::twin(h))});
  }
  if (chosen.kind == Element::vertex) {
    const std::vector<Index> around = faces_around(mesh, vertices);
    faces = {std::from_range, around};
  }
  faces.erase(none);
  if (name == "delete") return exactly(euler_after_cutting(mesh, faces, {}));
  if (name == "rip") return exactly(euler_after_cutting(mesh, {}, edges));

  if (name == "bridge" &&
      !vertices.empty()) {  // a band between rims changes nothing, and a strip takes one away
    Mesh opened = mesh;
    if (chosen.kind == Element::face) edit::delete_faces(opened, chosen.indices);
    const auto is_open = [&](Edge e) {
      const Index h = opened.has_vertex(e.a) ? opened.find_halfedge(e.a, e.b) : none;
      return h != none && opened.is_border_edge(h);
    };
    std::erase_if(edges, std::not_fn(is_open));
    const std::vector<Index> ends =
        edit::vertices_of(mesh.arrays(), edit::Selection::of_edges({std::from_range, edges}));
    std::vector<Edge> links = edit::edges_of(opened, edit::Selection::of_vertices(ends));
    std::erase_if(links, [&](Edge e) { return !is_open(e) || edges.contains(e); });
    return [links, euler = euler_characteristic(opened) -
                           (ends.size() > edges.size() ? 1 : 0)](const Mesh& after) {
      const auto is_closed = [&](Edge e) {
        return !after.is_border_edge(edit::halfedge_of(after, e));
      };
      return euler_characteristic(after) == euler + std::ranges::count_if(links, is_closed);
    };
  }
  if (name == "add-face") {
    const auto along = std::ranges::count_if(vertices, [&](Index v) {
      return mesh.is_border_vertex(v) &&
             std::ranges::contains(vertices, mesh.to(mesh.outgoing(v)[0]));
    });
    return exactly(before.euler + 1 - static_cast<int>(std::ssize(vertices) - along));
  }
  if (name == "fill")  // a disc for each rim, less two for each island that it takes in
    return [before, touches = borders_touch(mesh)](const Mesh& after) {
      const int closed = before.borders - Topology(after).borders;
      const int short_of_discs = before.euler + closed - Topology(after).euler;
      return short_of_discs % 2 == 0 &&
             (touches || (short_of_discs >= 0 && short_of_discs < 2 * closed));
    };
  if (name == "stitch" || name == "merge")  // an oriented surface has 2 - 2g - b for each shell
    return [before](const Mesh& after) {
      const Topology now(after);
      return (now.euler + now.borders - before.euler - before.borders) % 2 == 0 &&
             genus(after) >= 0;
    };
  return exactly(before.euler);
}

/// Runs `steps` commands that succeed, in short sequences, and counts them by name.
void run_sequences(const std::vector<Soup>& soups, const std::vector<std::string_view>& names,
                   int steps, bool stays_in_place) {
  std::map<std::string_view, int> made;
  for (unsigned seed = 0; steps > 0; ++seed) {
    const Soup& soup = soups[seed % soups.size()];
    Monkey monkey(soup, seed, stays_in_place);
    const std::vector<Index> first_links = links_of(monkey.mesh());
    for (int tries = 0; tries < 40 && !monkey.document.body(0).faces().empty(); ++tries) {
      const std::string_view name = names[monkey.below(count(names))];
      const std::string line = monkey.prepare(*edit::find_command(name));
      INFO("seed ", seed, ", after:\n", monkey.document.script(), line);
      const std::vector<Index> links = links_of(monkey.mesh());
      const edit::Choice choice = monkey.document.choice();
      const auto is_as_predicted = prediction(name, monkey.document);
      try {
        edit::run_command(monkey.document, line);
      } catch (const Refusal&) {
        REQUIRE(links_of(monkey.mesh()) == links);
        REQUIRE(monkey.document.choice() == choice);
        continue;
      }
      REQUIRE(fault_of(monkey.mesh()) == "");
      REQUIRE(is_as_predicted(monkey.mesh()));
      if (stays_in_place) REQUIRE(charts_are_linear(monkey.mesh().to_soup()));
      ++made[name], --steps;
      if (stays_in_place && has_sliver(monkey.mesh().to_soup()))
        break;  // it has no plane to blend in
    }
    INFO("seed ", seed, ", after:\n", monkey.document.script());
    const Soup last = monkey.mesh().to_soup();
    const Index done = monkey.document.steps_done();
    while (monkey.document.steps_done() > 0) monkey.document.undo();
    REQUIRE(monkey.mesh().to_soup() == soup);
    REQUIRE(links_of(monkey.mesh()) == first_links);
    if (seed % 8 != 0) continue;
    while (monkey.document.steps_done() < done) monkey.document.redo();
    REQUIRE(monkey.mesh().to_soup() == last);
    Document replay(make_model(soup));
    edit::for_each_line(monkey.document.script(),
                        [&](Index, std::string_view line) { edit::run_command(replay, line); });
    REQUIRE(replay.body(0).to_soup() == last);
  }
  for (const std::string_view name : names) CHECK_MESSAGE(made[name] > 0, name);
}

/// HEM_EDIT_STEPS asks for more than the quick default.
int step_count() {
  const char* wanted = std::getenv("HEM_EDIT_STEPS");
  return wanted != nullptr ? std::stoi(wanted) : 8000;
}

TEST_CASE("any sequence of edits keeps a manifold of the predicted topology, and undoes exactly") {
  std::vector<std::string_view> names;
  for (const edit::Command& command : edit::commands())
    if (command.reshape == nullptr) names.push_back(command.name);
  run_sequences({box(), grid(4, 3), with_vertex_values(sphere(4)), with_charts(torus(5, 4), 2),
                 with_charts(triangulated(without(grid(5, 3), {6, 8})), 3),
                 together({without(triangulated(torus(4, 4)), {0}),
                           without(box({4, 0, 0}, {5, 1, 1}), {0, 1})})},
                names, step_count() * 3 / 4, false);
}

/// Runs a line with memory running out later each time, until it gets through. Returns how often
/// it failed, which must leave all as it was.
int run_on_short_memory(Document& document, const std::string& line) {
  const auto state = [&] {
    const edit::Body& body = document.body(0);
    return std::tuple(body.to_soup(), links_of(body.mesh()), document.choice(), document.script());
  };
  const auto before = state();
  const Index version = document.version();
  int failures = 0;
  for (Index allocations = 0;; allocations += 1 + allocations / 100, ++failures) {
    INFO("'", line, "' with ", allocations, " allocations, after:\n", document.script());
    document.tree(0);
    try {
      const Shortage shortage(allocations);
      edit::run_command(document, line);
      return failures;
    } catch (const Refusal&) {
      return failures;
    } catch (const std::bad_alloc&) {
      if (document.version() != version) return failures;  // only its reply is missing
    }
    REQUIRE(state() == before);
    REQUIRE(fault_of(document.body(0).mesh()) == "");
  }
}

TEST_CASE("an edit, undo or redo that runs out of memory changes nothing, and can be tried again") {
  int failures = 0;
  for (unsigned seed = 0; const edit::Command& command : edit::commands()) {
    if (command.name == "remesh") continue;  // to a random length, it is too slow to repeat
    for (const Soup& soup :
         {with_vertex_values(triangulated(box())), with_charts(without(grid(4, 3), {5}), 2)}) {
      Monkey fed(soup, ++seed, false);
      Monkey starved(soup, seed, false);
      const std::string line = fed.prepare(command);
      starved.prepare(command);
      for (const std::string& each :
           std::array<std::string, 5>{line, "undo", "select all", "redo", "undo"}) {
        error_of([&] { edit::run_command(fed.document, each); });
        failures += run_on_short_memory(starved.document, each);
        INFO(each, ", after:\n", fed.document.script());
        REQUIRE(starved.mesh().to_soup() == fed.mesh().to_soup());
        REQUIRE(starved.document.script() == fed.document.script());
      }
    }
  }
  CHECK(failures > 1000);
}

TEST_CASE("linear UVs stay linear, chart by chart, under edits that leave the surface in place") {
  const std::vector<Soup> curved{with_charts(box(), 3), with_charts(sphere(4), 2),
                                 with_charts(torus(5, 4), 2)};
  run_sequences(curved,
                {"split", "connect", "poke", "triangulate", "loop-cut", "rip", "flip", "quads",
                 "reverse", "delete"},
                step_count() / 8, true);
  // On a plane in one chart, those that slide vertices do too.
  run_sequences({with_charts(grid(4, 4), 1), with_charts(triangulated(grid(3, 3)), 1)},
                {"split", "poke", "flip", "collapse", "dissolve", "inset", "bevel", "split-vertex"},
                step_count() / 8, true);
}

}  // namespace
}  // namespace hem::test
