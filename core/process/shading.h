#pragma once

#include <functional>
#include "hem/core/soup/soup.h"

// Keeps normals right on a surface that has been given another shape or other faces.

namespace hem {

/// Whether a channel only says how light falls. Its seams hold no face back.
bool is_shading(const Channel& channel);

/// For each face, 1 if its normals are its own and some neighbour's are not, as in flat shading.
/// Empty if the soup has no normals.
std::vector<std::uint8_t> faceted_faces(const Soup& soup);

/// Gives the faceted faces their own normal, and likewise each corner whose normal faces away.
void refit_normals(Soup& soup, const std::function<bool(Index)>& is_faceted);

/// Replaces the normals of a manifold, if it has any, by the mean of the faces around each vertex.
/// They are split along the sides for which `is_hard(side, twin)`.
void renew_normals(Soup& soup, const std::function<bool(Index, Index)>& is_hard);

/// Whether a channel of any domain differs across the edge between a side and its twin.
inline bool differs_across(const Soup& soup, const Channel& channel, Index side, Index twin) {
  const auto same = [&](Index a, Index b) {
    return channel.close_rows(soup.row_at_corner(channel, a), soup.row_at_corner(channel, b));
  };
  return !same(side, soup.faces.next(twin)) || !same(soup.faces.next(side), twin);
}

/// What a soup's attributes take for each of its corners, at most.
double attribute_bytes(const Soup& soup);

}  // namespace hem
