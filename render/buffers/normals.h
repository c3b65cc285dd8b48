#pragma once

#include <span>
#include <vector>

#include "hem/core/soup/soup.h"

namespace hem {

/// How much each face counts in a normal that it shares.
enum class Weighting : std::uint8_t {
  angle,  ///< by its angle there, so that triangulation does not show (Thürmer and Wüthrich 1998)
  area,
  uniform,
};

/// Zero if the vector has no direction.
inline Eigen::Vector3f unit_or_zero(const Vec3& vector) {
  const double length = vector.norm();
  return length > 0 && std::isfinite(length)
             ? Eigen::Vector3f((vector * (1 / length)).cast<float>())
             : Eigen::Vector3f::Zero();
}

/// Where normals come from.
struct NormalRule {
  /// Use the file's normals where it has them, and then its smoothing groups.
  bool prefer_file = true;

  /// Otherwise, an edge is sharp if its faces' normals differ by more than this.
  double crease_degrees = 40;
  Weighting weighting = Weighting::angle;

  static NormalRule crease(double degrees) { return {false, degrees}; }
  static NormalRule smooth() { return crease(180); }
  static NormalRule flat() { return crease(0); }
};

/// Works out the normals of the corners around one vertex at a time. Faces that are smooth with
/// each other share their weighted mean.
class CornerNormals {
 public:
  /// `corner_spots` gives the vertex of each corner, with those at one position counted as one.
  CornerNormals(const Soup& soup, std::span<const Index> corner_spots, NormalRule rule);

  /// Starts fetching what `at` will need for a corner.
  void prefetch(Index corner) const {
    __builtin_prefetch(&face_normal(corner));
    __builtin_prefetch(&weights_[corner]);
  }

  /// Working space for one thread.
  struct Scratch {
    std::vector<Eigen::Vector3f> normals;
    std::vector<Index> fan;
    std::vector<std::uint64_t> sides;
  };

  /// A unit normal for each of the corners at one spot.
  std::span<const Eigen::Vector3f> at(std::span<const Index> corners, Scratch& scratch) const;

 private:
  /// The cosines of a crease angle and of half of it.
  struct Limit {
    explicit Limit(double degrees);
    float whole, half;
  };

  const Eigen::Vector3f& face_normal(Index corner) const {
    return face_normals_[soup_.faces.face_of(corner)];
  }
  bool is_smooth(Index corner, Index other, float Limit::* measure) const;
  void find_fans(std::span<const Index> corners, Scratch& scratch) const;
  void average_fans(std::span<const Index> corners, Scratch& scratch) const;

  const Soup& soup_;
  std::span<const Index> corner_spots_;
  const Channel* given_;
  const Channel* groups_;
  Limit crease_;
  Limit always_{180};
  Limit never_{0};
  std::vector<Eigen::Vector3f> face_normals_;
  std::vector<float> weights_;  // at each corner
};

}  // namespace hem
