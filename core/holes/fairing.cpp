#include "hem/core/holes/fairing.h"

// Refinement and fairing after Liepa 2003, "Filling Holes in Meshes".

#include <Eigen/SparseCholesky>
#include <numbers>

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/crossings.h"
#include "hem/core/geometry/flipper.h"
#include "hem/core/geometry/triangle.h"

namespace hem {
namespace {

/// Away from the rim, triangles grow if a cover would need more than about this many.
constexpr double most_triangles = 8000;

std::vector<Weight> mean_blend(const Cover& cover, const Triangle& t) {
  std::vector<Weight> terms;
  for (const Index point : t) {
    const Weight own{point, 1};
    for (const Weight& term : point < cover.rim_size()
                                  ? std::span(&own, 1)
                                  : std::span(cover.blends[point - cover.rim_size()])) {
      auto found = std::ranges::find(terms, term.element, &Weight::element);
      if (found == terms.end()) found = terms.insert(found, {term.element, 0});
      found->weight += term.weight / 3;
    }
  }
  std::ranges::stable_sort(terms, std::greater{}, &Weight::weight);
  terms.resize(std::min<std::size_t>(terms.size(), 16));
  return terms;
}

void refine(Cover& cover, std::vector<double> spacing, const EdgeExists& edge_exists) {
  std::vector<Vec3>& points = cover.points;
  const double coarsest = std::sqrt(2 * cover.area() / most_triangles);
  for (int round = 0; round < 40; ++round) {
    const Index before = count(cover.triangles);
    for (Index i = 0; i < before; ++i) {
      const Triangle t = cover.triangles[i];
      const Vec3 centre = (points[t[0]] + points[t[1]] + points[t[2]]) / 3;
      const double mean = (spacing[t[0]] + spacing[t[1]] + spacing[t[2]]) / 3;
      const double size = area_vector(3, [&](Index k) { return points[t[k]]; }).norm();
      const double wanted = std::max(mean, std::min(coarsest, mean + std::sqrt(size)));
      if (size < wanted * wanted / 2 || std::ranges::any_of(
                                            t,
                                            [&](Index p) {
                                              return std::numbers::sqrt2 *
                                                         (centre - points[p]).norm() <=
                                                     std::max(wanted, spacing[p]);
                                            }))
        continue;
      const Index middle = count(points);
      cover.blends.push_back(mean_blend(cover, t));
      points.push_back(centre);
      spacing.push_back(wanted);
      cover.triangles[i] = {t[0], t[1], middle};
      cover.triangles.insert(cover.triangles.end(), {{t[1], t[2], middle}, {t[2], t[0], middle}});
    }
    if (before == count(cover.triangles)) return;
    Flipper flipper(cover.triangles);
    flipper.flip_while([&](const Hinge& h) {
      const auto angle_at = [&](Index p) {
        return angle_between(points[h.a] - points[p], points[h.b] - points[p]);
      };
      return angle_at(h.c) + angle_at(h.d) > std::numbers::pi + 1e-9 &&
             !flipper.has_edge(h.c, h.d) &&
             (std::max(h.c, h.d) >= cover.rim_size() || !edge_exists(h.c, h.d));
    });
  }
}

/// A cover and its collar, whose points follow the cover's.
Cover with_collar(Cover cover, const Collar& collar) {
  const Index rim = cover.rim_size();
  for (Triangle t : collar.triangles) {
    for (Index& point : t) point += point < rim ? 0 : count(cover.blends);
    cover.triangles.push_back(t);
  }
  cover.points.append_range(collar.points);
  return cover;
}

/// Moves the new points to where the Laplacian at all of the cover's points is least.
void fair(Cover& cover, const Collar& collar) {
  const Cover all = with_collar(cover, collar);
  std::vector<Eigen::Triplet<double>> terms;
  Eigen::VectorXd mass = Eigen::VectorXd::Zero(count(cover.points));
  for (const Triangle& t : all.triangles)
    for (Index k = 0; k < 3; ++k) {
      const Index a = t[(k + 1) % 3];
      const Index b = t[(k + 2) % 3];
      const Vec3 u = all.points[a] - all.points[t[k]];
      const Vec3 v = all.points[b] - all.points[t[k]];
      const double cotangent = std::clamp(1 / std::tan(angle_between(u, v)), -10.0, 10.0);
      for (const auto& [row, other] : {std::pair(a, b), std::pair(b, a)}) {
        if (row >= mass.size()) continue;
        terms.emplace_back(row, row, cotangent);
        terms.emplace_back(row, other, -cotangent);
        mass[row] += u.cross(v).norm();
      }
    }
  Eigen::SparseMatrix<double> laplacian(mass.size(), count(all.points));
  laplacian.setFromTriplets(terms.begin(), terms.end());
  laplacian = mass.cwiseMax(1e-6 * mass.mean()).cwiseSqrt().cwiseInverse().asDiagonal() * laplacian;

  Eigen::MatrixXd places(all.points.size(), 3);
  for (Index p = 0; p < count(all.points); ++p) places.row(p) = all.points[p] - all.points[0];
  const Eigen::SparseMatrix<double> free =
      laplacian.middleCols(cover.rim_size(), count(cover.blends));
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver(free.transpose() * free);
  if (solver.info() != Eigen::Success) return;
  const Eigen::MatrixXd moves =
      solver.solve(Eigen::MatrixXd(free.transpose() * (laplacian * places)));
  for (Index i = 0; i < count(cover.blends); ++i)
    cover.points[cover.rim_size() + i] -= moves.row(i);
}

std::size_t count_crossings(const Cover& cover, const Collar& collar) {
  Cover all = with_collar(cover, collar);
  const std::size_t flat = std::erase_if(all.triangles, [&](const Triangle& t) {
    return collinear(all.points[t[0]], all.points[t[1]], all.points[t[2]]);
  });
  return flat + find_crossings(all.points, all.triangles).size();
}

}  // namespace

void blend_in(Cover& cover, const Collar& collar, std::vector<double> spacing,
              const EdgeExists& edge_exists) {
  Cover smooth = cover;
  refine(smooth, std::move(spacing), edge_exists);
  if (smooth.blends.empty()) return;
  fair(smooth, collar);
  if (!(smooth.area() <= 2 * cover.area())) return;
  const std::size_t crossings = count_crossings(smooth, collar);
  if (crossings == 0 || crossings <= count_crossings(cover, collar)) cover = std::move(smooth);
}

}  // namespace hem
