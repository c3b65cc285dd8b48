#pragma once

#include "hem/core/io/gltf/document.h"

namespace hem::gltf {

/// A typed array in a document, which has been tested to lie within its buffer view.
class Accessor {
 public:
  /// Throws Error if it does not, or if its width is not in the given range.
  Accessor(const Document& document, const Json& index, Index least_width, Index most_width);

  Index size() const { return size_; }
  Index width() const { return width_; }
  /// What the numbers stand for: normalised integers count as floats.
  Scalar type() const { return is_normalized_ ? Scalar::float32 : type_; }

  /// The numbers of some elements, one after the other. Throws Error if there are no such.
  std::vector<double> numbers(std::span<const Index> elements) const;
  std::vector<double> numbers() const;

  std::vector<Index> indices() const;

 private:
  void point_at(const Document& document, const Json& place);
  void apply_sparse(const Document& document, const Json& sparse);
  Accessor(Index size, Index width, Scalar type) : size_(size), width_(width), type_(type) {}

  Index size_ = 0;
  Index width_ = 0;
  Scalar type_ = Scalar::float32;
  bool is_normalized_ = false;
  const char* data_ = nullptr;
  std::size_t stride_ = 0;
  std::unique_ptr<std::string> filled_in_;  // if it is sparse
};

}  // namespace hem::gltf
