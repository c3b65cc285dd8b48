#include "hem/core/process/simplify.h"

#include <deque>

#include "hem/core/base/error.h"
#include "hem/core/base/sets.h"
#include "hem/core/detect/overlaps.h"
#include "hem/core/process/collapser.h"
#include "hem/core/process/compare.h"
#include "hem/core/process/finish.h"
#include "hem/core/process/parts.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

/// Vertices in one stretch are collapsed by one thread.
constexpr Index stretch = 1 << 15;

/// How often to start again, holding the vertices that had led to a defect. For a solid, what they
/// would have saved is soon no longer taken from elsewhere, so that no new crossings arise.
constexpr int most_attempts = 8, most_attempts_for_solids = 24, hopeful_attempts = 2;

/// A run over all parts. There is no queue: each sweep goes through memory in order, and makes the
/// collapses that are cheaper than a limit which rises from sweep to sweep.
class Sweeps {
 public:
  Sweeps(const Model& model, const SimplifyOptions& options,
         std::span<const std::vector<Index>> held, double size)
      : options_(options) {
    const std::vector<std::optional<double>> units = in_parts(model, size);
    std::vector<std::optional<Collapser>> made(model.parts.size());
    run_tasks(count(made), [&](Index i) {
      made[i].emplace(model.parts[i].soup, *units[i], options.locks_borders, held[i]);
    });
    for (std::optional<Collapser>& collapser : made) {
      const Index part = count(parts);
      parts.push_back(std::move(*collapser));
      faces += parts.back().work.face_count();
      for (Index begin = 0; begin < count(parts.back().costs); begin += stretch)
        tasks_.push_back({part, begin});
      if (options.drops_small_parts) list_shells(part, *units[part]);
    }
    std::ranges::stable_sort(shells_, std::greater{}, &Shell::cost);
  }

  void run(Index target, float most) {
    const double all = faces - target;
    while (faces > target) {
      tell(options_.progress, "simplifying", 1 - (faces - target) / all);
      const float next = next_limit(faces - target);
      limit = std::min(std::max(limit, next), most);
      drop_shells(target);
      if (next > most) return;
      sweep(target);
    }
  }

  bool has_collapses_left() const { return next_limit(1) < std::numeric_limits<float>::infinity(); }

  std::deque<Collapser> parts;
  float limit = 0;
  Index faces = 0;
  Index shells_dropped = 0;

 private:
  struct Task {
    Index part, begin;
    std::vector<Index> vertices{};
    Index removed = 0;
  };
  struct Shell {
    float cost;
    Index part;
    std::vector<Index> faces;
  };

  std::span<const float> costs_of(const Task& task) const {
    const std::span<const float> costs = std::span(parts[task.part].costs).subspan(task.begin);
    return costs.first(std::min<std::size_t>(stretch, costs.size()));
  }

  /// The cost below which there are enough collapses, but at most a good third of all.
  float next_limit(Index surplus) const {
    std::vector<float> sample;
    Index step = 1 + faces / 4096;
    for (; sample.size() < 256 && step > 0; step /= 8) {
      sample.clear();
      for (const Task& task : tasks_)
        for (std::size_t i = 0; i < costs_of(task).size(); i += step)
          if (std::isfinite(costs_of(task)[i])) sample.push_back(costs_of(task)[i]);
      if (sample.size() >= 256 || step == 1) break;
      step = std::max<Index>(step, 8);
    }
    if (sample.empty()) return std::numeric_limits<float>::infinity();
    const auto place = sample.begin() + static_cast<std::ptrdiff_t>(
                                            std::min(0.4 * count(sample), 0.6 * surplus / step));
    std::ranges::nth_element(sample, place);
    return *place;
  }

  void sweep(Index target) {
    run_tasks(count(tasks_), [&](Index i) {
      Task& task = tasks_[i];
      const std::span<const float> costs = costs_of(task);
      task.vertices = indices_where(count(costs), [&](Index v) { return costs[v] <= limit; });
    });
    double candidates = 0;
    for (const Task& task : tasks_) candidates += count(task.vertices);
    run_tasks(count(tasks_), [&](Index i) {
      Task& task = tasks_[i];
      const double share = (faces - target) * (count(task.vertices) / candidates);
      Index removed = 0;
      std::erase_if(task.vertices, [&](Index v) {
        const Index gone = removed + 2 > share
                               ? none
                               : parts[task.part].try_vertex(task.begin + v, limit, task.begin,
                                                             task.begin + stretch);
        removed += gone == none ? 0 : gone;
        return gone != none;
      });
      task.removed = removed;
    });
    for (const Task& task : tasks_) faces -= task.removed;
    for (const Task& task : tasks_)  // those between stretches, and the last few
      for (const Index v : task.vertices)
        if (faces > target) faces -= parts[task.part].try_vertex(task.begin + v, limit, 0, none);
  }

  void list_shells(Index part, double unit) {
    const Workpiece& work = parts[part].work;
    const Partition shells = components(work.soup);
    const Lists members = group_by(work.face_count(), shells.size(), [&](Index face) {
      return shells.class_of[work.given_faces[face]];
    });
    for (Index shell = 0; shell < members.size(); ++shell) {
      Box box;
      for (const Index face : members[shell])
        for (Index k = 0; k < 3; ++k) box.extend(work.point(3 * face + k));
      shells_.push_back({static_cast<float>((box.diagonal() / unit).squaredNorm() / 4),
                         part,
                         {members[shell].begin(), members[shell].end()}});
    }
  }

  /// The largest always stays.
  void drop_shells(Index target) {
    for (; shells_.size() > 1 && shells_.back().cost <= limit && faces > target;
         shells_.pop_back(), ++shells_dropped) {
      Collapser& part = parts[shells_.back().part];
      for (const Index face : shells_.back().faces) {
        if (!part.work.has_face(face)) continue;
        --faces;
        for (Index c = 3 * face; c < 3 * face + 3; ++c) {
          const Index vertex = std::exchange(part.work.corners[c].vertex, none);
          part.work.first_corners[vertex] = none;
          part.costs[vertex] = std::numeric_limits<float>::infinity();
        }
      }
    }
  }

  const SimplifyOptions& options_;
  std::vector<Task> tasks_;
  std::vector<Shell> shells_;  // the smallest last
};

/// The vertices of a result at which it has a defect, or runs through itself.
std::vector<Index> troubled_vertices(const Soup& result, bool keeps_solid) {
  std::optional<Soup> mended;
  const SurfaceReport report = rehearse_surface_repair(result, {}, mended);
  std::vector<Index> vertices;
  // A cavity that pokes through its wall passes for a shell that is inside out.
  const Lists crossings = keeps_solid ? find_self_intersections(result, {}, nullptr) : Lists();
  for (const Index face : crossings.items) vertices.append_range(result.faces[face]);
  for (const DefectKind kind : defect_kinds) {
    if (is_note(kind) || (kind == DefectKind::inside_out_shell && !crossings.empty())) continue;
    append_vertices(result, report.mended[kind], vertices);
  }
  return as_set(std::move(vertices));
}

/// Holds more of the vertices that have ended in troubled ones: some at first, and all in the end.
/// Returns whether there were any more.
bool hold_more(const Collapser& collapser, std::span<const Vec3> troubles, int attempt,
               std::vector<Index>& held) {
  if (troubles.empty()) return false;
  const Workpiece& work = collapser.work;
  const auto key = [](const Vec3& p) { return std::array{p.x(), p.y(), p.z()}; };
  const auto places = as_set(
      tabulate<std::array<double, 3>>(count(troubles), [&](Index i) { return key(troubles[i]); }));
  std::vector<std::uint8_t> is_troubled(work.points.size());
  for (Index v = 0; v < count(work.points); ++v)
    if (work.first_corners[v] != none && contains(places, key(work.points[v])))
      is_troubled[work.given_vertices[v]] = 1;
  const std::vector<Index> heirs = collapser.heirs();
  const std::size_t before = held.size();
  const Index spacing = std::max(1, 16 >> attempt);
  held.append_range(indices_where(count(heirs), [&](Index v) {
    return is_troubled[heirs[v]] != 0 &&
           (heirs[v] == v || hash_of(v) >> 32 < (1ULL << 32) / spacing);
  }));
  held = as_set(std::move(held));
  return held.size() > before || spacing > 1;
}

}  // namespace

std::string_view describe(SimplifyReport::Stop stop) {
  return std::array{"the target is met", "any more would exceed the error",
                    "any more would change the topology, leave a border or seam, or make a defect"}
      [static_cast<std::size_t>(stop)];
}

SimplifyReport simplify(Model& model, const SimplifyOptions& options) {
  if (!(options.ratio.value_or(1) > 0 && options.ratio.value_or(1) <= 1 &&
        options.error.value_or(0) >= 0))
    throw Error("the ratio must be above 0 and at most 1, and the error not negative");
  SimplifyReport report{repair_surfaces(model, options.progress)};
  for (const Part& part : model.parts)
    report.before += part.soup.faces.corner_count() - 2 * part.soup.faces.size();
  report.target = std::max(options.faces.value_or(0),
                           static_cast<Index>(options.ratio.value_or(0) * report.before));
  report.after = report.before;
  if (report.target >= report.before) return report;
  make_triangles(model);

  const double size = bounds(model).diagonal().norm() / scale_of(model.moved);
  // On a curved surface, the planes of a quadric are a few times further off than the surface is.
  double most = options.error ? 3 * *options.error / size : 1e10;
  bool is_held_back = false;
  const int attempts = options.keeps_solid ? most_attempts_for_solids : most_attempts;
  std::vector<std::vector<Index>> held(model.parts.size());
  for (int attempt = 0;; ++attempt) {
    Sweeps sweeps(model, options, held, size);
    sweeps.run(report.target, static_cast<float>(most * most));
    std::vector<Soup> results(model.parts.size());
    std::vector<std::uint8_t> is_troubled(results.size());
    run_tasks(count(results), [&](Index i) {
      sweeps.parts[i].relax();
      results[i] = applied_and_tidied(patch_of(sweeps.parts[i].work), model.parts[i].soup);
      const std::vector<Index> troubled =
          troubled_vertices(results[i], options.keeps_solid && !model.parts[i].is_support);
      is_troubled[i] =
          attempt < attempts && hold_more(sweeps.parts[i], gather(results[i].positions, troubled),
                                          attempt, held[i])
              ? 1
              : 0;
      if (!troubled.empty() && is_troubled[i] == 0 && !options.keeps_solid)
        keep_borders_apart(results[i]);
    });
    double excess = 0;
    const std::vector<std::optional<double>> errors = in_parts(model, options.error);
    for (Index i = 0; options.error && most > 0 && i < count(results); ++i)
      if (!results[i].faces.empty())
        excess = std::max(excess, hausdorff(model.parts[i].soup, results[i]) / *errors[i]);
    if (excess > 1) {
      most = attempt < 2 * attempts ? std::min<double>(most, std::sqrt(sweeps.limit)) *
                                          std::clamp(0.95 / excess, 0.25, 0.85)
                                    : 0;
      continue;
    }
    if (std::ranges::contains(is_troubled, 1)) {
      is_held_back = options.keeps_solid && attempt >= hopeful_attempts;
      if (is_held_back) most = std::min<double>(most, std::sqrt(sweeps.limit));
      continue;
    }

    report.after = sweeps.faces;
    report.shells_dropped = sweeps.shells_dropped;
    using enum SimplifyReport::Stop;
    report.stop = report.after <= report.target                  ? target
                  : sweeps.has_collapses_left() && !is_held_back ? error
                                                                 : no_collapse;
    for (Index i = 0; i < count(results); ++i) model.parts[i].soup = std::move(results[i]);
    return report;
  }
}

SimplifyReport simplify(Soup& soup, const SimplifyOptions& options) {
  return as_model(soup, [&](Model& model) { return simplify(model, options); });
}

}  // namespace hem
