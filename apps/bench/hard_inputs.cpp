#include "hem/apps/bench/hard_inputs.h"

#include <numbers>

#include "hem/apps/bench/inputs.h"

namespace hem::bench {
namespace {

/// Vertices 0 to `size - 1` on a wavy circle at a height.
void add_ring(Soup& soup, Index size, double height) {
  for (Index i = 0; i < size; ++i) {
    const double angle = 2 * std::numbers::pi * i / size;
    soup.positions.emplace_back((10 + std::sin(7 * angle)) *
                                    Vec3(std::cos(angle), std::sin(angle), 0) +
                                Vec3(0, 0, height));
  }
}

/// Two cones, with a tube between them if it has a length.
Soup spindle(Index triangles, double length) {
  const Index size = triangles / (length > 0 ? 4 : 2);
  Soup soup;
  add_ring(soup, size, 0);
  if (length > 0) add_ring(soup, size, length);
  const Index top = soup.vertex_count() - size;
  const Index tip = soup.vertex_count();
  soup.positions.insert(soup.positions.end(), {{0, 0, -5}, {0, 0, length + 5}});
  for (Index i = 0, before = size - 1; i < size; before = i++) {
    soup.faces.push_back(std::array{tip, i, before});
    soup.faces.push_back(std::array{tip + 1, top + before, top + i});
    if (length == 0) continue;
    soup.faces.push_back(std::array{before, i, top + i});
    soup.faces.push_back(std::array{before, top + i, top + before});
  }
  return soup;
}

Soup one_polygon(Index corners) {
  Soup soup;
  add_ring(soup, corners, 0);
  soup.faces.push_back(tabulate<Index>(corners, std::identity{}));
  return soup;
}

/// Two polygons with a quad between each pair of their sides. Its teeth are as thin as fins.
Soup gear(Index triangles) {
  const Index size = triangles / 4;
  Soup soup;
  for (const double height : {0, 5}) add_ring(soup, size, height);
  for (Index i = 0, before = size - 1; i < size; before = i++) {
    for (const Index vertex : {i, size + i})
      soup.positions[vertex].head<2>() *= i % 2 == 0 ? 1 : 0.9;
    soup.faces.push_back(std::array{before, i, size + i, size + before});
  }
  soup.faces.push_back(tabulate<Index>(size, [&](Index i) { return size - 1 - i; }));
  soup.faces.push_back(tabulate<Index>(size, [&](Index i) { return size + i; }));
  return soup;
}

Soup tetrahedra(Index triangles) {
  Soup soup;
  for (Index i = 0; i < triangles / 4; ++i) {
    const Vec3 at = 2 * Eigen::Vector<Index, 3>(i % 50, i / 50 % 50, i / 2500).cast<double>();
    soup.positions.insert(soup.positions.end(),
                          {at, at + Vec3::UnitX(), at + Vec3::UnitY(), at + Vec3::UnitZ()});
    for (const auto [a, b, c] : {Triangle{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}})
      soup.faces.push_back(std::array{4 * i + a, 4 * i + b, 4 * i + c});
  }
  return soup;
}

/// A flat wall of separate bricks, each row shifted by `shift` of a brick against the last.
Soup wall(Index triangles, double shift) {
  const auto side = static_cast<Index>(std::sqrt(triangles / 2));
  Soup soup;
  for (Index i = 0; i < side * side; ++i) {
    const Index row = i / side;
    const Vec3 at(i % side + shift * (row % 2), row, 0);
    soup.positions.insert(soup.positions.end(),
                          {at, at + Vec3::UnitX(), at + Vec3(1, 1, 0), at + Vec3::UnitY()});
    for (const Index k : {1U, 2U})
      soup.faces.push_back(std::array{4 * i, 4 * i + k, 4 * i + k + 1});
  }
  return soup;
}

Soup unwelded(const Soup& soup) {
  return {
      .positions = gather(soup.positions, soup.faces.vertices()),
      .faces = Faces::from_triangles(tabulate<Index>(soup.faces.corner_count(), std::identity{}))};
}

Soup with_outlier(Soup soup) {
  soup.positions[0].x() = 1e6;
  return soup;
}

Model in_many_materials(Index triangles) {
  constexpr int materials = 1000;
  Model model = make_model(scanned_torus(triangles));
  for (int i = 0; i < materials; ++i)
    model.materials.push_back(
        {.name = std::to_string(i), .color = Vec3(1.0 * i / materials, 0, 0)});
  Soup& soup = model.parts[0].soup;
  const Index faces = soup.faces.size();
  soup.attributes.set(make_channel(
      channel::material, Domain::face, 1,
      tabulate<double>(faces, [&](Index f) { return std::floor(1.0 * materials * f / faces); })));
  return model;
}

}  // namespace

Kind ordinary_kind() {
  return {"torus", [](Index size) { return make_model(scanned_torus(size)); }};
}

std::vector<Kind> hard_kinds() {
  return {{"shuffled", [](Index size) { return make_model(shuffled(scanned_torus(size))); }},
          {"unwelded", [](Index size) { return make_model(unwelded(scanned_torus(size))); }},
          {"slivers", [](Index size) { return make_model(spindle(size, 100)); }},
          {"valence", [](Index size) { return make_model(spindle(size, 0)); }},
          {"polygon", [](Index size) { return make_model(one_polygon(size)); }},
          {"gear", [](Index size) { return make_model(gear(size)); }},
          {"shells", [](Index size) { return make_model(tetrahedra(size)); }},
          {"materials", in_many_materials},
          {"T-joints", [](Index size) { return make_model(wall(size, 0.5)); }},
          {"outlier", [](Index size) { return make_model(with_outlier(scanned_torus(size))); }},
          {"plane", [](Index size) { return make_model(wall(size, 0)); }}};
}

}  // namespace hem::bench
