#include "hem/core/detect/tolerance.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "hem/core/base/sets.h"
#include "hem/core/soup/measure.h"

namespace hem {
namespace {

// Shares of the soup's size.
constexpr double least_gap = 1e-5;
constexpr double widest_gap = 2e-4;  // well under the clearance of any printed joint
constexpr double least_noise = 2e-7;

/// Some corners, with finite positions.
std::vector<Index> sample_corners(const Soup& soup) {
  std::vector<Index> sample;
  const Index corners = soup.faces.corner_count();
  for (Index corner = 0; corner < corners; corner += 1 + corners / 1024)
    if (is_finite(soup.corner_position(corner))) sample.push_back(corner);
  return sample;
}

/// The median length of the shortest of three sides in a row, which for triangles is all of them.
double usual_detail(const Soup& soup, std::span<const Index> corners) {
  std::vector<double> lengths;
  for (const Index corner : corners) {
    double shortest = soup.side_vector(corner).norm();
    for (const Index side : {soup.faces.previous(corner), soup.faces.next(corner)})
      shortest = std::min(shortest, soup.side_vector(side).norm());
    if (shortest > 0) lengths.push_back(shortest);
  }
  if (lengths.empty()) return std::numeric_limits<double>::infinity();
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  return *median;
}

/// The box around the sample, less the outer 5% each way.
Box bulk_of(std::vector<Vec3> sample) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(sample, {}, [axis](const Vec3& p) { return p[axis]; });
    box.min()[axis] = sample[sample.size() / 20][axis];
    box.max()[axis] = sample[sample.size() - 1 - sample.size() / 20][axis];
  }
  return box;
}

/// The step that coordinates were rounded to when printed, or 0. Round numbers that someone chose
/// are no sign of rounding, so many different values must need the last digit.
double decimal_step(std::span<const Vec3> sample) {
  std::vector<double> values;
  for (const Vec3& p : sample) values.append_range(p);
  values = as_set(std::move(values));
  std::ptrdiff_t coarser = 0;
  double scale = 1;
  for (int digits = 0; digits < 10; ++digits, scale *= 10) {
    const std::ptrdiff_t whole = std::ranges::count_if(
        values, [&](double x) { return std::abs(x * scale - std::round(x * scale)) < 1e-4; });
    if (whole == std::ssize(values))
      return whole - coarser >= std::max<std::ptrdiff_t>(20, whole / 2) ? 1 / scale : 0;
    coarser = whole;
  }
  return 0;
}

}  // namespace

Tolerance tolerance_for(const Soup& soup, std::optional<double> gap) {
  const std::vector<Index> corners = sample_corners(soup);
  if (corners.empty()) return {};
  const auto sample =
      tabulate<Vec3>(count(corners), [&](Index i) { return soup.corner_position(corners[i]); });
  // A stray vertex far away must not coarsen the tolerance for all the rest.
  const Box bulk = bulk_of(sample);
  double size = bounds(soup).diagonal().stableNorm();
  if (const double most = 100 * bulk.diagonal().norm(); most > 0) size = std::min(size, most);

  const bool is_float =
      soup.precision == Scalar::float32 || std::ranges::all_of(sample, [](const Vec3& p) {
        return p == rounded_to_float(p) && p != (64 * p).array().round().matrix() / 64;
      });
  const double magnitude = bulk.min().cwiseAbs().cwiseMax(bulk.max().cwiseAbs()).norm();
  const double binary = 2 * magnitude *
                        (is_float ? double{std::numeric_limits<float>::epsilon()}
                                  : std::numeric_limits<double>::epsilon());
  double decimal = 2 * decimal_step(sample);
  // A model that is drawn on a grid has details of one step, which rounding did not make.
  if (decimal > least_noise * size) decimal = std::min(decimal, usual_detail(soup, corners) / 4);
  const double rounding = std::max(binary, decimal);
  const double chosen = gap.value_or(std::clamp(rounding, least_gap * size, widest_gap * size));
  return {chosen, std::min(chosen, std::max(rounding, least_noise * size))};
}

}  // namespace hem
