#include "hem/core/io/gltf/accessor.h"

#include <fmt/format.h>

#include <cstring>

#include "hem/core/base/error.h"
#include "hem/core/base/parallel.h"

namespace hem::gltf {
namespace {

/// An accessor without a buffer view could claim any count at no cost in bytes. Real ones, such as
/// the zeros of a morph target, go with as many elements that are stored.
constexpr std::size_t always_unstored = std::size_t{1} << 16;

Scalar scalar_of(const Json& object) {
  const std::size_t code = whole(member(object, "componentType"));
  if (code < gl_type(Scalar::int8) || code > gl_type(Scalar::float32))
    throw Error(fmt::format("{} is no component type", code));
  return static_cast<Scalar>(code - gl_type(Scalar::int8));
}

Index count_of(const Json& object) {
  const std::size_t size = whole(member(object, "count"));
  if (size > most_elements) throw Error(fmt::format("a count of {} is too large", size));
  return static_cast<Index>(size);
}

}  // namespace

Accessor::Accessor(const Document& document, const Json& index, Index least_width,
                   Index most_width) {
  const Json& json = entry(document.json, "accessors", index);
  within("accessor", whole(index), [&] {
    static const std::map<std::string, Index> widths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto width = widths.find(json.at("type"));
    if (width == widths.end() || width->second < least_width || width->second > most_width)
      throw Error(fmt::format("the type {} does not suit its use", json["type"].dump()));
    size_ = count_of(json);
    width_ = width->second;
    type_ = scalar_of(json);
    is_normalized_ = is_integer(type_) && json.value("normalized", false);
    if (json.contains("bufferView")) point_at(document, json);
    if (data_ == nullptr || json.contains("sparse")) apply_sparse(document, member(json, "sparse"));
  });
}

void Accessor::point_at(const Document& document, const Json& place) {
  const Json& view = entry(document.json, "bufferViews", member(place, "bufferView"));
  const std::string_view bytes = document.views[whole(place["bufferView"])];
  const std::size_t element = std::size_t{width_} * size_of(type_);
  const std::size_t offset = whole(place, "byteOffset", 0);
  stride_ = whole(view, "byteStride", 0);
  if (stride_ == 0) stride_ = element;
  if (stride_ < element || stride_ > 256) throw Error("its stride is out of range");
  if (offset + (size_ == 0 ? 0 : stride_ * (size_ - 1) + element) > bytes.size())
    throw Error("it reaches past the end of its buffer view");
  data_ = bytes.data() + offset;
}

void Accessor::apply_sparse(const Document& document, const Json& sparse) {
  if (data_ == nullptr && size_ > std::max(always_unstored, document.largest_view))
    throw Error("its count is too large for having no data");
  const std::size_t element = std::size_t{width_} * size_of(type_);
  filled_in_ = std::make_unique<std::string>(element * size_, '\0');
  char* const dense = filled_in_->data();
  for (std::size_t i = 0; i < size_ && data_ != nullptr; ++i)
    std::memcpy(dense + i * element, data_ + i * stride_, element);
  data_ = dense;
  stride_ = element;
  if (sparse.is_null()) return;

  Accessor places(count_of(sparse), 1, scalar_of(member(sparse, "indices")));
  Accessor values(places.size(), width_, type_);
  places.point_at(document, member(sparse, "indices"));
  values.point_at(document, member(sparse, "values"));
  const std::vector<double> targets = places.numbers();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (!(targets[i] >= 0 && targets[i] < size_)) throw Error("a sparse index is out of range");
    std::memcpy(dense + static_cast<std::size_t>(targets[i]) * element,
                values.data_ + i * values.stride_, element);
  }
}

std::vector<double> Accessor::numbers(std::span<const Index> elements) const {
  if (any_index(count(elements), [&](Index i) { return elements[i] >= size_; }))
    throw Error(fmt::format("an index is out of range for an attribute of {} vertices", size_));
  std::vector<double> values = large_vector<double>(elements.size() * width_);
  with_type(type_, [&]<class T>(T) {
    parallel_for(count(elements), [&](Index i) {
      for (std::size_t k = 0; k < width_; ++k) {
        const auto value =
            static_cast<double>(value_at<T>(data_ + stride_ * elements[i] + sizeof(T) * k));
        values[std::size_t{width_} * i + k] =
            is_normalized_ ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
      }
    });
  });
  return values;
}

std::vector<double> Accessor::numbers() const {
  return numbers(tabulate<Index>(size_, std::identity{}));
}

std::vector<Index> Accessor::indices() const {
  if (!is_integer(type_)) throw Error("its indices are no whole numbers");
  return with_type(type_, [&]<class T>(T) {
    return tabulate<Index>(
        size_, [&](Index i) { return static_cast<Index>(value_at<T>(data_ + stride_ * i)); });
  });
}

}  // namespace hem::gltf
