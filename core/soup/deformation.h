#pragma once

#include "hem/core/soup/soup.h"

namespace hem {

/// Whether a channel says how vertices move when the model is animated. It never has seams: corners
/// that moved otherwise than their vertex would tear the surface.
inline bool deforms(const Channel& channel) {
  return channel.domain == Domain::vertex &&
         (channel.blend == Blend::skin || channel.blend == Blend::shift);
}

/// Whether two vertices have the same skin weights and morph targets. Those that do not, such as
/// the lips of a closed mouth, must stay apart even where they meet.
bool deform_alike(const Soup& soup, Index a, Index b);

/// Whether a vertex that lies on the edge from `a` to `b` stays there as they move, give or take a
/// twentieth of its length or of a joint's weight.
bool follows_edge(const Soup& soup, Index vertex, Index a, Index b);

/// Parts classes of vertices where they do not deform alike. `leaders[i]` is the lowest place in
/// `vertices` of the class of `vertices[i]`, before and after.
void part_by_deformation(const Soup& soup, std::span<const Index> vertices,
                         std::vector<Index>& leaders);

}  // namespace hem
