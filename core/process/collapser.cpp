#include "hem/core/process/collapser.h"

#include "hem/core/base/partition.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/process/shading.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();

/// Where nothing else decides, as on a plane, short edges go first.
constexpr float cost_of_length = 1e-8F;

/// As much of the model's size as it is worth to get a colour or a joint's weight wholly wrong.
constexpr double worth_of_value = 0.02;

/// What turns a difference in a channel into a length, as a share of the unit; 0 if it does not
/// count.
double length_per_value(const Soup& soup, const Channel& channel, double per_unit) {
  if (is_shading(channel) || channel.domain == Domain::face || channel.domain == Domain::edge ||
      soup.attributes.find(channel.name) != &channel)
    return 0;
  if (channel.blend == Blend::shift) return per_unit;
  if (channel.name == channel::color || channel.blend == Blend::skin) return worth_of_value;
  if (channel.name != channel::uv && !channel.name.starts_with("TEXCOORD_")) return 0;
  // A texture that slips by some length shows about half as much as a surface that moves by it.
  const auto mapped = sum<double>(soup.faces.size(), [&](Index face) {
    std::array<Vec2, 3> uv;
    for (Index k = 0; k < 3; ++k) {
      const Index row = soup.row_at_corner(channel, 3 * face + k);
      uv[k] = row == none || channel.width < 2 ? Vec2::Zero() : Vec2(channel.row(row).data());
    }
    const Vec2 b = uv[1] - uv[0], c = uv[2] - uv[0];
    return std::fmax(std::abs(b.x() * c.y() - b.y() * c.x()) / 2, 0);
  });
  // A palette's UVs have next to no area, and are worth what colours are.
  return std::min(0.5 * per_unit * std::sqrt(area(soup) / mapped), 1.0);
}

/// A skin's joints are no numbers to subtract, so each stands for a direction of its own.
constexpr Index skin_width = 4;
double joint_direction(double joint, Index k) {
  return static_cast<double>(hash_of(static_cast<Index>(joint) + 1, k) >> 56) / 255;
}

}  // namespace

Collapser::Collapser(const Soup& soup, double unit, bool locks_borders, std::span<const Index> held)
    : work(soup), per_unit_(1 / unit) {
  const Index vertices = soup.vertex_count();
  std::vector<std::uint8_t> is_held(vertices);
  for (const Index vertex : held) is_held[vertex] = 1;
  quadrics_ = tabulate<Quadric>(vertices, [&](Index v) { return quadric_of(v); });
  went_to_ = tabulate<Index>(vertices, std::identity{});
  costs = tabulate<float>(vertices, [&](Index v) {
    if (work.first_corners[v] == none) return never;
    if ((!held.empty() && is_held[work.given_vertices[v]] != 0) ||
        (locks_borders && work.is_border_vertex(v)))
      work.freedoms[v] = Workpiece::Freedom::fixed;
    float least = never;
    if (Workpiece::Fan fan; work.find_fan(v, fan))
      work.for_each_way(fan, [&](Index target) { least = std::min(least, shape_cost(v, target)); });
    return least;
  });
  weigh_attributes();
}

Quadric Collapser::quadric_of(Index vertex) const {
  Quadric quadric;
  Quadric lines;
  work.for_each_corner(vertex, [&](Index c) {
    const Quadric::Offset out = offset(vertex, work.to(c));
    const Quadric::Offset back = offset(vertex, work.from(Workpiece::previous(c)));
    const Quadric::Offset across = out.cross(back);
    const float area = across.norm();
    if (!(area > 0)) return;
    // Weighing by area would let a large flat face drown out the small step beside it.
    quadric.add_plane(across / area, 1);
    quadric.weight += 1;
    // Planes that stand on the lines keep those from straying sideways.
    if (work.is_line(c))
      lines.add_plane((across / area).cross(out).normalized(), work.twin(c) == none ? 1 : 0.5F);
    if (work.is_line(Workpiece::previous(c)))
      lines.add_plane((across / area).cross(back).normalized(),
                      work.twin(Workpiece::previous(c)) == none ? 1 : 0.5F);
  });
  quadric.squares += quadric.weight * lines.squares;
  quadric.products += quadric.weight * lines.products;
  quadric.weight = std::max(quadric.weight, 1.F);
  return quadric;
}

void Collapser::weigh_attributes() {
  constexpr Index widest = 32;  // a face with more morph targets is judged by the first of them
  const Soup& soup = work.soup;
  std::vector<std::pair<const Channel*, double>> weighed;
  for (const Channel& channel : soup.attributes)
    if (const double scale = length_per_value(soup, channel, per_unit_);
        scale > 0 && width_ < widest) {
      weighed.emplace_back(&channel, scale);
      width_ += channel.blend == Blend::skin ? skin_width : channel.width;
    }
  attributes_ = large_vector<float>(std::size_t{width_} * work.corners.size());
  parallel_for(width_ == 0 ? 0 : count(work.corners), [&](Index corner) {
    float* out = &attributes_[std::size_t{width_} * corner];
    for (const auto& [channel, scale] : weighed) {
      const Index row = soup.row_at_corner(*channel, work.given_corner(corner));
      const bool is_skin = channel->blend == Blend::skin;
      const Index joints = channel->width / 2;
      for (Index k = 0; k < (is_skin ? skin_width : channel->width); ++k, ++out) {
        double value = row == none || is_skin ? 0 : channel->row(row)[k];
        for (Index j = 0; is_skin && row != none && j < joints; ++j)
          value += joint_direction(channel->row(row)[j], k) * channel->row(row)[joints + j];
        *out = std::abs(scale * value) < 1e6 ? static_cast<float>(scale * value) : 0;
      }
    }
  });
}

/// However few faces are asked for, a line loses only corners that are slight or small.
bool Collapser::keeps_course(const Workpiece::Fan& fan, Index target) const {
  if (work.freedoms[fan.vertex] == Workpiece::Freedom::free) return true;
  Index other = target;
  work.for_each_way(fan, [&](Index way) { other = way == target ? other : way; });
  const Quadric::Offset chord = offset(other, target);
  const Quadric::Offset corner = offset(other, fan.vertex);
  const float along = std::clamp(corner.dot(chord) / chord.squaredNorm(), 0.F, 1.F);
  return (corner - along * chord).norm() <= std::max(0.1F * chord.norm(), 0.005F);
}

float Collapser::shape_cost(Index vertex, Index target) const {
  const Quadric::Offset d = offset(vertex, target);
  return std::abs(quadrics_[vertex].at(d)) / quadrics_[vertex].weight +
         cost_of_length * d.squaredNorm();
}

/// How far the target's values are from those that the faces which it takes over would give it
/// (Hoppe 1999, "New Quadric Metric for Simplifying Meshes with Appearance Attributes").
float Collapser::attribute_cost(const Workpiece::Fan& fan, Index target) const {
  if (width_ == 0) return 0;
  const auto values = [&](Index source) { return &attributes_[std::size_t{width_} * source]; };
  double error = 0;
  double total = 0;
  work.for_each_heir(fan, target, [&](Index a, Index heir) {
    const Index b = Workpiece::next(a);
    const Index c = Workpiece::previous(a);
    const double size = work.normal(a).norm();
    total += size;
    if (work.from(b) == target || work.from(c) == target || !(size > 0)) return;
    const Eigen::Vector3f shares =
        barycentric(work.points[target], work.point(a), work.point(b), work.point(c)).cast<float>();
    const float *at_a = values(work.corners[a].source), *at_b = values(work.corners[b].source),
                *at_c = values(work.corners[c].source);
    for (Index k = 0; k < width_; ++k) {
      const float gap = at_a[k] + shares[1] * (at_b[k] - at_a[k]) +
                        shares[2] * (at_c[k] - at_a[k]) - values(heir)[k];
      error += size * gap * gap;
    }
  });
  return error > 0 ? static_cast<float>(error / total) : 0;
}

Index Collapser::try_vertex(Index vertex, float limit, Index begin, Index end) {
  Workpiece::Fan fan;
  const auto stay = [&](float cost) -> Index {
    costs[vertex] = cost;
    return 0;
  };
  if (!work.find_fan(vertex, fan)) return stay(never);
  const auto is_outside = [&](Index v) { return v != none && (v < begin || v >= end); };
  if (is_outside(fan.last_neighbour) ||
      std::ranges::any_of(fan.corners(), [&](Index c) { return is_outside(work.to(c)); }))
    return none;

  struct Way {
    float cost;
    Index target;
    bool is_priced;  // with its attributes
  };
  std::array<Way, Workpiece::Fan::capacity + 1> slots;
  Index size = 0;
  work.for_each_way(fan, [&](Index target) {
    slots[size++] = {shape_cost(vertex, target), target, width_ == 0};
  });
  for (const std::span ways(slots.data(), size); !ways.empty();) {
    Way& best = *std::ranges::min_element(ways, {}, &Way::cost);
    if (!(best.cost <= limit)) return stay(std::fmin(best.cost, never));
    if (!std::exchange(best.is_priced, true)) {
      best.cost += attribute_cost(fan, best.target);
    } else if (!keeps_course(fan, best.target) || !work.can_collapse(fan, best.target)) {
      best.cost = never;
    } else {
      // What stood in the way of the neighbours may be gone.
      const auto wake = [&](Index v) {
        if (v != none && costs[v] == never && work.freedoms[v] != Workpiece::Freedom::fixed)
          costs[v] = limit;
      };
      for (const Index c : fan.corners()) wake(work.to(c));
      wake(fan.last_neighbour);
      quadrics_[best.target].absorb(quadrics_[vertex], offset(vertex, best.target));
      went_to_[vertex] = best.target;
      costs[vertex] = never;
      return work.collapse(fan, best.target);
    }
  }
  return stay(never);
}

void Collapser::relax() {
  work.move_to(tabulate<Vec3>(count(work.points), [&](Index v) -> Vec3 {
    const Quadric& quadric = quadrics_[v];
    if (work.first_corners[v] == none || work.freedoms[v] == Workpiece::Freedom::fixed ||
        work.is_border_vertex(v))
      return work.points[v];
    Vec3 across = Vec3::Zero();
    work.for_each_corner(v, [&](Index c) { across += work.normal(c); });
    const Quadric::Offset normal = across.normalized().cast<float>();
    const float stiffness = normal.dot(quadric.times(normal));
    const double step = -normal.dot(quadric.slope) / stiffness;
    // Less than floats resolve is noise, and would only bend a plane.
    return stiffness > quadric.weight / 2 && std::abs(step) > 1e-7
               ? Vec3(work.points[v] + step / per_unit_ * normal.cast<double>())
               : work.points[v];
  }));
}

std::vector<Index> Collapser::heirs() const {
  std::vector<Index> heirs(went_to_.size());
  parallel_for(count(heirs), [&](Index v) {
    Index heir = v;
    while (went_to_[heir] != heir) heir = went_to_[heir];
    heirs[work.given_vertices[v]] = work.given_vertices[heir];
  });
  return heirs;
}

}  // namespace hem
