#include "hem/render/buffers/tangents.h"

#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

/// What one corner adds to the tangent that it shares.
struct Share {
  Eigen::Vector3f direction;
  std::int8_t sign;  ///< of its triangle's area in UV space
};

Vec3 in_plane(const Vec3& vector, const Vec3& normal) {
  return unit_or_zero(vector - normal.dot(vector) * normal).cast<double>();
}

std::vector<Share> shares_of(Index corners, const std::function<TangentInput(Index)>& input) {
  std::vector<Share> shares = large_vector<Share>(corners);
  parallel_for(corners / 3, [&](Index t) {
    const std::array c{input(3 * t), input(3 * t + 1), input(3 * t + 2)};
    const Vec2 b = c[1].uv - c[0].uv;
    const Vec2 d = c[2].uv - c[0].uv;
    const double area = b.x() * d.y() - b.y() * d.x();
    const int sign = static_cast<int>(area > 0) - static_cast<int>(area < 0);
    const Vec3 along_u =
        sign * (d.y() * (c[1].position - c[0].position) - b.y() * (c[2].position - c[0].position));
    for (Index k = 0; k < 3; ++k) {
      const Vec3 normal = c[k].normal.cast<double>();
      const auto side = [&](Index step) {
        return in_plane(c[(k + step) % 3].position - c[k].position, normal);
      };
      const double angle = std::acos(std::clamp(side(1).dot(side(2)), -1.0, 1.0));
      shares[3 * t + k] = {(angle * in_plane(along_u, normal)).cast<float>(),
                           static_cast<std::int8_t>(sign)};
    }
  });
  return shares;
}

/// Corners share a tangent if they agree in position, normal and UV, and their triangles hang
/// together there and are mirrored alike. A triangle without area in UV space follows a neighbour.
Partition sharing_groups(std::vector<Share>& shares,
                         const std::function<TangentInput(Index)>& input) {
  const Index corners = count(shares);
  const Partition welded(first_equal(corners, [&](Index corner) {
    const TangentInput c = input(corner);
    Eigen::Matrix<float, 8, 1> numbers;
    numbers << c.position.cast<float>(), c.normal, c.uv.cast<float>();
    std::array<Index, 8> words{};
    std::ranges::transform(numbers, words.begin(),
                           [](float x) { return std::bit_cast<Index>(x + 0); });
    return words;
  }));
  const Faces faces = Faces::from_triangles(welded.class_of);
  const Adjacency adjacency(faces, faces.vertices(), welded.size());
  const auto twin = [&](Index side) {
    const Index other = adjacency.radial[side];
    return faces.vertex(other) == faces.vertex(faces.next(side)) && other != side ? other : none;
  };
  for (Index side = 0; side < corners; ++side)
    if (shares[side].sign == 0 && twin(side) != none)
      for (const Index corner : faces.corners(side / 3))
        shares[corner].sign = shares[twin(side)].sign;

  DisjointSets sets(corners);
  parallel_for(corners, [&](Index side) {
    if (const Index other = twin(side); other != none && shares[other].sign == shares[side].sign)
      sets.join(side, faces.next(other));
  });
  return Partition(sets.leaders());
}

/// Zero if there is none that fits the normal.
Eigen::Vector4f given_tangent(const TangentInput& c) {
  if (c.given.empty()) return Eigen::Vector4f::Zero();
  const Vec3 normal = c.normal.cast<double>();
  const Vec3 along_u = unit_or_zero(Vec3(c.given.data())).cast<double>();
  if (along_u.isZero(0) || std::abs(along_u.dot(normal)) > 0.7) return Eigen::Vector4f::Zero();
  Eigen::Vector4f tangent;
  tangent << in_plane(along_u, normal).cast<float>(),
      normal.cross(along_u).dot(Vec3(&c.given[3])) < 0 ? -1.F : 1.F;
  return tangent;
}

}  // namespace

Column make_tangents(Index corners, const std::function<TangentInput(Index)>& input) {
  Column column{{std::string(channel::tangent), 4, Scalar::float32,
                 large_vector<float>(std::size_t{4} * corners)}};
  const auto tangent = [&](std::size_t corner) {
    return Eigen::Map<Eigen::Vector4f>(&column.values[4 * corner]);
  };
  if (!any_index(corners, [&](Index c) { return (tangent(c) = given_tangent(input(c))).w() == 0; }))
    return column;

  std::vector<Share> shares = shares_of(corners, input);
  const Partition groups = sharing_groups(shares, input);
  std::vector<Vec3> sums(groups.size(), Vec3::Zero());
  for (Index c = 0; c < corners; ++c)
    sums[groups.class_of[c]] += shares[c].direction.cast<double>();
  parallel_for(corners, [&](Index c) {
    if (tangent(c).w() != 0) return;
    const Vec3 normal = input(c).normal.cast<double>();
    const Vec3& total = sums[groups.class_of[c]];
    const Vec3 along_u = total.norm() > 1e-6 ? in_plane(total, normal) : normal.unitOrthogonal();
    tangent(c) << along_u.cast<float>(), shares[c].sign < 0 ? -1.F : 1.F;
  });
  return column;
}

}  // namespace hem
