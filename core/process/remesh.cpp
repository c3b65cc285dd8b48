#include "hem/core/process/remesh.h"

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/process/finish.h"
#include "hem/core/process/parts.h"
#include "hem/core/process/projection.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

constexpr double area_of_unit_triangle = std::numbers::sqrt3 / 4;

class Remesher {
 public:
  Remesher(const Workpiece& surface, double edge_length)
      : surface_(surface),
        projector_(surface),
        work_(surface),
        longest_(std::pow(4 * edge_length / 3, 2)),
        shortest_(std::pow(0.8 * edge_length, 2)) {}

  Patch run(int iterations, const Progress& progress) && {
    thin_out_slivers();
    for (int i = 0; i < iterations; ++i) {
      tell(progress, "remeshing", static_cast<double>(i) / iterations);
      split_long_edges(longest_);
      collapse_short_edges();
      even_out_valences();
      relax();
    }
    widen_angles();
    relax();
    return resampling_patch(work_, projector_);
  }

 private:
  double squared_length(Index side) const {
    return (work_.point(side) - work_.points[work_.to(side)]).squaredNorm();
  }

  /// One side of each edge for which `holds(side)`.
  std::vector<Index> edges_where(const auto& holds) const {
    return indices_where(count(work_.corners), [&](Index side) {
      return work_.from(side) != none && side < work_.twin(side) && holds(side);
    });
  }

  /// Long slivers side by side would make millions of pieces if they were cut to length at once.
  /// So they are only halved at a time, and merged sideways in between.
  void thin_out_slivers() {
    double limit = longest_;
    for (Index side = 0; side < count(work_.corners); ++side)
      limit = std::max(limit, squared_length(side));
    while (limit > 4 * longest_) {
      split_long_edges(std::exchange(limit, limit / 4));
      for (int pass = 0; pass < 3; ++pass)
        if (collapse_short_edges() == 0) break;
    }
  }

  /// Each face's longest side goes first, or slivers would be cut into ever more slivers (Rivara
  /// 1984). Beyond that they go in the order of memory, which keeps new neighbours together too.
  void split_long_edges(double squared_limit) {
    const auto is_long = [&](Index side) { return squared_length(side) > squared_limit; };
    std::vector<Index> open = edges_where(is_long);
    std::ranges::reverse(open);
    while (!open.empty()) {
      const Index side = open.back();
      if (!is_long(side)) {
        open.pop_back();
      } else if (const Index longer = longest_beside(side); longer != side) {
        open.push_back(longer);
      } else {
        open.pop_back();
        work_.for_each_corner(split(side), [&](Index c) {
          for (const Index own : {c, Workpiece::next(c), Workpiece::previous(c)})
            if ((own < work_.twin(own) || own == Workpiece::next(c)) && is_long(own))
              open.push_back(own);
        });
      }
    }
  }

  /// The longest side of the faces on an edge; `side` itself unless another is longer.
  Index longest_beside(Index side) const {
    Index longest = side;
    for (const Index own : {side, work_.twin(side)}) {
      if (own == none) continue;
      for (const Index other : {Workpiece::next(own), Workpiece::previous(own)})
        if (squared_length(other) > squared_length(longest)) longest = other;
    }
    return longest;
  }

  Index split(Index side) {
    const Vec3 a = work_.point(side);
    const Vec3 b = work_.points[work_.to(side)];
    if (!work_.is_line(side)) {
      const Index made = work_.split(side, (a + b) / 2, {none, none});
      land(made, work_.points[made]);  // for later walks to start from
      return made;
    }
    auto [middle, line] = middle_of_line(surface_, work_.corners[side].line, a, b);
    // A line that strays far from its chord would fold the faces, and never get shorter.
    if (!((middle - (a + b) / 2).squaredNorm() < (b - a).squaredNorm() / 16)) middle = (a + b) / 2;
    return work_.split(side, middle, {line, surface_.twin(line)});
  }

  /// The point of the surface that is nearest to where a free vertex is to go. Its corners remember
  /// it.
  Vec3 land(Index vertex, const Vec3& goal) {
    const Place place =
        projector_.project(work_.corners[work_.first_corners[vertex]].source / 3, goal);
    work_.for_each_corner(vertex, [&](Index c) { work_.corners[c].source = 3 * place.face; });
    return place.point;
  }

  /// The shortest go first, or one vertex would swallow a long row of others. Returns how many
  /// went.
  Index collapse_short_edges() {
    std::array<std::vector<Index>, 32> by_halvings;
    const auto halvings = [&](Index side) {
      return std::min(std::ilogb(shortest_ / squared_length(side)) / 2, 31);
    };
    for (const Index side : edges_where([&](Index s) { return squared_length(s) < shortest_; }))
      by_halvings[halvings(side)].push_back(side);
    Index collapses = 0;
    for (int level = 31; level >= 0; --level)
      for (const Index side : by_halvings[level]) {
        if (work_.from(side) == none || squared_length(side) >= shortest_) continue;
        if (halvings(side) < level) {
          by_halvings[halvings(side)].push_back(side);
        } else if (collapse(side, work_.from(side), work_.to(side)) ||
                   collapse(side, work_.to(side), work_.from(side))) {
          ++collapses;
        }
      }
    return collapses;
  }

  bool collapse(Index side, Index vertex, Index target) {
    const Workpiece::Freedom freedom = work_.freedoms[vertex];
    Workpiece::Fan fan;
    if (freedom == Workpiece::Freedom::fixed ||
        (freedom == Workpiece::Freedom::along_line && !work_.is_line(side)) ||
        !work_.find_fan(vertex, fan))
      return false;
    // No edge may become long. One that is long already may grow, unless it is a line.
    const auto becomes_long = [&](Index neighbour, bool is_line) {
      const Vec3& end = work_.points[neighbour];
      return (end - work_.points[target]).squaredNorm() > longest_ &&
             (is_line || (end - work_.points[vertex]).squaredNorm() <= longest_);
    };
    if ((fan.last_neighbour != none && becomes_long(fan.last_neighbour, true)) ||
        std::ranges::any_of(fan.corners(),
                            [&](Index c) { return becomes_long(work_.to(c), work_.is_line(c)); }) ||
        !work_.can_collapse(fan, target))
      return false;
    work_.collapse(fan, target);
    return true;
  }

  void even_out_valences() {
    // How many faces a vertex has beyond one for each 60 degrees around it.
    std::vector<float> excess = tabulate<float>(count(work_.points), [&](Index v) {
      const bool is_free = work_.freedoms[v] == Workpiece::Freedom::free;
      double total = is_free ? -6 : 0;
      work_.for_each_corner(v, [&](Index c) {
        total += is_free
                     ? 1
                     : 1 - 3 / std::numbers::pi *
                               angle_between(work_.points[work_.to(c)] - work_.points[v],
                                             work_.point(Workpiece::previous(c)) - work_.points[v]);
      });
      return static_cast<float>(total);
    });
    const auto evens_out = [&](Index side) {
      if (work_.is_line(side)) return false;
      const auto [a, b, c, d] = work_.hinge(side);
      return excess[a] + excess[b] - excess[c] - excess[d] >
             2.01F;  // the sum of their squares falls
    };
    for (int pass = 0; pass < 2; ++pass)
      for (const Index side : edges_where(evens_out)) {
        if (!evens_out(side) || work_.gain_by_flip(side) < 0.3 || !work_.can_flip(side)) continue;
        const auto [a, b, c, d] = work_.hinge(side);
        for (const Index end : {a, b}) --excess[end];
        for (const Index tip : {c, d}) ++excess[tip];
        work_.flip(side);
      }
  }

  void widen_angles() {
    const auto widens = [&](Index side) {
      return !work_.is_line(side) && work_.gain_by_flip(side) > 1.01;
    };
    for (int pass = 0; pass < 3; ++pass)
      for (const Index side : edges_where(widens))
        if (widens(side) && work_.can_flip(side)) work_.flip(side);
  }

  /// Draws each free vertex to the middle of the area around it.
  void relax() {
    work_.move_to(tabulate<Vec3>(count(work_.points), [&](Index v) -> Vec3 {
      const Vec3& place = work_.points[v];
      if (work_.first_corners[v] == none || work_.freedoms[v] != Workpiece::Freedom::free)
        return place;
      Vec3 pull = Vec3::Zero();
      Vec3 normal = Vec3::Zero();
      double total = 0;
      work_.for_each_corner(v, [&](Index c) {
        const Vec3 across = work_.normal(c);
        const double size = across.norm();
        pull += size *
                (work_.points[work_.to(c)] + work_.point(Workpiece::previous(c)) - 2 * place) / 3;
        normal += across;
        total += size;
      });
      normal.normalize();
      return total > 0 ? land(v, place + (pull - normal.dot(pull) * normal) / total) : place;
    }));
  }

  const Workpiece& surface_;
  Projector projector_;
  Workpiece work_;
  double longest_, shortest_;  // squared
};

/// Of both sides of all lines.
double line_length(const Workpiece& work) {
  return sum<double>(count(work.corners), [&](Index side) {
    return work.is_line(side) ? (work.point(side) - work.points[work.to(side)]).norm() : 0;
  });
}

}  // namespace

RemeshReport remesh(Model& model, const RemeshOptions& options) {
  if (!(options.edge_length.value_or(1) > 0) || options.iterations < 1)
    throw Error("the edge length and the number of iterations must be above 0");
  RemeshReport report{repair_surfaces(model, options.progress)};
  make_triangles(model);
  const std::vector<std::optional<double>> scales = in_parts(model, 1);
  std::vector<std::optional<Workpiece>> surfaces(scales.size());
  run_tasks(count(scales),
            [&](Index i) { surfaces[i].emplace(model.parts[i].soup, options.crease_degrees); });

  // The area needs triangles, and so do the lines, however close they run.
  double size = 0, lines = 0, triangles = 0, bytes = 0;
  for (Index i = 0; i < count(scales); ++i) {
    const Soup& soup = model.parts[i].soup;
    size += area(soup) / std::pow(*scales[i], 2) / area_of_unit_triangle;
    lines += line_length(*surfaces[i]) / *scales[i];
    triangles += soup.faces.size();
    bytes = std::max(bytes, attribute_bytes(soup));
  }
  if (triangles == 0) return report;
  const double diagonal = bounds(model).diagonal().norm() / scale_of(model.moved);
  // Areas are measured through their squares, which must fit a double.
  if (!(diagonal > 1e-70 && diagonal < 1e70))
    throw Error("only a model that is 1e-70 to 1e70 units across can be remeshed; scale it first");
  const double length = report.edge_length = options.edge_length.value_or(std::max(
      std::min(std::sqrt(size / triangles), 0.02 * diagonal), lines / (4 * triangles + 50'000)));
  constexpr double while_splitting = 2;
  require_room(while_splitting * 3 * (size / length + lines) / length, bytes);

  std::vector<std::optional<Patch>> patches(scales.size());
  run_tasks(count(scales), [&](Index i) {
    patches[i] =
        Remesher(*surfaces[i], length * *scales[i]).run(options.iterations, options.progress);
  });
  surfaces.clear();
  run_tasks(count(scales), [&](Index i) {
    model.parts[i].soup = applied_and_tidied(*patches[i], std::move(model.parts[i].soup));
  });
  return report;
}

RemeshReport remesh(Soup& soup, const RemeshOptions& options) {
  return as_model(soup, [&](Model& model) { return remesh(model, options); });
}

}  // namespace hem
