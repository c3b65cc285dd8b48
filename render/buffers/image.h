#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hem {

/// RGBA pixels, from the top row down.
struct Image {
  using Pixel = std::array<std::uint8_t, 4>;

  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  const Pixel& at(int x, int y) const {
    return pixels[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
                  static_cast<std::size_t>(x)];
  }
};

/// Reads PNG, JPEG, TGA, BMP, GIF, PSD or PNM.
std::optional<Image> decode_image(std::string_view bytes);

std::string encode_png(const Image& image);

/// The image at another size, by the nearest pixel.
Image resized(const Image& image, int width, int height);

/// "image/png" or "image/jpeg" if the bytes are one of those, else empty.
std::string_view web_media_type(std::string_view bytes);

}  // namespace hem
