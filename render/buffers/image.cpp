#include "hem/render/buffers/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cstring>

namespace hem {
namespace {

const stbi_uc* data_of(std::string_view bytes) {
  return reinterpret_cast<const stbi_uc*>(bytes.data());
}

/// 0 if the bytes are no image.
int channel_count(std::string_view bytes) {
  int width = 0;
  int height = 0;
  int channels = 0;
  return stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()), &width, &height,
                               &channels) != 0
             ? channels
             : 0;
}

}  // namespace

std::optional<Image> decode_image(std::string_view bytes) {
  Image image;
  int channels = 0;
  stbi_uc* data = stbi_load_from_memory(data_of(bytes), static_cast<int>(bytes.size()),
                                        &image.width, &image.height, &channels, 4);
  if (data == nullptr) return std::nullopt;
  image.pixels.resize(static_cast<std::size_t>(image.width) *
                      static_cast<std::size_t>(image.height));
  std::memcpy(image.pixels.data(), data, 4 * image.pixels.size());
  stbi_image_free(data);
  return image;
}

std::string encode_png(const Image& image) {
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data),
                                          static_cast<std::size_t>(size));
  };
  stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, image.pixels.data(), 0);
  return bytes;
}

Image resized(const Image& image, int width, int height) {
  Image result{width, height, {}};
  for (std::int64_t y = 0; y < height; ++y)
    for (std::int64_t x = 0; x < width; ++x)
      result.pixels.push_back(image.at(static_cast<int>(x * image.width / width),
                                       static_cast<int>(y * image.height / height)));
  return result;
}

std::string_view web_media_type(std::string_view bytes) {
  if (channel_count(bytes) == 0) return {};
  return bytes.starts_with("\x89PNG")    ? "image/png"
         : bytes.starts_with("\xFF\xD8") ? "image/jpeg"
                                         : "";
}

}  // namespace hem
