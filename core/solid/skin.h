#pragma once

#include "hem/core/geometry/triangle_pair.h"
#include "hem/core/soup/soup.h"

namespace hem {

/// The positions that a file can hold.
struct Precision {
  bool is_float32 = false;
  Vec3 origin = Vec3::Zero();  ///< from which the floats are measured

  Vec3 round(const Vec3& p) const {
    return is_float32 ? Vec3(origin + rounded_to_float(p - origin)) : p;
  }

  /// The finest detail worth making within a box: the widest gap between positions there, and no
  /// less than float32 resolves at that size, since that is what most programs will read.
  double grain(const Box& box) const;
};

/// Triangles on their way to being a solid. Whatever is done to them they stay closed, and their
/// positions stay ones that the file can hold, so they always have an inside.
struct Skin {
  struct Vertex {
    double drift = 0;       ///< how far from the input's surface it may have got
    std::uint8_t heat = 0;  ///< how often mending has failed here
    bool is_given = true;   ///< false if it was made here, and so may be moved more readily
    bool is_fresh = true;   ///< whether its faces have changed since they were last searched
  };

  /// Takes the triangles of a soup whose positions are rounded already.
  Skin(const Soup& given, const Precision& within);

  Precision precision;
  double grain;
  Soup soup;
  std::vector<Index> sources;  ///< the given face that each triangle is a piece of
  std::vector<Vertex> vertices;

  std::span<const Triangle> triangles() const { return soup.faces.triangles(); }
  Corners corners(Index triangle) const {
    return corners_of(soup.positions, triangles()[triangle]);
  }

  /// How far a vertex may be moved to mend something. It doubles with each failure.
  double leeway(Index vertex) const { return std::ldexp(grain, vertices[vertex].heat); }

  /// A small direction that depends only on the vertex, so that no retry repeats a failure. It is
  /// zero until there has been one.
  Vec3 jitter(Index vertex) const;

  /// The triangles that have a fresh vertex.
  std::vector<Index> fresh_triangles() const;

  /// Adds a vertex at the rounded position, which takes after the most troubled one of `near`.
  Index add_vertex(const Vec3& position, std::span<const Index> near);
  void move_vertex(Index vertex, const Vec3& by);
  void refresh(const Triangle& triangle);

  /// Keeps only these triangles.
  void keep(std::span<const Index> kept);

  /// Joins vertices in one place, as an STL reader does, and drops the triangles that then have one
  /// twice. Returns whether there were any.
  bool weld();

  /// The fresh triangles without area.
  std::vector<Index> flat_triangles() const;

  /// Drops some triangles, given in order.
  void drop(std::span<const Index> dropped);
};

}  // namespace hem
