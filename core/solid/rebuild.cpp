#include "hem/core/solid/rebuild.h"

#include <unordered_map>

#include "hem/core/base/sets.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/geometry/winding.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

// Lengths in cells.
constexpr double grid_offset = 0.87;  // over half a cell's diagonal, so that no sheet slips through
constexpr double cell_diagonal = 1.7321;

/// Marching tetrahedra (Doi and Koide 1991) around one body. Each piece of the surface lies within
/// its own tetrahedron, at positions that need no rounding, so no two can cross.
class Tracer {
 public:
  Tracer(Skin& skin, std::vector<std::uint8_t> is_own)
      : skin_(skin),
        is_own_(std::move(is_own)),
        own_(indices_where(count(is_own_), [&](Index t) { return is_own_[t] != 0; })) {
    Box box;
    double area = 0;
    for (const Index t : own_) {
      box.extend(box_of(skin.soup.positions, skin.triangles()[t]));
      area += skin.soup.area_vector(t).norm();
    }
    // The finest grid that takes a few million nodes and a few times the faces.
    const auto is_affordable = [&] {
      return (box.sizes().array() / cell_ + 7).prod() < 4e6 &&
             10 * area / (cell_ * cell_) < 8.0 * count(own_) + 15'000;
    };
    cell_ = std::ldexp(16.0, std::ilogb(skin.grain));
    while (!is_affordable()) cell_ *= 2;
    low_ = (((box.min() - skin.precision.origin) / cell_).array().floor() - 2) * cell_;
    size_ = ((box.sizes() / cell_).array().ceil() + 6).cast<Index>();
  }

  /// Returns how far the new surface can be from the old one.
  double run() && {
    measure();
    fill_inside();
    for (Index node = 0; node < count(nodes_); ++node)
      if (((place(node) + 1) < size_).all()) trace_cell(node);
    for (Index t = 0; t < count(is_own_); ++t)
      if (is_own_[t] == 0) {
        triangles_.push_back(skin_.triangles()[t]);
        sources_.push_back(skin_.sources[t]);
      }
    skin_.soup.faces = Faces::from_triangles(triangles_);
    skin_.sources = std::move(sources_);
    return 2 * cell_diagonal * cell_;
  }

 private:
  using Place = Eigen::Array<Index, 3, 1>;
  struct Node {
    float distance = 3;  // from the body
    Index nearest = none;
    bool is_barred = false;  // as another body may touch a cell here
    bool is_inside = false;
  };

  Index stride(int axis) const { return size_.head(axis).prod(); }
  Place place(Index node) const {
    return {node % size_[0], node / size_[0] % size_[1], node / stride(2)};
  }
  Vec3 offset(Index node) const { return low_ + cell_ * place(node).cast<double>().matrix(); }
  Vec3 position(Index node) const { return skin_.precision.origin + offset(node); }

  void measure() {
    const Bvh tree(count(is_own_),
                   [&](Index t) { return box_of(skin_.soup.positions, skin_.triangles()[t]); });
    nodes_ = tabulate<Node>(size_.prod(), [&](Index n) {
      Node node;
      const Vec3 p = position(n);
      tree.search(
          [&](const Box& box) {
            return box.exteriorDistance(p) <=
                   cell_ * std::max<double>(node.distance, cell_diagonal);
          },
          [&](Index t) {
            const auto [a, b, c] = skin_.corners(t);
            const double distance = distance_to_triangle(p, a, b, c) / cell_;
            if (is_own_[t] == 0) {
              node.is_barred |= distance <= cell_diagonal;
            } else if (distance < node.distance) {
              node.distance = static_cast<float>(distance);
              node.nearest = t;
            }
          });
      return node;
    });
  }

  /// No surface passes between neighbours that are both clear of it, so one probe serves them all.
  void fill_inside() {
    const auto is_clear = [&](Index node) { return nodes_[node].distance > grid_offset; };
    DisjointSets sets(count(nodes_));
    parallel_for(count(nodes_), [&](Index node) {
      for (int axis = 0; axis < 3 && is_clear(node); ++axis)
        if (place(node)[axis] > 0 && is_clear(node - stride(axis)))
          sets.join(node, node - stride(axis));
    });
    const std::vector<Index> leaders = sets.leaders();
    const std::vector<Index> probes =
        indices_where(count(nodes_), [&](Index n) { return leaders[n] == n && is_clear(n); });
    const auto windings = find_windings(
        skin_.soup.positions,
        tabulate<Triangle>(count(own_), [&](Index i) { return skin_.triangles()[own_[i]]; }),
        Partition(std::vector<Index>(own_.size(), 0)),
        tabulate<ExactPoint>(count(probes),
                             [&](Index i) { return ExactPoint(position(probes[i])); }));
    parallel_for(count(nodes_), [&](Index n) {
      nodes_[n].is_inside =
          !nodes_[n].is_barred && (!is_clear(n) || !windings[rank(probes, leaders[n])].empty());
    });
  }

  Index vertex_between(Index inner, Index outer) {
    const auto [entry, is_new] = vertices_.try_emplace(std::uint64_t{inner} << 32 | outer);
    if (!is_new) return entry->second;
    const double from = nodes_[inner].distance;
    const double to = nodes_[outer].distance;
    const double share =
        from <= grid_offset && to > grid_offset ? (grid_offset - from) / (to - from) : 0.5;
    const double eighths = std::clamp(std::round(8 * share), 1.0, 7.0);
    return entry->second = skin_.add_vertex(
               skin_.precision.origin +
                   Vec3(offset(inner) + eighths / 8 * (offset(outer) - offset(inner))),
               {});
  }

  /// The six tetrahedra around a cell's diagonal, which match those of its neighbours.
  void trace_cell(Index node) {
    for (int first = 0; first < 3; ++first)
      for (const int turn : {1, 2}) {
        std::array<Index, 4> t{node, node + stride(first), 0,
                               node + stride(0) + stride(1) + stride(2)};
        t[2] = t[1] + stride((first + turn) % 3);
        const auto inside = std::ranges::count_if(t, [&](Index n) { return nodes_[n].is_inside; });
        if (inside == 0 || inside == 4) continue;
        std::ranges::stable_partition(t, [&](Index n) { return nodes_[n].is_inside; });
        const bool is_mirrored =
            orientation(offset(t[0]), offset(t[1]), offset(t[2]), offset(t[3])) < 0;
        const Index nearest =
            nodes_[std::ranges::min(t, {}, [&](Index n) { return nodes_[n].distance; })].nearest;
        const auto cut = [&](int i, int j) { return vertex_between(t[i], t[j]); };
        const auto add = [&](Triangle made) {
          if (is_mirrored) std::swap(made[1], made[2]);
          triangles_.push_back(made);
          sources_.push_back(skin_.sources[nearest == none ? own_[0] : nearest]);
        };
        if (inside == 1) add({cut(0, 1), cut(0, 2), cut(0, 3)});
        if (inside == 2) add({cut(0, 2), cut(0, 3), cut(1, 3)});
        if (inside == 2) add({cut(0, 2), cut(1, 3), cut(1, 2)});
        if (inside == 3) add({cut(0, 3), cut(1, 3), cut(2, 3)});
      }
  }

  Skin& skin_;
  std::vector<std::uint8_t> is_own_;
  std::vector<Index> own_;
  double cell_ = 0;  // a power of two
  Vec3 low_;         // from the precision's origin
  Place size_;
  std::vector<Node> nodes_;
  std::unordered_map<std::uint64_t, Index> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<Index> sources_;
};

/// For each triangle, its shell or, in a cavity, the smallest shell around that.
std::vector<Index> find_bodies(const Skin& skin) {
  const Partition shells = components(skin.soup);
  const std::vector<double> volumes = shell_volumes(skin.soup, shells);
  const auto windings = find_windings(skin.soup.positions, skin.triangles(), shells,
                                      tabulate<ExactPoint>(shells.size(), [&](Index shell) {
                                        return ExactPoint(skin.soup.centre(shells.leaders[shell]));
                                      }));
  const auto owners = tabulate<Index>(shells.size(), [&](Index shell) {
    Index owner = shell;
    for (const auto& [around, turns] : windings[shell])
      if (volumes[shell] < 0 && volumes[around] > 0 &&
          (owner == shell || volumes[around] < volumes[owner]))
        owner = around;
    return owner;
  });
  return gather(owners, shells.class_of);
}

/// A triangle that keeps the skin from being a solid, or `none`.
Index find_fault(const Skin& skin, const Progress& progress) {
  const Faces& faces = skin.soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), skin.soup.vertex_count());
  for (Index t = 0; t < faces.size(); ++t)
    if (std::apply(collinear, skin.corners(t)) ||
        std::ranges::any_of(faces[t], [&](Index v) { return adjacency.is_irregular[v] != 0; }))
      return t;
  const auto crossings = find_crossings(skin.soup.positions, skin.triangles(), progress);
  return crossings.empty() ? none : crossings[0][0];
}

}  // namespace

Rebuilding rebuild_faulty_bodies(Skin& skin, const Progress& progress) {
  skin.weld();
  Rebuilding done;
  // A traced body has no fault, so each round leaves one fewer.
  for (Index left = component_count(skin.soup); left > 0; --left, ++done.shells) {
    const Index fault = find_fault(skin, progress);
    if (fault == none) break;
    tell(progress, "rebuilding");
    const std::vector<Index> bodies = find_bodies(skin);
    const auto is_own =
        tabulate<std::uint8_t>(count(bodies), [&](Index t) { return bodies[t] == bodies[fault]; });
    done.distance = std::max(done.distance, Tracer(skin, is_own).run());
  }
  return done;
}

}  // namespace hem
