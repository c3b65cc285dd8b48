#include "hem/apps/bench/inputs.h"

#include <numbers>
#include <random>
#include "hem/core/base/partition.h"
#include "hem/core/soup/measure.h"

namespace hem::bench {

Soup scanned_torus(Index triangles, const Vec3& centre) {
  const auto across = static_cast<Index>(std::max(3.0, std::sqrt(triangles / 5.0)));
  const Index around = std::max<Index>(3, triangles / (2 * across));
  std::mt19937 random(1);
  std::uniform_real_distribution jitter(-0.25, 0.25);
  Soup soup;
  std::vector<Index> corners;
  for (Index i = 0; i < around; ++i)
    for (Index j = 0; j < across; ++j) {
      const double u = 2 * std::numbers::pi * (i + jitter(random)) / around;
      const double v = 2 * std::numbers::pi * (j + jitter(random)) / across;
      const double tube = 4 + 0.3 * std::sin(9 * u) * std::sin(5 * v);
      const double radius = 10 + tube * std::cos(v);
      const Vec3 p = centre + Vec3(radius * std::cos(u), radius * std::sin(u), tube * std::sin(v));
      soup.positions.emplace_back((1e6 * p).array().round() / 1e6);

      const auto at = [&](Index di, Index dj) {
        return (i + di) % around * across + (j + dj) % across;
      };
      std::array quad{at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
      if (random() % 2 == 0) std::ranges::rotate(quad, quad.begin() + 1);
      corners.insert(corners.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
    }
  soup.faces = Faces::from_triangles(std::move(corners));
  return soup;
}

Soup with_seams(Soup soup) {
  const Faces& faces = soup.faces;
  const Box box = bounds(soup);
  const auto cell = [&](Index corner, double cells) {
    const Eigen::Vector3i at =
        (cells * (soup.centre(faces.face_of(corner)) - box.min()) / box.sizes().maxCoeff())
            .cast<int>();
    return static_cast<Index>(at.x() + 64 * (at.y() + 64 * at.z()));
  };
  const auto add = [&](std::string_view name, Index width, double cells, const auto& value_at) {
    Partition rows(first_equal(faces.corner_count(), [&](Index c) {
      return std::array{faces.vertex(c), cell(c, cells)};
    }));
    Channel channel = make_channel(name, Domain::corner, width);
    for (const Index corner : rows.leaders) channel.add_row({value_at(corner).data(), width});
    channel.rows = std::move(rows.class_of);
    soup.attributes.set(std::move(channel));
  };
  add(channel::normal, 3, 8,
      [&](Index c) { return soup.area_vector(faces.face_of(c)).normalized(); });
  add(channel::uv, 2, 16, [&](Index c) -> Vec3 {
    return (soup.corner_position(c) - box.min() + Vec3::Constant(cell(c, 16) % 61 / 61.0)) /
           (box.sizes().maxCoeff() + 1);
  });
  return soup;
}

Soup damaged(const Soup& soup, double share) {
  std::mt19937 random(2);
  std::bernoulli_distribution is_hit(share);
  Soup result{.positions = soup.positions};
  std::vector<Index> corners;
  const auto add_vertex = [&](const Vec3& p) {
    result.positions.push_back(p);
    return result.vertex_count() - 1;
  };
  for (Index face = 0, hits = 0; face < soup.faces.size(); ++face) {
    const Index a = soup.faces[face][0];
    const Index b = soup.faces[face][1];
    const Index c = soup.faces[face][2];
    switch (is_hit(random) ? hits++ % 6 : 6) {
      case 0: corners.insert(corners.end(), {a, c, b}); break;
      case 1: break;
      case 2: corners.insert(corners.end(), {a, b, c, a, b, c}); break;
      case 3:
        corners.insert(corners.end(), {add_vertex(soup.positions[a] + Vec3::Constant(2e-5)), b, c});
        break;
      case 4: {
        const Index middle = add_vertex((soup.positions[a] + soup.positions[b]) / 2);
        corners.insert(corners.end(), {a, middle, c, middle, b, c});
        break;
      }
      case 5: corners.insert(corners.end(), {a, b, c, a, b, b}); break;
      default: corners.insert(corners.end(), {a, b, c});
    }
  }
  result.faces = Faces::from_triangles(std::move(corners));
  return result;
}

Soup shuffled(const Soup& soup) {
  std::mt19937 random(3);
  const auto permutation = [&](Index size) {
    std::vector<Index> order = tabulate<Index>(size, std::identity{});
    std::ranges::shuffle(order, random);
    return order;
  };
  Soup result{.positions = soup.positions};
  for (const Index face : permutation(soup.faces.size())) result.faces.push_back(soup.faces[face]);
  keep_vertices(result, permutation(soup.vertex_count()));
  return result;
}

}  // namespace hem::bench
