#pragma once

// What the editor shows of the selection.

#include "hem/core/script/document.h"
#include "hem/render/buffers/marks.h"

namespace hem::view {

/// A line of the inspector. One with a colour names a half-edge that is drawn in it.
struct Fact {
  std::string label, value;
  std::optional<Eigen::Vector3f> color{};
};

struct Inspection {
  std::vector<Fact> facts;
  RenderBuffers arrows;
};

/// The indices, attributes and half-edges of the element that was picked last.
Inspection inspect(const edit::Document& document, Index part, const edit::Selection& selection);

RenderBuffers selection_marks(const Soup& soup, const edit::Selection& selection,
                              const Eigen::Vector3f& color);

}  // namespace hem::view
