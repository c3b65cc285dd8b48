#include "hem/core/process/subdivide.h"

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/process/parts.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

/// For each side, 1 on a crease.
using Creases = std::vector<std::uint8_t>;

/// One level. The new vertices are the old ones, then one for each edge, and for quads one for each
/// face. Each is a *stencil*: a weighted sum of old corners, which serves for all attributes.
class Refiner {
 public:
  Refiner(const Soup& soup, const Creases& creases, Scheme scheme)
      : soup_(soup),
        faces_(soup.faces),
        creases_(creases),
        is_linear_(scheme == Scheme::linear),
        makes_quads_(scheme == Scheme::catmull_clark || !faces_.all_triangles()),
        adjacency_(faces_, faces_.vertices(), soup.vertex_count()),
        edges_(indices_where(faces_.corner_count(),
                             [&](Index side) { return adjacency_.is_last(side); })),
        large_faces_(
            indices_where(faces_.size(), [&](Index f) { return faces_.degree(f) > usual_degree; })),
        edge_of_(large_vector<Index>(faces_.corner_count())),
        first_edge_point_(soup.vertex_count()),
        first_face_point_(first_edge_point_ + count(edges_)),
        point_count_(first_face_point_ + (makes_quads_ ? faces_.size() : 0)) {
    parallel_for(count(edges_),
                 [&](Index edge) { edge_of_[edges_[edge]] = edge_of_[twin(edges_[edge])] = edge; });
  }

  Soup refined() const {
    Soup out{.lines = soup_.lines, .points = soup_.points};
    const auto centres =
        tabulate<Vec3>(count(large_faces_), [&](Index i) { return soup_.centre(large_faces_[i]); });
    out.positions = tabulate<Vec3>(point_count_, [&](Index point) -> Vec3 {
      if (is_unused(point)) return soup_.positions[point];
      Vec3 total = Vec3::Zero();
      stencil(point, [&](Index corner, double weight) {
        total += weight * (is_centre(corner) ? centres[corner - faces_.corner_count()]
                                             : soup_.corner_position(corner));
      });
      return total;
    });
    std::vector<Index> vertices =
        per_new_corner([&](Index c) { return faces_.vertex(c); },
                       [&](Index side) { return first_edge_point_ + edge_of_[side]; },
                       [&](Index face) { return first_face_point_ + face; });
    out.faces =
        makes_quads_
            ? Faces(Lists{tabulate<Index>(faces_.corner_count() + 1, [](Index i) { return 4 * i; }),
                          std::move(vertices)})
            : Faces::from_triangles(std::move(vertices));
    for (const Channel& channel : soup_.attributes)
      out.attributes.set(large_faces_.empty() ? refined(channel) : refined(with_centres(channel)))
          .drop_unused_rows();
    return out;
  }

  bool has_borders() const { return edges_.size() > faces_.corner_count() / 2; }

  Creases refined_creases() const {
    return creases_.empty() ? Creases()
                            : tabulate<std::uint8_t>(4 * faces_.corner_count(), [&](Index side) {
                                return old_side(side) == none ? 0 : creases_[old_side(side)];
                              });
  }

 private:
  /// Every edge and vertex of a face needs its centre. That of a larger one is worked out once, and
  /// is numbered on from the corners.
  static constexpr Index usual_degree = 32;

  bool is_centre(Index corner) const { return corner >= faces_.corner_count(); }
  Index vertex_at(Index corner) const {
    return is_centre(corner) ? soup_.vertex_count() + corner - faces_.corner_count()
                             : faces_.vertex(corner);
  }

  Channel with_centres(Channel channel) const {
    if (channel.domain != Domain::vertex && channel.domain != Domain::corner) return channel;
    for (const Index face : large_faces_) {
      std::vector<Weight> terms;
      for (const Index corner : faces_.corners(face))
        terms.push_back(
            {soup_.element_at_corner(channel.domain, corner), 1.0 / faces_.degree(face)});
      channel.rows.push_back(channel.add_blend(terms));
    }
    return channel;
  }

  Index twin(Index side) const { return adjacency_.radial[side]; }
  bool is_sharp(Index side) const {
    return adjacency_.is_alone(side) || (!creases_.empty() && creases_[side] != 0);
  }
  bool is_unused(Index point) const {
    return point < first_edge_point_ && adjacency_.corners_at[point].empty();
  }

  /// Each old corner gets a face, which starts there and goes on along its side. A triangle's
  /// middle follows its three.
  std::vector<Index> per_new_corner(const auto& at_corner, const auto& at_side,
                                    const auto& at_face) const {
    std::vector<Index> values = large_vector<Index>(std::size_t{4} * faces_.corner_count());
    parallel_for(faces_.size(), [&](Index face) {
      Index* out = &values[std::size_t{4} * faces_.first_corner(face)];
      Index before = at_side(faces_.end_corner(face) - 1);
      for (const Index corner : faces_.corners(face)) {
        const Index after = at_side(corner);
        *out++ = at_corner(corner);
        *out++ = after;
        if (makes_quads_) *out++ = at_face(face);
        *out++ = std::exchange(before, after);
      }
      for (Index k = 0; k < 3 && !makes_quads_; ++k) *out++ = at_side(3 * face + k);
    });
    return values;
  }

  /// The side that a new one is half of; `none` for the others.
  Index old_side(Index side) const {
    if (!makes_quads_ && side % 12 >= 9) return none;
    const Index corner = makes_quads_ ? side / 4 : side / 12 * 3 + side % 12 / 3;
    const Index place = makes_quads_ ? side % 4 : side % 3;
    return place == 0 ? corner : place == (makes_quads_ ? 3 : 2) ? faces_.previous(corner) : none;
  }

  void face_stencil(Index face, double weight, const auto& add) const {
    if (faces_.degree(face) > usual_degree)
      return add(faces_.corner_count() + rank(large_faces_, face), weight);
    for (const Index corner : faces_.corners(face)) add(corner, weight / faces_.degree(face));
  }

  void edge_stencil(Index side, const auto& add) const {
    const bool is_straight = is_linear_ || is_sharp(side);
    for (const Index end : {side, faces_.next(side)})
      add(end, is_straight ? 0.5 : makes_quads_ ? 0.25 : 0.375);
    if (is_straight) return;
    for (const Index own : {side, twin(side)}) {
      if (makes_quads_)
        face_stencil(faces_.face_of(own), 0.25, add);
      else
        add(faces_.previous(own), 0.125);
    }
  }

  void vertex_stencil(std::span<const Index> corners, const auto& add) const {
    std::array<Index, 2> ends{};
    Index sharp = 0;
    if (!creases_.empty() || adjacency_.is_irregular[faces_.vertex(corners[0])] != 0)
      for (const Index c : corners) {
        if (is_sharp(c)) ends[sharp++ % 2] = faces_.next(c);
        if (adjacency_.is_alone(faces_.previous(c))) ends[sharp++ % 2] = faces_.previous(c);
      }
    if (is_linear_ || sharp > 2 || corners.size() == 1) return add(corners[0], 1.0);
    if (sharp == 2) {
      add(corners[0], 0.75);
      for (const Index end : ends) add(end, 0.125);
      return;
    }

    const auto n = static_cast<double>(corners.size());
    const double wave =
        makes_quads_ || n == 6 ? 0.5 : 0.375 + std::cos(2 * std::numbers::pi / n) / 4;
    const double each = makes_quads_ ? 1 / (n * n) : (0.625 - wave * wave) / n;
    add(corners[0], 1 - (makes_quads_ ? 2 : 1) * n * each);
    for (const Index c : corners) {
      add(faces_.next(c), each);
      if (makes_quads_) face_stencil(faces_.face_of(c), each, add);
    }
  }

  void stencil(Index point, const auto& add) const {
    if (point < first_edge_point_) return vertex_stencil(adjacency_.corners_at[point], add);
    if (point < first_face_point_) return edge_stencil(edges_[point - first_edge_point_], add);
    face_stencil(point - first_face_point_, 1, add);
  }

  /// Appends a row for each i below `size`: the blend of the elements that `terms_of(i, add)`
  /// names. Returns the rows, some of which are old ones.
  static std::vector<Index> add_blends(const Channel& from, Index size, const auto& terms_of,
                                       Channel& to) {
    const Index first = to.row_count();
    const bool blends = from.blend != Blend::label;
    if (blends) to.values.resize(std::size_t{first + size} * to.width);
    return tabulate<Index>(size, [&](Index i) {
      thread_local std::vector<Weight> terms;
      terms.clear();
      terms_of(i, [&](Index element, double weight) {
        if (from.rows[element] != none) terms.push_back({element, weight});
      });
      if (terms.empty()) return none;
      if (terms.size() == 1 || !blends)
        return from.rows[std::ranges::max(terms, {}, &Weight::weight).element];
      std::ranges::copy(from.interpolate(terms), &to.values[std::size_t{first + i} * to.width]);
      return first + i;
    });
  }

  Channel refined(const Channel& channel) const {
    Channel out = channel;
    if (channel.domain == Domain::vertex) {
      out.rows = add_blends(
          channel, point_count_,
          [&](Index point, const auto& add) {
            if (is_unused(point)) return add(point, 1.0);
            stencil(point, [&](Index corner, double weight) { add(vertex_at(corner), weight); });
          },
          out);
    } else if (channel.domain == Domain::face) {
      out.rows = tabulate<Index>(
          makes_quads_ ? faces_.corner_count() : 4 * faces_.size(),
          [&](Index face) { return channel.rows[makes_quads_ ? faces_.face_of(face) : face / 4]; });
    } else if (channel.domain == Domain::edge) {
      out.rows = tabulate<Index>(4 * faces_.corner_count(), [&](Index side) {
        return old_side(side) == none ? none : channel.rows[old_side(side)];
      });
    } else {
      refine_corners(channel, out);
    }
    return out;
  }

  /// Along seams and borders, values are only halved, so each chart keeps its outline.
  void refine_corners(const Channel& channel, Channel& out) const {
    const auto is_rim = tabulate<std::uint8_t>(faces_.corner_count(), [&](Index side) {
      return adjacency_.is_alone(side) || differs_across(soup_, channel, side, twin(side));
    });
    const std::vector<Index> rims =
        indices_where(count(is_rim), [&](Index side) { return is_rim[side] != 0; });
    std::vector<std::uint8_t> is_held(point_count_);
    for (const Index side : rims)
      is_held[faces_.vertex(side)] = is_held[first_edge_point_ + edge_of_[side]] = 1;
    const std::vector<Index> inner = add_blends(
        channel, point_count_,
        [&](Index point, const auto& add) {
          if (is_held[point] == 0 && !is_unused(point)) stencil(point, add);
        },
        out);
    const std::vector<Index> halves = add_blends(
        channel, count(rims),
        [&](Index i, const auto& add) {
          add(rims[i], 0.5);
          add(faces_.next(rims[i]), 0.5);
        },
        out);
    out.rows = per_new_corner(
        [&](Index c) {
          return is_held[faces_.vertex(c)] != 0 ? channel.rows[c] : inner[faces_.vertex(c)];
        },
        [&](Index side) {
          return is_rim[side] != 0 ? halves[rank(rims, side)]
                                   : inner[first_edge_point_ + edge_of_[side]];
        },
        [&](Index face) { return inner[first_face_point_ + face]; });
  }

  const Soup& soup_;
  const Faces& faces_;
  const Creases& creases_;  // empty if there are none
  bool is_linear_, makes_quads_;
  Adjacency adjacency_;
  std::vector<Index> edges_;  // one side of each
  std::vector<Index> large_faces_;
  std::vector<Index> edge_of_;
  Index first_edge_point_, first_face_point_, point_count_;
};

Creases find_creases(const Soup& soup, const SubdivideOptions& options) {
  if (options.creases.empty() && options.crease_degrees >= 180) return {};
  std::vector<std::array<Index, 2>> chosen = options.creases;
  for (std::array<Index, 2>& ends : chosen) std::ranges::sort(ends);
  chosen = as_set(std::move(chosen));
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  const auto normals =
      tabulate<Vec3>(faces.size(), [&](Index face) { return soup.area_vector(face); });
  return tabulate<std::uint8_t>(faces.corner_count(), [&](Index side) {
    const auto [low, high] = std::minmax({faces.vertex(side), faces.vertex(faces.next(side))});
    const double bend =
        angle_between(normals[faces.face_of(side)], normals[faces.face_of(adjacency.radial[side])]);
    return contains(chosen, {low, high}) || bend * 180 / std::numbers::pi > options.crease_degrees;
  });
}

void subdivide_part(Soup& soup, const SubdivideOptions& options) {
  const Scheme scheme =
      options.scheme.value_or(soup.faces.all_triangles() ? Scheme::loop : Scheme::catmull_clark);
  Creases creases = find_creases(soup, options);
  if (scheme != Scheme::linear) {
    soup.attributes.remove_if([](const Channel& c) { return c.name == channel::smoothing; });
    for (Channel& channel : soup.attributes)  // they are made anew, so any will do until then
      if (channel.name == channel::normal) std::ranges::fill(channel.rows, none);
  }
  bool has_borders = false;
  for (int level = 0; level < options.levels; ++level) {
    tell(options.progress, "subdividing", std::pow(4, level - options.levels));
    const Refiner refiner(soup, creases, scheme);
    has_borders = refiner.has_borders();
    std::tie(soup, creases) = std::pair(refiner.refined(), refiner.refined_creases());
  }
  if (has_borders) keep_borders_apart(soup);
  if (scheme != Scheme::linear)
    renew_normals(soup, [&](Index side, Index) { return !creases.empty() && creases[side] != 0; });
}

}  // namespace

Defects subdivide(Model& model, const SubdivideOptions& options) {
  if (options.levels < 1) throw Error("it takes one level at least");
  double corners = 0;
  double bytes = 0;
  for (const Part& part : model.parts) {
    corners += part.soup.faces.corner_count() *
               (options.scheme == Scheme::loop && !part.soup.faces.all_triangles() ? 1.5 : 1);
    bytes = std::max(bytes, attribute_bytes(part.soup));
  }
  require_room(corners * std::pow(4, options.levels), bytes);
  Defects mended = repair_surfaces(model, options.progress);
  if (options.scheme == Scheme::loop) make_triangles(model);
  run_tasks(count(model.parts), [&](Index i) { subdivide_part(model.parts[i].soup, options); });
  return mended;
}

Defects subdivide(Soup& soup, const SubdivideOptions& options) {
  return as_model(soup, [&](Model& model) { return subdivide(model, options); });
}

}  // namespace hem
