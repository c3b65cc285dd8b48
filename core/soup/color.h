#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>
#include "hem/core/geometry/vec.h"

namespace hem {

/// The sRGB and alpha of "RRGGBB" or "RRGGBBAA" in hexadecimal, with or without a # in front.
inline std::optional<Eigen::Vector4d> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t bits = 0;
  if ((text.size() != 6 && text.size() != 8) ||
      std::from_chars(text.begin(), text.end(), bits, 16).ptr != text.end())
    return std::nullopt;
  if (text.size() == 6) bits = bits << 8 | 0xFF;
  return Eigen::Vector4d(bits >> 24, bits >> 16 & 0xFF, bits >> 8 & 0xFF, bits & 0xFF) / 255;
}

// The sRGB transfer function (IEC 61966-2-1), for one of red, green and blue.

inline double srgb_to_linear(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

inline double linear_to_srgb(double value) {
  if (value == 1) return 1;  // which the formula misses by a rounding
  return value <= 0.04045 / 12.92 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

}  // namespace hem
