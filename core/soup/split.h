#pragma once

#include <span>
#include <vector>

#include "hem/core/soup/soup.h"

namespace hem {

/// A place in each of a soup's lists.
struct Section {
  Index vertex = 0, face = 0, line = 0, point = 0;

  static Section end_of(const Soup& soup) {
    return {soup.vertex_count(), soup.faces.size(), soup.lines.size(), count(soup.points)};
  }

  Section operator+(const Section& other) const {
    return {vertex + other.vertex, face + other.face, line + other.line, point + other.point};
  }
};

/// Cuts a soup into consecutive ones that begin at `starts`. Each gets the vertices that it uses,
/// and the wholly unused ones of its section, in their old order.
std::vector<Soup> split(Soup whole, std::span<const Section> starts);

}  // namespace hem
