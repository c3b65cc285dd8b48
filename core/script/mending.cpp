#include "hem/core/script/mending.h"

#include "hem/core/edit/kit.h"
#include "hem/core/io/fit.h"
#include "hem/core/solid/solid.h"

namespace hem::edit {
namespace {

/// Returns whether it changed anything.
bool make_solid(Soup& soup, const Progress& progress) {
  if (check(make_model(soup), {.goal = Goal::solid}).ok()) return false;
  // The format to save in is not known yet, so the solid must survive the coarsest that can hold
  // it.
  const bool is_float = soup.precision == Scalar::float32 || float_origin(soup).isZero(0);
  if (!repair_solid(soup, {.precision = {is_float}, .progress = progress}).is_finished)
    throw Cancelled();
  return true;
}

bool mend_listed(Soup& soup, DefectKind kind, std::span<const Defect> defects,
                 const Progress& progress) {
  if (kind == DefectKind::self_intersection) return make_solid(soup, progress);
  if (kind != DefectKind::unused_vertex) return mend(soup, kind, defects);
  std::vector<bool> goes(soup.vertex_count());
  for (const Defect& defect : defects) goes[defect.vertices[0]] = true;
  keep_vertices(soup, indices_where(soup.vertex_count(), [&](Index v) { return !goes[v]; }));
  return true;
}

}  // namespace

void repair_parts(Document::Step& step, Goal goal) {
  for (const Index part : step.document.parts_in_reach()) {
    Soup soup = step.document.body(part).to_soup();
    const bool closes = goal == Goal::solid && !step.document.outline().parts[part].is_support;
    if (closes ? make_solid(soup, step.progress)
               : !repair_surface(soup, {.progress = step.progress}).mended.empty())
      step.replace(part, std::move(soup));
  }
}

void mend_defects(Document::Step& step, DefectKind kind, std::optional<Index> number) {
  if (is_note(kind) && kind != DefectKind::unused_vertex)
    refuse("{0} is only a note; 'select defect {0}' finds those to edit", name(kind));

  bool has_found = false;
  bool has_changed = false;
  for (const Index part : step.document.parts_in_reach()) {
    if (number && part != step.choice.part.value_or(0)) break;
    tell(step.progress, "checking");
    Model model = make_model(step.document.body(part).to_soup());
    const Defects found = check(model, {.goal = goal_that_finds(kind)}).defects;
    std::vector<Defect> defects;
    for (Index i = 0; i < found[kind].size(); ++i)
      if (i == number.value_or(i)) defects.push_back(found[kind][i]);
    has_found = has_found || !defects.empty();
    Soup& soup = model.parts[0].soup;
    if (defects.empty() || !mend_listed(soup, kind, defects, step.progress)) continue;
    step.replace(part, std::move(soup));
    has_changed = true;
  }
  if (!has_found) refuse("there is no {}{}", number ? "such " : "", name(kind));
  if (!has_changed)
    refuse("{}", kind == DefectKind::hole
                     ? "that is the border of a sheet; 'repair solid' thickens it"
                     : "another defect stands in the way; mend the kinds above it first");
}

}  // namespace hem::edit
