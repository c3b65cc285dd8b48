#include "hem/core/script/reshaping.h"

#include "hem/core/base/sets.h"
#include "hem/core/edit/kit.h"
#include "hem/core/edit/values.h"
#include "hem/core/process/remesh.h"
#include "hem/core/process/simplify.h"
#include "hem/core/process/smooth.h"
#include "hem/core/soup/excerpt.h"

namespace hem::edit {
namespace {

void note_repair(Document::Step& step, const Defects& mended) {
  if (!mended.empty()) step.note("mended " + mended.summary() + " first");
}

/// Runs `work` on the parts in reach as one model, in which they stand as they are placed.
void reshape(Document::Step& step, const std::function<Defects(Model&)>& work) {
  const std::vector<Index> parts = step.document.parts_in_reach();
  Model model;
  for (const Index part : parts) model.add(step.document.body(part).to_soup());
  for (const Instance& instance : step.document.outline().instances)
    if (contains(parts, instance.part))
      model.instances[rank(parts, instance.part)].transform = instance.transform;
  note_repair(step, work(model));
  for (Index i = 0; i < count(parts); ++i) step.replace(parts[i], std::move(model.parts[i].soup));
}

}  // namespace

int whole_number(double number, std::string_view what) {
  if (number < 1 || number > 1000 || number != std::floor(number))
    refuse("the number of {} is a whole one from 1 to 1000", what);
  return static_cast<int>(number);
}

void simplify_parts(Document::Step& step, Numbers numbers) {
  if (!(numbers[0] > 0 && numbers[0] <= 1)) refuse("the ratio must be above 0 and at most 1");
  reshape(step, [&](Model& model) {
    SimplifyReport report = simplify(model, {.ratio = numbers[0], .progress = step.progress});
    if (report.stop != SimplifyReport::Stop::target)
      step.note(fmt::format("stopped at {} triangles: {}", report.after, describe(report.stop)));
    return std::move(report.mended);
  });
}

void remesh_parts(Document::Step& step, Numbers numbers) {
  if (numbers[0] <= 0) refuse("the length must be above 0");
  reshape(step, [&](Model& model) {
    return remesh(model, {.edge_length = if_given(numbers[0]),
                          .crease_degrees = numbers[1],
                          .progress = step.progress})
        .mended;
  });
}

void subdivide_parts(Document::Step& step, Numbers numbers, std::optional<Scheme> scheme) {
  for (const Index part : step.document.parts_in_reach()) {
    SubdivideOptions options{whole_number(numbers[0], "levels"),
                             scheme,
                             numbers.size() > 1 ? numbers[1] : 180,
                             {},
                             step.progress};
    Origins origins;
    Soup soup = step.document.body(part).to_soup(&origins);
    if (const auto chosen = step.choice.by_part.find(part); chosen != step.choice.by_part.end())
      for (const auto [a, b] : chosen->second.edges)
        options.creases.push_back({rank(origins.vertices, a), rank(origins.vertices, b)});
    note_repair(step, subdivide(soup, options));
    step.replace(part, std::move(soup));
  }
}

void smooth_parts(Document::Step& step, Numbers numbers) {
  const int steps = whole_number(numbers[0], "steps");
  if (step.choice.by_part.empty())
    return reshape(step, [&](Model& model) { return smooth(model, steps, step.progress); });
  for (const auto& [part, selection] : step.choice.by_part) {
    Mesh& mesh = step.mesh(part);
    const std::vector<Index> vertices =
        filter(as_set(vertices_of(mesh.arrays(), selection)),
               [&](Index v) { return mesh.first_outgoing(v) != none; });
    const Excerpt near = excerpt(mesh.arrays(), faces_around(mesh, vertices));
    const auto chosen =
        tabulate<Index>(count(vertices), [&](Index i) { return rank(near.vertices, vertices[i]); });
    move_vertices(mesh, vertices,
                  gather(smoothed_positions(near.soup, chosen, steps, step.progress), chosen));
  }
}

}  // namespace hem::edit
