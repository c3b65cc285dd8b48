#pragma once

// Shapes to test on, and ways to break them.

#include <random>

#include "hem/core/soup/soup.h"

namespace hem::test {

/// Six quads: bottom, top, front (low y), back, left (low x), right. Bit k of a vertex's index says
/// whether it is high on axis k.
Soup box(const Vec3& low = Vec3::Zero(), const Vec3& high = Vec3::Ones());

/// Unit squares in the plane z = 0, row by row, facing up.
Soup grid(Index columns, Index rows);

/// Triangles in `rings` bands from pole to pole, starting at the top.
Soup sphere(Index rings, const Vec3& centre = Vec3::Zero(), double radius = 1);

/// Triangles from a circle of `rim` vertices up to the tip, which comes last. It has no base.
Soup cone(Index rim);

/// A quad for each of `rim` sides, and two polygons as caps. Every other corner lies at the radius
/// `notch` instead of 1.
Soup prism(Index rim, double notch = 1);

Soup torus(Index around, Index across);
Soup moebius_band(Index quads);

Soup together(const std::vector<Soup>& soups);
Soup triangulated(Soup soup);
Soup moved(Soup soup, const Transform& by);
Soup inside_out(Soup soup);
Soup with_flipped(Soup soup, const std::vector<Index>& faces);
Soup without(Soup soup, const std::vector<Index>& faces);
Soup with_face(Soup soup, const std::vector<Index>& ring);

/// Gives each corner a vertex of its own.
Soup unwelded(const Soup& soup);

/// Gives each corner the UV (x, y) of its position.
Soup with_uvs(Soup soup);

/// Whether each corner has the UV (x, y) of its position.
bool uvs_match_positions(const Soup& soup);

Transform random_turn(std::mt19937& random);

/// Each index below `size`, with this chance.
std::vector<Index> random_picks(std::mt19937& random, Index size, double chance);

}  // namespace hem::test
