#pragma once

// Seeded meshes to time things on.

#include "hem/core/soup/soup.h"

namespace hem::bench {

/// A closed, bumpy torus like a scan: uneven valences, and coordinates with six decimals.
Soup scanned_torus(Index triangles, const Vec3& centre = Vec3::Zero());

/// A copy with normals and UVs on its corners, as a game asset has them: in charts with seams
/// between them, and with creases along half of those.
Soup with_seams(Soup soup);

/// A copy in which this share of the faces is, in turn, flipped, removed, doubled, cracked off,
/// split at a T-junction, or given a degenerate neighbour.
Soup damaged(const Soup& soup, double share);

/// A copy with its vertices and faces in random order.
Soup shuffled(const Soup& soup);

}  // namespace hem::bench
