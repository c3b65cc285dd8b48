#pragma once

#include "hem/core/geometry/bvh.h"
#include "hem/core/soup/soup.h"

namespace hem::view {

/// Tells which of many points an eye can see. It lies at the origin, and looks down the z axis.
///
/// Each triangle looks up the points in its shadow. A ray to each point would instead meet the box
/// of every sliver in a fan, and of every part in a model.
class Sight {
 public:
  /// They must lie in front of the eye.
  explicit Sight(std::span<const Vec3> points);

  /// Hides the points that lie behind a soup's faces. Those on the faces stay in view.
  void block(const Soup& soup, const Transform& to_eye);
  bool sees(Index point) const { return is_hidden_[point] == 0; }

 private:
  /// Returns how many points lie behind it, whether or not they were hidden already.
  Index block(const Vec3& a, const Vec3& b, const Vec3& c);
  void forget_hidden();

  std::vector<std::uint8_t> is_hidden_;
  // The points that were in sight when the tree was made, and their places in perspective.
  std::vector<Index> open_;
  std::vector<Vec3> places_;
  Bvh tree_;
  std::size_t hidden_since_ = 0;  // each time counts, since each costs
};

}  // namespace hem::view
