#pragma once

#include <span>
#include <vector>

#include "hem/core/geometry/bvh.h"

namespace hem {

/// A tree of triangles that suits Hulls, which need fans that lie on each other in separate
/// branches.
Bvh triangle_tree(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// Bounds for the nodes of a box tree that stay tight where boxes do not: on long or
/// stacked triangles, whose boxes all overlap, and on fans, which all come together in one place.
/// Nodes without such triangles get none.
class Hulls {
 public:
  /// `triangles` are in the tree's order. The tree must outlive this.
  Hulls(const Bvh& tree, std::span<const Vec3> points, std::span<const Triangle> triangles);

  /// False only if no triangle below one node can cross any below the other.
  bool may_cross(Index a, Index b) const {
    return touch(nodes_[a].bounds(), nodes_[b].bounds()) &&
           (std::min(hull_of_[a], hull_of_[b]) == none || !are_apart(a, b));
  }

  /// A bit for each of a few triangles that may cross any below a node.
  unsigned may_reach(std::span<const Vec3> points, std::span<const Triangle> triangles,
                     Index node) const {
    return hull_of_[node] == none ? ~0U : hulls_[hull_of_[node]].reached_by(points, triangles);
  }

  /// No more than the squared distance from a point to the triangles below a node.
  double squared_gap(const Vec3& point, Index node) const {
    return hull_of_[node] == none ? 0 : hulls_[hull_of_[node]].squared_gap(point);
  }

 private:
  using Vertices = Eigen::Array<double, 8, 3>;

  /// A turned box that tapers along its x axis.
  struct Hull {
    /// `value + slope * x` is a bound on y and z, or on -y and -z.
    struct Sides {
      Eigen::Array2d value = {0, 0}, slope = {0, 0};
    };

    Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();  // as rows
    Vec3 origin = Vec3::Zero();
    double length = 0;
    Sides upper{}, lower{};
    Index hub = none;  // the vertex that all triangles share, if any
    Box directions{};  // around their unit directions from it

    void fit(const Vec3& along, const Vec3& beside, std::span<const Vec3> points);
    Vertices vertices_seen_from(const Hull& other) const;
    bool is_clear_of(const auto& points) const;
    unsigned reached_by(std::span<const Vec3> points, std::span<const Triangle> triangles) const;
    double squared_gap(const Vec3& point) const;
  };

  static Hull around(const Box& box);
  static Hull around(std::span<const Vec3> points, std::span<const Triangle> triangles);
  Hull around_children(Index first) const;
  void fit_from(Index number, std::span<const Vec3> points, std::span<const Triangle> triangles);
  bool are_apart(Index a, Index b) const;

  std::span<const Bvh::Node> nodes_;
  std::vector<Index> hull_of_;
  std::vector<Hull> hulls_;
};

}  // namespace hem
