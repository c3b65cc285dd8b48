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

std::vector<Vec3> sample_corners(const Soup& soup) {
  std::vector<Vec3> sample;
  const Index corners = soup.faces.corner_count();
  for (Index corner = 0; corner < corners; corner += 1 + corners / 1024)
    if (is_finite(soup.corner_position(corner))) sample.push_back(soup.corner_position(corner));
  return sample;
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
  for (const Vec3& p : sample) append(values, p);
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
  const std::vector<Vec3> sample = sample_corners(soup);
  if (sample.empty()) return {};
  // A stray vertex far away must not coarsen the tolerance for all the rest.
  const Box bulk = bulk_of(sample);
  double size = bounds(soup).diagonal().stableNorm();
  if (const double most = 100 * bulk.diagonal().norm(); most > 0) size = std::min(size, most);

  const bool is_float =
      soup.precision == Scalar::float32 || std::ranges::all_of(sample, [](const Vec3& p) {
        return p == rounded_to_float(p) && p != (64 * p).array().round().matrix() / 64;
      });
  const double magnitude = bulk.min().cwiseAbs().cwiseMax(bulk.max().cwiseAbs()).norm();
  const double rounding =
      2 * std::max(decimal_step(sample),
                   magnitude * (is_float ? double{std::numeric_limits<float>::epsilon()}
                                         : std::numeric_limits<double>::epsilon()));
  const double chosen = gap.value_or(std::clamp(rounding, least_gap * size, widest_gap * size));
  return {chosen, std::min(chosen, std::max(rounding, least_noise * size))};
}

}  // namespace hem
