#pragma once

#include <cstddef>
#include <vector>

#include "hem/core/base/error.h"

namespace hem {

/// Asks for huge pages behind memory that is about to be filled. On large meshes, faulting in small
/// pages costs more than the work done on them.
void expect_to_fill(const void* data, std::size_t bytes);

/// Work that is beyond a limit on size.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// Throws TooLarge, at once, if a mesh of so many corners could not be made and checked in the
/// memory that this process may have. `bytes_each` is what its attributes add to each.
void require_room(double corners, double bytes_each);

template <class T>
void reserve_large(std::vector<T>& values, std::size_t size) {
  values.reserve(size);
  expect_to_fill(values.data(), size * sizeof(T));
}

/// The room for an array that edits append to. Without some to spare, the first would copy it.
constexpr std::size_t room_for_edits(std::size_t size) { return size + size / 8; }

/// `std::vector<T>(size, value...)` for arrays that grow with the mesh.
template <class T, class... Value>
std::vector<T> large_vector(std::size_t size, const Value&... value) {
  std::vector<T> values;
  reserve_large(values, size);
  values.resize(size, value...);
  return values;
}

}  // namespace hem
