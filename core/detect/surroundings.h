#pragma once

#include <functional>
#include <optional>

#include "hem/core/detect/stitching.h"
#include "hem/core/geometry/bvh.h"
#include "hem/core/geometry/winding.h"

namespace hem {

/// Tells what surrounds the closed shells of a stitching, by winding number. That of open shells is
/// the mean number of faces that rays leave through, which estimates the generalised winding number
/// (Jacobson et al. 2013), so holes do little harm.
class Surroundings {
 public:
  /// Only the shells in `closed` may be asked about.
  Surroundings(const Survey& survey, const Stitching& stitching,
               const std::vector<std::uint8_t>& is_open, std::span<const Index> closed);

  /// Whether a shell lies wholly within the others, when each counts `weight(shell)` times.
  bool encloses(Index shell, const std::function<int(Index)>& weight) const;

 private:
  /// Triangles on spots, wound like their shells.
  struct Facets {
    std::vector<Triangle> triangles;
    std::vector<Index> shells;
  };

  static Facets facets_where(const Survey& survey, const Stitching& stitching, const auto& holds);
  double mean_crossings(const Vec3& from, const std::function<int(Index)>& weight) const;

  std::span<const Vec3> points_;
  Facets open_;
  Bvh open_tree_;
  double ray_length_;
  std::vector<Index> place_of_;  // each shell among those that have probes
  std::vector<ExactPoint> probes_;
  std::vector<std::vector<Winding>> windings_;  // of the closed shells, around each probe
};

}  // namespace hem
