#include "hem/core/script/select.h"

#include <utility>

#include "hem/core/base/strings.h"
#include "hem/core/edit/kit.h"
#include "hem/core/soup/measure.h"

namespace hem::edit {
namespace {

std::optional<Element> take_element(Words& words) {
  if (words.take("vertex", "vertices")) return Element::vertex;
  if (words.take("edge", "edges")) return Element::edge;
  if (words.take("face", "faces")) return Element::face;
  return std::nullopt;
}

Selection everything(const Body& body, Element kind) {
  if (kind == Element::vertex)
    return Selection::of_vertices(
        indices_where(body.arrays().vertex_count(), [&](Index v) { return body.has_vertex(v); }));
  return kind == Element::face ? Selection::of_faces(body.faces())
                               : Selection::of_edges(edges_of_faces(body.arrays(), body.faces()));
}

/// A soup has no adjacency, so its elements are scanned.
Selection with_all_vertices(const Body& body, Element kind,
                            const std::function<bool(Index)>& holds) {
  Selection found = everything(body, kind);
  std::erase_if(found.edges, [&](Edge edge) { return !holds(edge.a) || !holds(edge.b); });
  found.indices = filter(found.indices, [&](Index i) {
    return kind == Element::vertex ? holds(i) : std::ranges::all_of(body.arrays().faces[i], holds);
  });
  return found;
}

Selection converted(const Body& body, const Selection& selection, Element kind) {
  if (selection.kind == kind) return selection;
  if (body.is_manifold()) return converted(body.mesh(), selection, kind);
  const std::vector<Index> vertices = as_set(vertices_of(body.arrays(), selection));
  return with_all_vertices(body, kind, [&](Index vertex) { return contains(vertices, vertex); });
}

Selection by_index(const Body& body, Element kind, Words& words) {
  Selection listed{kind};
  std::vector<Edge> soup_edges;
  if (kind == Element::edge && !body.is_manifold()) soup_edges = everything(body, kind).edges;
  do {
    if (kind == Element::edge) {
      const Edge edge{words.index(), words.index()};
      if (body.is_manifold())
        halfedge_of(body.mesh(), edge);
      else if (!contains(soup_edges, edge.sorted()))
        refuse("there is no edge {}-{}", edge.a, edge.b);
      listed.edges.push_back(edge);
      continue;
    }
    for (auto [i, last] = words.range(); i <= last; ++i) {
      if (!(kind == Element::vertex ? body.has_vertex(i) : body.has_face(i)))
        refuse("there is no {} {}", name(kind), i);
      listed.indices.push_back(i);
    }
  } while (!words.empty());
  listed.add({kind});  // drops repeats
  return listed;
}

Element element_of(DefectKind kind) {
  using enum DefectKind;
  switch (kind) {
    case non_finite_vertex:
    case non_manifold_vertex:
    case unused_vertex: return Element::vertex;
    case crack:
    case t_junction:
    case non_orientable:
    case non_manifold_edge:
    case hole: return Element::edge;
    default: return Element::face;
  }
}

Selection by_defect(const Body& body, DefectKind kind, std::optional<Index> number) {
  const Defects defects = Snapshot(body).check(goal_that_finds(kind));
  if (number && *number >= defects[kind].size()) refuse("there is no {} {}", name(kind), *number);
  Selection found{element_of(kind)};
  for (Index i = number.value_or(0); i < (number ? *number + 1 : defects[kind].size()); ++i) {
    const Defect defect = defects[kind][i];
    const std::span<const Index> v =
        defect.vertices.subspan(kind == DefectKind::t_junction ? 1 : 0);
    if (found.kind != Element::edge)
      found.indices.append_range(found.kind == Element::face ? defect.faces : v);
    else
      for (std::size_t k = 0; k < v.size(); k += kind == DefectKind::hole ? 1 : 2)
        found.edges.push_back({v[k], v[(k + 1) % v.size()]});
  }
  // Those that show only once another defect is mended may not be edges yet.
  if (!found.edges.empty())
    std::erase_if(found.edges, [all = everything(body, Element::edge).edges](Edge edge) {
      return !contains(all, edge.sorted());
    });
  found.add({found.kind});
  return found;
}

Selection by_material(const Body& body, Index material) {
  const Channel* materials = body.arrays().attributes.find(channel::material, Domain::face);
  return Selection::of_faces(filter(body.faces(), [&](Index face) {
    return materials != nullptr && materials->rows[face] != none &&
           materials->at(face)[0] == material;
  }));
}

/// By its exact name, else by its number, else by its name in any letter case.
std::optional<Index> find_material(const Model& model, std::string_view wanted) {
  std::optional<Index> by_number;
  std::optional<Index> by_likeness;
  for (Index i = 0; i < count(model.materials); ++i) {
    const std::string name = plain_line(model.materials[i].name);
    if (name == wanted) return i;
    if (std::to_string(i) == wanted) by_number = i;
    if (!by_likeness && (same_name(name, wanted) || '"' + name + '"' == wanted)) by_likeness = i;
  }
  return by_number ? by_number : by_likeness;
}

/// Names such as "Material #25" are common, so here a comment needs a blank after its sign.
Index material_named(const Model& model, std::string_view rest) {
  const std::string_view uncommented = Scanner(rest.substr(0, rest.find("# "))).rest_of_line();
  for (const std::string_view wanted : {rest, uncommented})
    if (const std::optional<Index> found = find_material(model, wanted)) return *found;
  refuse("there is no material '{}'; its number will do too", uncommented);
}

Selection component(const Body& body, Index number) {
  Origins origins;
  const Partition pieces = components(body.to_soup(&origins));
  if (number >= pieces.size()) refuse("there is no component {}", number);
  return Selection::of_faces(gather(
      origins.faces,
      indices_where(count(origins.faces), [&](Index f) { return pieces.class_of[f] == number; })));
}

/// Works out what the words after `select`, `add` or `remove` name.
class Chooser {
 public:
  Chooser(const Document& document, Words& words)
      : document_(document), now_(document.choice()), words_(words) {}

  Choice run() {
    const Element kind = now_.kind;
    if (const std::optional<Element> listed = take_element(words_))
      return in_one(*listed, [&](const Body& body, const Selection&) {
        return by_index(body, *listed, words_);
      });
    if (words_.take("part")) return part();
    if (words_.take("none")) return {kind, now_.part};
    if (words_.take("all"))
      return in_reach(kind,
                      [&](const Body& body, const Selection&) { return everything(body, kind); });
    if (words_.take("invert"))
      return in_reach(kind, [&](const Body& body, const Selection& old) {
        Selection rest = everything(body, kind);
        rest.remove(old);
        return rest;
      });
    if (words_.take("grow")) return from_selected(kind, grown);
    if (words_.take("shrink")) return from_selected(kind, shrunk);
    if (words_.take("box")) return box();
    if (words_.take("loop")) return along_edges(edge_loop);
    if (words_.take("ring")) return along_edges(edge_ring);
    if (words_.take("border", "borders")) return border();
    if (words_.take("component", "shell")) return shells();
    if (words_.take("defect")) return defect();
    if (words_.take("material")) {
      const Index material = material_named(document_.outline(), words_.rest());
      return in_reach(Element::face, [&](const Body& body, const Selection&) {
        return by_material(body, material);
      });
    }
    if (words_.take("mode")) {
      const std::optional<Element> mode = take_element(words_);
      if (!mode) refuse("the mode is vertex, edge or face");
      return in_parts(selected_parts(), *mode, [&](const Body& body, const Selection& old) {
        return converted(body, old, *mode);
      });
    }
    refuse("'{}' is nothing that can be selected; see 'help select'", printable(words_.next()));
  }

 private:
  using Rule = std::function<Selection(const Body&, const Selection&)>;

  Choice in_parts(std::span<const Index> parts, Element kind, const Rule& rule) const {
    Choice choice{kind, now_.part};
    for (const Index part : parts) {
      const auto old = now_.by_part.find(part);
      const Selection nothing{now_.kind};
      Selection made =
          rule(document_.body(part), old == now_.by_part.end() ? nothing : old->second);
      if (!made.empty()) choice.by_part[part] = std::move(made);
    }
    return choice;
  }
  Choice in_one(Element kind, const Rule& rule) const {
    if (document_.part_count() == 0) refuse("the model is empty");
    return in_parts(std::array{now_.part.value_or(0)}, kind, rule);
  }
  Choice in_reach(Element kind, const Rule& rule) const {
    return in_parts(document_.parts_in_reach(), kind, rule);
  }
  std::vector<Index> selected_parts() const {
    const auto keys = std::views::keys(now_.by_part);
    return {std::from_range, keys};
  }
  Choice from_selected(Element kind,
                       const std::function<Selection(const Mesh&, const Selection&)>& rule) const {
    if (now_.by_part.empty()) refuse("nothing is selected to start from");
    return in_parts(selected_parts(), kind,
                    [&](const Body& body, const Selection& old) { return rule(body.mesh(), old); });
  }

  Choice part() {
    const std::optional<Index> number =
        words_.take("all") ? std::nullopt : std::optional(words_.index());
    if (number && *number >= document_.part_count()) refuse("there is no part {}", *number);
    Choice choice = in_parts(
        number ? std::vector{*number} : tabulate<Index>(document_.part_count(), std::identity{}),
        now_.kind, [&](const Body& body, const Selection&) { return everything(body, now_.kind); });
    choice.part = number;
    return choice;
  }

  Choice box() {
    Box box;
    for (int corner = 0; corner < 2; ++corner)
      box.extend(Vec3{words_.number(), words_.number(), words_.number()});
    return in_reach(now_.kind, [&](const Body& body, const Selection&) {
      return with_all_vertices(body, now_.kind,
                               [&](Index v) { return box.contains(body.arrays().positions[v]); });
    });
  }

  Choice along_edges(std::vector<Edge> (*follow)(const Mesh&, Edge)) {
    const auto from = [&](const Mesh& mesh, const Selection& old) {
      Selection found{Element::edge};
      std::vector<bool> is_found(mesh.edge_count());
      const auto mark_of = [&](Edge edge) { return is_found[halfedge_of(mesh, edge) / 2]; };
      for (const Edge start : edges_of(mesh, old)) {
        if (mark_of(start)) continue;
        for (const Edge edge : follow(mesh, start)) {
          if (!mark_of(edge)) found.edges.push_back(edge);
          mark_of(edge) = true;
        }
      }
      return found;
    };
    if (words_.empty()) return from_selected(Element::edge, from);
    return in_one(Element::edge, [&](const Body& body, const Selection&) {
      return from(body.mesh(), by_index(body, Element::edge, words_));
    });
  }

  Choice border() const {
    const auto through = [](const Body& body, const Selection& start) {
      return Selection::of_edges(borders_through(body.mesh(), vertices_of(body.arrays(), start)));
    };
    Choice touched = in_parts(selected_parts(), Element::edge, through);
    if (!touched.by_part.empty()) return touched;
    return in_reach(Element::edge, [&](const Body& body, const Selection&) {
      return through(body, everything(body, Element::vertex));
    });
  }

  Choice shells() {
    if (!words_.empty())
      return in_one(Element::face, [&](const Body& body, const Selection&) {
        return component(body, words_.index());
      });
    return from_selected(now_.kind, [&](const Mesh& mesh, const Selection& old) {
      return converted(mesh,
                       Selection::of_faces(shells_through(mesh, vertices_of(mesh.arrays(), old))),
                       now_.kind);
    });
  }

  Choice defect() {
    const DefectKind kind = words_.defect_kind();
    const std::optional<Index> number = words_.index_if_any();
    const auto rule = [&](const Body& body, const Selection&) {
      return by_defect(body, kind, number);
    };
    return number ? in_one(element_of(kind), rule) : in_reach(element_of(kind), rule);
  }

  const Document& document_;
  const Choice& now_;
  Words& words_;
};

}  // namespace

Choice parse_choice(const Document& document, Words& words) {
  const bool adds = words.take("add");
  const bool removes = !adds && words.take("remove");
  Choice named = Chooser(document, words).run();
  words.require_end();
  if (!adds && !removes) return named;
  Choice both{named.kind, named.part == document.choice().part ? named.part : std::nullopt};
  for (const auto& [part, old] : document.choice().by_part)
    both.by_part[part] = converted(document.body(part), old, named.kind);
  for (const auto& [part, selection] : named.by_part) {
    Selection& own = both.by_part.try_emplace(part, Selection{named.kind}).first->second;
    if (adds)
      own.add(selection);
    else
      own.remove(selection);
  }
  std::erase_if(both.by_part, [](const auto& entry) { return entry.second.empty(); });
  return both;
}

std::string select_line(const Selection& selection, std::string_view verb) {
  std::string line = fmt::format("select {}{}", verb, name(selection.kind));
  for (const Edge edge : selection.edges) append_numbers(line, std::array{edge.a, edge.b});
  const std::vector<Index>& all = selection.indices;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t first = i;
    while (i + 1 < all.size() && all[i + 1] == all[i] + 1) ++i;
    append_number(line, ' ', all[first]);
    if (i > first) append_number(line, i > first + 1 ? '-' : ' ', all[i]);
  }
  return line;
}

std::string_view name(Element kind) {
  return std::array{"vertex", "edge", "face"}[std::to_underlying(kind)];
}

std::string describe(const Choice& choice) {
  Index total = 0;
  for (const auto& [part, selection] : choice.by_part) total += selection.size();
  if (total != 1 && choice.kind == Element::vertex) return fmt::format("{} vertices", total);
  return fmt::format("{} {}{}", total, name(choice.kind), total == 1 ? "" : "s");
}

}  // namespace hem::edit
