#include "hem/render/buffers/tangents.h"

#include "hem/core/soup/adjacency.h"

namespace hem {
namespace {

Vec3 in_plane(const Vec3& vector, const Vec3& normal) {
  return unit_or_zero(vector - normal.dot(vector) * normal).cast<double>();
}

/// Zero if there is none that fits the normal.
Eigen::Vector4f given_tangent(const TangentInput& vertex) {
  if (vertex.given == nullptr) return Eigen::Vector4f::Zero();
  const Vec3 normal = vertex.normal.cast<double>();
  const Vec3 along_u = unit_or_zero(Eigen::Vector3f(vertex.given).cast<double>()).cast<double>();
  if (along_u.isZero(0) || std::abs(along_u.dot(normal)) > 0.7) return Eigen::Vector4f::Zero();
  const Vec3 along_v = Eigen::Vector3f(vertex.given + 3).cast<double>();
  Eigen::Vector4f tangent;
  tangent << in_plane(along_u, normal).cast<float>(),
      normal.cross(along_u).dot(along_v) < 0 ? -1.F : 1.F;
  return tangent;
}

class MikkTSpace {
 public:
  MikkTSpace(std::span<const Index> corner_vertex, std::span<const TangentInput> vertices)
      : corner_vertex_(corner_vertex),
        vertices_(vertices),
        signs_(
            tabulate<std::int8_t>(count(corner_vertex) / 3, [&](Index t) { return sign_of(t); })),
        groups_(sharing_groups()) {}

  /// The row of a corner's tangent among `tangents`.
  Index row_of(Index corner) const { return groups_.class_of[corner]; }

  std::vector<float> tangents() const {
    const std::vector<Eigen::Vector3f> shares =
        tabulate<Eigen::Vector3f>(count(corner_vertex_), [&](Index c) { return share_of(c); });
    std::vector<Vec3> sums = large_vector<Vec3>(groups_.size(), Vec3::Zero());
    for (Index c = 0; c < count(shares); ++c) sums[row_of(c)] += shares[c].cast<double>();
    std::vector<float> values = large_vector<float>(4 * sums.size());
    parallel_for(groups_.size(), [&](std::size_t group) {
      const Index corner = groups_.leaders[group];
      const Vec3 normal = at(corner).normal.cast<double>();
      const Vec3& total = sums[group];
      const Vec3 along_u = total.norm() > 1e-6 ? in_plane(total, normal) : normal.unitOrthogonal();
      Eigen::Map<Eigen::Vector4f>{&values[4 * group]} << along_u.cast<float>(),
          signs_[corner / 3] < 0 ? -1.F : 1.F;
    });
    return values;
  }

 private:
  const TangentInput& at(Index corner) const { return vertices_[corner_vertex_[corner]]; }

  /// From a triangle's first corner to another, in UV space.
  Vec2 uv_side(Index triangle, Index to) const {
    return at(3 * triangle + to).uv.cast<double>() - at(3 * triangle).uv.cast<double>();
  }

  /// That of a triangle's area in UV space.
  std::int8_t sign_of(Index triangle) const {
    const Vec2 b = uv_side(triangle, 1);
    const Vec2 c = uv_side(triangle, 2);
    const double area = b.x() * c.y() - b.y() * c.x();
    return static_cast<std::int8_t>(static_cast<int>(area > 0) - static_cast<int>(area < 0));
  }

  /// What a corner adds to the tangent that it shares: its triangle's, weighted by its angle.
  Eigen::Vector3f share_of(Index corner) const {
    const Index t = corner / 3;
    const auto side = [&](Index from, Index steps) -> Vec3 {
      return at(3 * t + (from + steps) % 3).position - at(from).position;
    };
    const Vec3 along_u =
        sign_of(t) * (uv_side(t, 2).y() * side(3 * t, 1) - uv_side(t, 1).y() * side(3 * t, 2));
    const Vec3 normal = at(corner).normal.cast<double>();
    const double cosine = in_plane(side(corner, 1), normal).dot(in_plane(side(corner, 2), normal));
    return (std::acos(std::clamp(cosine, -1.0, 1.0)) * in_plane(along_u, normal)).cast<float>();
  }

  /// For each vertex, the first with the same position, normal and UV.
  std::vector<Index> welded_vertices() const {
    return first_equal(count(vertices_), [&](Index v) {
      Eigen::Matrix<float, 8, 1> numbers;
      numbers << vertices_[v].position.cast<float>(), vertices_[v].normal, vertices_[v].uv;
      std::array<Index, 8> words{};
      std::ranges::transform(numbers, words.begin(),
                             [](float x) { return std::bit_cast<Index>(x + 0); });
      return words;
    });
  }

  /// Corners share a tangent if their vertices are alike, and their triangles hang together there
  /// and are mirrored alike. A triangle without area in UV space takes the sign of a neighbour.
  Partition sharing_groups() {
    const Faces faces = Faces::from_triangles(gather(welded_vertices(), corner_vertex_));
    const std::vector<Index> radial = Adjacency(faces, faces.vertices(), count(vertices_)).radial;
    const auto twin = [&](Index side) {
      const Index other = radial[side];
      return faces.vertex(other) == faces.vertex(faces.next(side)) && other != side ? other : none;
    };
    for (Index side = 0; side < faces.corner_count(); ++side)
      if (signs_[side / 3] == 0 && twin(side) != none) signs_[side / 3] = signs_[twin(side) / 3];

    DisjointSets sets(faces.corner_count());
    parallel_for(faces.corner_count(), [&](Index side) {
      if (const Index other = twin(side); other != none && signs_[other / 3] == signs_[side / 3])
        sets.join(side, faces.next(other));
    });
    return Partition(sets.leaders());
  }

  std::span<const Index> corner_vertex_;
  std::span<const TangentInput> vertices_;
  std::vector<std::int8_t> signs_;  // of each triangle
  Partition groups_;                // of the corners
};

}  // namespace

Column make_tangents(std::span<const Index> corner_vertex, std::span<const TangentInput> vertices) {
  // The given ones come first, with a row for each vertex.
  Column column{{std::string(channel::tangent), 4, Scalar::float32,
                 large_vector<float>(4 * vertices.size())}};
  parallel_for(count(vertices), [&](std::size_t v) {
    Eigen::Map<Eigen::Vector4f>{&column.values[4 * v]} = given_tangent(vertices[v]);
  });
  std::vector<Index>& rows = column.own_rows;
  rows.assign_range(corner_vertex);
  const auto lacks_one = [&](Index corner) { return column.at(rows[corner])[3] == 0; };
  if (!any_index(count(rows), lacks_one)) return column;

  const MikkTSpace made(corner_vertex, vertices);
  column.values.append_range(made.tangents());
  parallel_for(count(rows), [&](Index corner) {
    if (lacks_one(corner)) rows[corner] = count(vertices) + made.row_of(corner);
  });
  return column;
}

}  // namespace hem
