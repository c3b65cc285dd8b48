#include "hem/core/solid/untangle.h"

#include <random>
#include <unordered_map>
#include <unordered_set>

#include "hem/core/base/sets.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

constexpr Triangle gone{none, none, none};

/// How thin a tetrahedron is: the distance between the closest parallel planes around it.
double thickness(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const Vec3 w = d - a;
  const double widest = std::max({u.cross(v).norm(), v.cross(w).norm(), w.cross(u).norm(),
                                  (v - u).cross(w - u).norm(), u.cross(w - v).norm(),
                                  v.cross(w - u).norm(), w.cross(v - u).norm()});
  return widest == 0 ? 0 : std::abs(u.cross(v).dot(w)) / widest;
}

class Untangler {
 public:
  Untangler(Skin& skin, const Progress& progress)
      : skin_(skin),
        progress_(progress),
        points_(skin.soup.positions),
        triangles_(skin.triangles().begin(), skin.triangles().end()),
        corners_at_(corners_by_vertex(skin.soup.faces.vertices(), skin.soup.vertex_count())),
        tree_(count(triangles_), [&](Index t) { return box_of(points_, triangles_[t]); }) {}

  void run(std::vector<Index>& tangled, double most_reach) {
    for (reach_ = skin_.grain; !tangled.empty() && reach_ <= most_reach;) {
      const Index before = count(tangled);
      std::unordered_set<Index> tried;
      for (Index i = 0; i < before; ++i) {
        tell(progress_, "mending what rounding broke", static_cast<double>(i) / before);
        mend(tangled[i], tried);
      }
      tangled.append_range(std::exchange(suspects_, {}));
      tangled = as_set(std::move(tangled));
      std::erase_if(tangled, [&](Index t) { return faults({&t, 1}, 0) == 0; });
      if (count(tangled) > 0.8 * before) reach_ *= 2;
    }
  }

  /// Hands the triangles back to the skin, and renumbers `tangled` to match.
  void finish(std::vector<Index>& tangled) {
    const std::vector<Index> kept =
        indices_where(count(triangles_), [&](Index t) { return triangles_[t] != gone; });
    skin_.soup.faces = Faces::from_triangles(triangles_);
    skin_.keep(kept);
    for (Index& t : tangled) t = rank(kept, t);
  }

 private:
  /// New corners for some triangles, or a new place for the vertex that they share.
  struct Step {
    std::vector<Index> slots;
    std::vector<Triangle> corners;
    Vec3 position;
    double shift;  // how far it takes the surface
    bool is_collapse = false;
  };

  std::vector<Index>& star(Index vertex) {
    const auto [entry, is_new] = stars_.try_emplace(vertex);
    if (is_new)
      for (const Index corner : corners_at_[vertex]) entry->second.push_back(corner / 3);
    return entry->second;
  }

  bool is_flat(const Triangle& t) const {
    return collinear(points_[t[0]], points_[t[1]], points_[t[2]]);
  }

  /// The flat triangles among some, and the crossings that they are in, counted until there are
  /// more than `most`. `others` gets the far sides of those.
  Index faults(std::span<const Index> slots, Index most,
               std::vector<Index>* others = nullptr) const {
    Index total = 0;
    for (std::size_t i = 0; i < slots.size() && total <= most; ++i) {
      const Triangle& t = triangles_[slots[i]];
      if (t == gone) continue;
      if (is_flat(t)) {
        total += 8;  // more than the crossings that it hides
        continue;
      }
      const Box box = box_of(points_, t);
      const Screen screen(points_, t);
      const auto crosses = [&](const Triangle& u) {
        return u[0] != none && &u != &t && touch(box, box_of(points_, u)) && !screen.clears(u) &&
               !Screen(points_, u).clears(t) && triangles_cross(points_, t, u);
      };
      for (const Index other : slots.first(i)) total += crosses(triangles_[other]) ? 1 : 0;
      tree_.search(
          [&](const Box& node) {
            return total <= most && touch(node, box) && !screen.clears(node);
          },
          [&](Index other) {
            if (!crosses(triangles_[other]) || std::ranges::contains(slots, other)) return;
            ++total;
            if (others != nullptr) others->push_back(other);
          });
    }
    return total;
  }

  /// Takes a step, or takes it back.
  void exchange(Index vertex, Step& step) {
    for (std::size_t i = 0; i < step.corners.size(); ++i)
      std::swap(triangles_[step.slots[i]], step.corners[i]);
    std::swap(points_[vertex], step.position);
  }

  /// The triangles on an edge.
  std::vector<Index> on_edge(Index a, Index b) {
    std::vector<Index> found = star(a);
    std::erase_if(found, [&](Index t) { return !std::ranges::contains(triangles_[t], b); });
    return found;
  }

  void offer_collapse(Index vertex, Index into, std::vector<Step>& steps) {
    Step step{star(vertex), {}, points_[vertex], 0, true};
    double nearest = (points_[into] - points_[vertex]).norm();
    for (const Index slot : step.slots) {
      const auto [own, a, b] = starting_at(triangles_[slot], vertex);
      step.corners.push_back(a == into || b == into ? gone : Triangle{into, a, b});
      if (step.corners.back() == gone) continue;
      step.shift =
          std::max(step.shift, thickness(points_[own], points_[into], points_[a], points_[b]));
      nearest = std::min(nearest,
                         distance_to_triangle(points_[own], points_[into], points_[a], points_[b]));
    }
    step.shift = std::max(step.shift, nearest);
    if (step.shift > reach_) return;
    // The ends may have no neighbours in common but those of the triangles that go.
    const auto shared = std::ranges::count_if(step.slots, [&](Index slot) {
      return !on_edge(into, starting_at(triangles_[slot], vertex)[1]).empty();
    });
    if (shared == 3 && std::ranges::count(step.corners, gone) == 2)
      steps.push_back(std::move(step));
  }

  void offer_flip(Index slot, Index a, Index b, Index c, Index vertex, std::vector<Step>& steps) {
    const std::vector<Index> pair = on_edge(a, b);
    if (pair.size() != 2) return;
    const Index other = pair[0] ^ pair[1] ^ slot;
    const Index d = starting_at(triangles_[other], a)[1];
    const double shift = thickness(points_[a], points_[b], points_[c], points_[d]);
    if (shift <= reach_ && on_edge(c, d).empty())
      steps.push_back({{slot, other}, {{c, a, d}, {d, b, c}}, points_[vertex], shift});
  }

  /// Along the vertex's normal, its edges and the normals of what it crosses, and then anywhere.
  void offer_nudges(Index vertex, std::span<const Index> crossed, std::vector<Step>& steps) {
    const Vec3& position = points_[vertex];
    const auto normal = [&](Index t) -> Vec3 {
      return area_vector(3, [&](Index k) { return points_[triangles_[t][k]]; }).normalized();
    };
    Vec3 outward = Vec3::Zero();
    Vec3 inward = Vec3::Zero();
    for (const Index t : star(vertex)) {
      const auto [own, a, b] = starting_at(triangles_[t], vertex);
      outward += angle_between(points_[a] - position, points_[b] - position) * normal(t);
      inward += (points_[a] - position).normalized();
    }
    std::vector<Vec3> directions{outward, -outward, inward};
    for (int i = 0; i < 2; ++i) {
      const Index t = crossed.empty() || i == 0 ? star(vertex)[random_() % star(vertex).size()]
                                                : crossed[random_() % crossed.size()];
      directions.insert(directions.end(), {normal(t), -normal(t)});
    }
    for (int i = 0; i < 8; ++i)
      for (double& x : directions.emplace_back())
        x = static_cast<double>(random_()) - std::minstd_rand::max() / 2.0;
    for (const Vec3& direction : directions) {
      const Vec3 to = skin_.precision.round(
          position +
          reach_ / static_cast<double>(1U << random_() % 4 / 2 * 2) * direction.normalized());
      if (to != position && !std::ranges::contains(steps, to, &Step::position))
        steps.push_back({star(vertex), {}, to, (to - position).norm()});
    }
  }

  /// Tries the vertices of a triangle: new ones first, and then those with the fewest triangles.
  /// The work grows with the square of that number, so hubs wait until steps have grown.
  void mend(Index slot, std::unordered_set<Index>& tried) {
    Triangle vertices = triangles_[slot];
    if (vertices == gone) return;
    std::ranges::sort(vertices, {}, [&](Index v) {
      return std::tuple(skin_.vertices[v].is_given, star(v).size(), v);
    });
    for (const Index vertex : vertices) {
      if (tried.contains(vertex) ||
          count(star(vertex)) > std::min(24 * reach_ / skin_.grain, 256.0))
        continue;
      if (faults({&slot, 1}, 0) == 0) return;
      tried.insert(vertex);
      improve(vertex);
    }
  }

  void improve(Index vertex) {
    std::vector<Index> crossed;
    const Index in_star = faults(star(vertex), none, &crossed);
    if (in_star == 0) return;
    std::vector<Step> steps;
    for (const Index t : star(vertex))
      offer_collapse(vertex, starting_at(triangles_[t], vertex)[1], steps);
    for (const Index t : star(vertex)) {
      const auto [own, a, b] = starting_at(triangles_[t], vertex);
      offer_flip(t, own, a, b, vertex, steps);
    }
    offer_nudges(vertex, crossed, steps);

    Step* best = nullptr;
    Index best_gain = 0;
    for (Step& step : steps) {
      const Index before =
          step.slots.size() == star(vertex).size() ? in_star : faults(step.slots, none);
      // A collapse is worth taking for nothing, as it leaves less to go wrong.
      const Index needed = best == nullptr && step.is_collapse ? 0 : best_gain + 1;
      if (before < needed) continue;
      exchange(vertex, step);
      const Index after = faults(step.slots, before - needed);
      exchange(vertex, step);
      if (after > before - needed) continue;
      best = &step;
      best_gain = before - after;
    }
    if (best != nullptr) take(vertex, *best);
  }

  void take(Index vertex, Step& step) {
    const double drift = skin_.vertices[vertex].drift + step.shift;
    for (const Index slot : step.slots)
      for (const Index v : triangles_[slot]) std::erase(star(v), slot);
    exchange(vertex, step);
    for (const Index slot : step.slots) {
      if (triangles_[slot] == gone) continue;
      for (const Index v : triangles_[slot]) star(v).push_back(slot);
      tree_.grow(slot, box_of(points_, triangles_[slot]));
      suspects_.push_back(slot);
    }
    faults(step.slots, none, &suspects_);
    skin_.vertices[vertex].drift = drift;
  }

  Skin& skin_;
  const Progress& progress_;
  std::vector<Vec3>& points_;
  std::vector<Triangle> triangles_;
  Lists corners_at_;
  std::unordered_map<Index, std::vector<Index>> stars_;  // of the vertices looked at so far
  Bvh tree_;
  std::vector<Index> suspects_;
  double reach_ = 0;
  std::minstd_rand random_;
};

}  // namespace

std::vector<Index> untangle(Skin& skin, std::vector<Index> tangled, double reach,
                            const Progress& progress) {
  Untangler untangler(skin, progress);
  try {
    untangler.run(tangled, reach);
  } catch (const Cancelled&) {
    untangler.finish(tangled);
    throw;
  }
  untangler.finish(tangled);
  return tangled;
}

}  // namespace hem
