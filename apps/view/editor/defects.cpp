// The editor's way through the list of defects.

#include <fmt/format.h>

#include "hem/apps/view/editor/editor.h"
#include "hem/render/buffers/overlays.h"

namespace hem::view {

void Editor::set_goal(Goal wanted) {
  goal = wanted;
  drop_focus();
  review.outdate_all();
}

void Editor::set_insights(const Insights& wanted) {
  insights = wanted;
  review.outdate_all();
}

void Editor::take_review() {
  PartMarks& defects = news_.layers[Layer::defects];
  PartMarks& overlays = news_.layers[Layer::insights];
  for (Index part = 0; part < count(review.parts()); ++part) {
    defects[part] = review.parts()[part].defect_marks;
    overlays[part] = review.parts()[part].insight_marks;
  }
}

void Editor::drop_focus() {
  if (focus) former_focus_ = std::exchange(focus, std::nullopt);
  news_.layers[Layer::focus].clear();
}

void Editor::focus_on(const Review::Entry& entry) {
  const Workspace* workspace = session.workspace();
  if (workspace == nullptr || !review.is_current()) return;
  focus = entry;
  const Defect defect = review[entry];
  const Soup& soup = workspace->document.body(entry.part).arrays();
  Marks marks;
  marks.color = highlight_of(entry.kind).color;
  mark_defect(marks, soup, entry.kind, defect);
  news_.layers[Layer::focus] = {{entry.part, std::move(marks).finish()}};

  Box box;
  for (const Index face : defect.faces) box.extend(face_bounds(soup, face));
  for (const Index vertex : defect.vertices)
    if (is_finite(soup.positions[vertex])) box.extend(soup.positions[vertex]);
  if (!box.isEmpty())
    fly_to(with_margin(box.transformed(workspace->placements[entry.part]), 0.5)
               .intersection(with_margin(workspace->scene, 0.05)));
  status = {fmt::format("{}: {}", name(entry.kind), describe(entry.kind, defect))};
}

void Editor::step_focus(int direction) {
  const std::vector<Review::Entry>& all = review.entries();
  if (all.empty()) return;
  std::ptrdiff_t place = direction > 0 ? 0 : -1;
  if (focus)
    place = direction > 0 ? std::ranges::upper_bound(all, *focus) - all.begin()
                          : std::ranges::lower_bound(all, *focus) - all.begin() - 1;
  else if (former_focus_)
    place += std::ranges::lower_bound(all, *former_focus_) - all.begin();
  focus_on(all[(place + std::ssize(all)) % std::ssize(all)]);
}

void Editor::select_defect(const Review::Entry& entry) {
  run_in(entry.part, fmt::format("select defect {} {}", name(entry.kind), entry.number));
}

void Editor::mend(const Review::Entry& entry) {
  run_in(entry.part, fmt::format("mend {} {}", name(entry.kind), entry.number));
}

void Editor::mend(DefectKind kind) { run_in(std::nullopt, fmt::format("mend {}", name(kind))); }

void Editor::mend_all() { run_in(std::nullopt, fmt::format("repair {}", name(goal))); }

}  // namespace hem::view
