#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <limits>

namespace hem {

/// Numbers a vertex, face, corner or any other element, from 0.
using Index = std::uint32_t;

/// The index of no element.
inline constexpr Index none = std::numeric_limits<Index>::max();

/// The most vertices or corners that a file may unfold into.
inline constexpr Index most_elements = Index{1} << 30;

/// Three vertices, or three corners.
using Triangle = std::array<Index, 3>;

/// The size of a container, as an Index.
template <class Container>
constexpr Index count(const Container& container) {
  return static_cast<Index>(std::size(container));
}

}  // namespace hem
