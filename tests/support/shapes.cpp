#include "hem/tests/support/shapes.h"

#include <numbers>

#include "hem/core/soup/model.h"
#include "hem/core/soup/patch.h"
#include "hem/core/soup/triangulate.h"

namespace hem::test {

using std::numbers::pi;

Soup box(const Vec3& low, const Vec3& high) {
  Soup soup{
      .faces = {
          {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  for (int i = 0; i < 8; ++i)
    soup.positions.push_back(Box(low, high).corner(static_cast<Box::CornerType>(i)));
  return soup;
}

Soup grid(Index columns, Index rows) {
  Soup soup;
  for (Index y = 0; y <= rows; ++y)
    for (Index x = 0; x <= columns; ++x) {
      const Index v = soup.vertex_count();
      soup.positions.emplace_back(x, y, 0);
      if (x < columns && y < rows)
        soup.faces.push_back(std::array{v, v + 1, v + columns + 2, v + columns + 1});
    }
  return soup;
}

Soup sphere(Index rings, const Vec3& centre, double radius) {
  const Index around = 2 * rings;
  Soup soup{.positions = {centre + radius * Vec3::UnitZ(), centre - radius * Vec3::UnitZ()}};
  const auto at = [&](Index i, Index j) {
    return i == 0 ? 0 : i == rings ? 1 : 2 + (i - 1) * around + j % around;
  };
  for (Index i = 0; i < rings; ++i)
    for (Index j = 0; j < around; ++j) {
      const double down = pi * i / rings;
      const double turn = pi * j / rings;
      const Vec3 unit(std::sin(down) * std::cos(turn), std::sin(down) * std::sin(turn),
                      std::cos(down));
      if (i > 0) soup.positions.emplace_back(centre + radius * unit);
      if (i > 0) soup.faces.push_back(std::array{at(i, j), at(i + 1, j + 1), at(i, j + 1)});
      if (i + 1 < rings) soup.faces.push_back(std::array{at(i, j), at(i + 1, j), at(i + 1, j + 1)});
    }
  return soup;
}

Soup cone(Index rim) {
  Soup soup;
  for (Index i = 0; i < rim; ++i) {
    const double angle = 2 * std::numbers::pi * i / rim;
    soup.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
    soup.faces.push_back(std::array{i, (i + 1) % rim, rim});
  }
  soup.positions.emplace_back(0, 0, 1);
  return soup;
}

Soup prism(Index rim, double notch) {
  Soup soup;
  for (Index i = 0; i < rim; ++i) {
    const double angle = 2 * std::numbers::pi * i / rim;
    const Vec3 foot = (i % 2 == 0 ? 1 : notch) * Vec3(std::cos(angle), std::sin(angle), 0);
    soup.positions.insert(soup.positions.end(), {foot, foot + Vec3::UnitZ()});
    const Index next = (i + 1) % rim;
    soup.faces.push_back(std::array{2 * i, 2 * next, 2 * next + 1, 2 * i + 1});
  }
  soup.faces.push_back(tabulate<Index>(rim, [&](Index i) { return 2 * (rim - 1 - i); }));
  soup.faces.push_back(tabulate<Index>(rim, [](Index i) { return 2 * i + 1; }));
  return soup;
}

Soup torus(Index around, Index across) {
  Soup soup;
  const auto at = [&](Index i, Index j) { return i % around * across + j % across; };
  for (Index i = 0; i < around; ++i)
    for (Index j = 0; j < across; ++j) {
      const Vec3 section(3 + std::cos(2 * pi * j / across), 0, std::sin(2 * pi * j / across));
      soup.positions.push_back(Eigen::AngleAxisd(2 * pi * i / around, Vec3::UnitZ()) * section);
      soup.faces.push_back(std::array{at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  return soup;
}

Soup moebius_band(Index quads) {
  Soup soup;
  for (Index i = 0; i < quads; ++i) {
    const double turn = 2 * pi * i / quads;
    for (const double side : {-0.3, 0.3})
      soup.positions.push_back(Eigen::AngleAxisd(turn, Vec3::UnitZ()) *
                               Vec3(1 + side * std::cos(turn / 2), 0, side * std::sin(turn / 2)));
    const bool is_last = i + 1 == quads;
    soup.faces.push_back(
        std::array{2 * i, 2 * i + 1, is_last ? 0 : 2 * i + 3, is_last ? 1 : 2 * i + 2});
  }
  return soup;
}

Soup together(const std::vector<Soup>& soups) {
  Model model;
  for (const Soup& soup : soups) model.add(soup);
  merge_parts(model);
  return std::move(model.parts[0].soup);
}

Soup triangulated(Soup soup) {
  triangulate(soup);
  return soup;
}

Soup moved(Soup soup, const Transform& by) {
  transform(soup, by);
  return soup;
}

Soup inside_out(Soup soup) {
  const std::vector<Index> all = tabulate<Index>(soup.faces.size(), std::identity{});
  return with_flipped(std::move(soup), all);
}

Soup with_flipped(Soup soup, const std::vector<Index>& faces) {
  Patch patch(soup);
  for (const Index face : faces) patch.reverse_face(face);
  patch.apply(soup);
  return soup;
}

Soup without(Soup soup, const std::vector<Index>& faces) {
  Patch patch(soup);
  for (const Index face : faces) patch.remove_face(face);
  patch.apply(soup);
  return soup;
}

Soup with_face(Soup soup, const std::vector<Index>& ring) {
  soup.faces.push_back(ring);
  return soup;
}

Soup unwelded(const Soup& soup) {
  Soup result{.positions = gather(soup.positions, soup.faces.vertices()), .faces = soup.faces};
  std::ranges::iota(result.faces.vertices(), 0);
  return result;
}

Soup with_uvs(Soup soup) {
  std::vector<double> uvs;
  for (const Index v : soup.faces.vertices())
    uvs.insert(uvs.end(), {soup.positions[v].x(), soup.positions[v].y()});
  soup.attributes.set(make_channel(channel::uv, Domain::corner, 2, uvs));
  return soup;
}

bool uvs_match_positions(const Soup& soup) {
  const Channel* uvs = soup.attributes.find(channel::uv);
  return uvs != nullptr && !any_index(soup.faces.corner_count(), [&](Index corner) {
           const Index row = soup.row_at_corner(*uvs, corner);
           return row == none ||
                  (Vec2(uvs->row(row).data()) - soup.corner_position(corner).head<2>()).norm() >
                      1e-5;
         });
}

Transform random_turn(std::mt19937& random) {
  std::normal_distribution gauss;
  Eigen::Quaterniond turn;
  for (double& number : turn.coeffs()) number = gauss(random);
  return Transform(turn.normalized());
}

std::vector<Index> random_picks(std::mt19937& random, Index size, double chance) {
  std::vector<Index> picks;
  for (Index i = 0; i < size; ++i)
    if (std::bernoulli_distribution(chance)(random)) picks.push_back(i);
  return picks;
}

}  // namespace hem::test
