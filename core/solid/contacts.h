#pragma once

#include "hem/core/solid/skin.h"

namespace hem {

/// Whether a closed surface touches itself along an edge or in a vertex.
bool has_contacts(const Skin& skin);

/// Parts the surface of a solid wherever it touches itself along an edge or in a vertex, by drawing
/// each side back a tiny step. Returns false if it was a manifold already.
bool part_contacts(Skin& skin);

}  // namespace hem
