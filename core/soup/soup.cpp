#include "hem/core/soup/soup.h"

#include "hem/core/base/error.h"

namespace hem {
namespace {

/// Every array in a soup that holds vertex indices.
template <class AnySoup>
auto vertex_references(AnySoup& soup) {
  return std::array{soup.faces.vertices(), std::span(soup.lines.items), std::span(soup.points)};
}

}  // namespace

Index Soup::element_count(Domain domain) const {
  return domain == Domain::vertex ? vertex_count()
         : domain == Domain::face ? faces.size()
                                  : faces.corner_count();
}

Vec3 Soup::centre(Index face) const {
  Vec3 total = Vec3::Zero();
  for (const Index vertex : faces[face]) total += positions[vertex];
  return total / std::max<Index>(faces.degree(face), 1);
}

void validate(const Soup& soup) {
  for (const std::span<const Index> vertices : vertex_references(soup))
    if (any_index(count(vertices), [&](Index i) { return vertices[i] >= soup.vertex_count(); }))
      throw Error("the soup refers to a vertex that it does not have");
  for (const Channel& channel : soup.attributes) validate(soup, channel);
}

void validate(const Soup& soup, const Channel& channel) {
  const auto require = [&](bool holds, const char* rule) {
    if (!holds) throw Error("the attribute '" + channel.name + "' " + rule);
  };
  const Index rows = channel.row_count();
  const Index width = channel.width;
  require(channel.rows.size() == soup.element_count(channel.domain),
          "needs one entry for each element");
  require(!any_index(count(channel.rows),
                     [&](Index i) { return channel.rows[i] != none && channel.rows[i] >= rows; }),
          "refers to a value that it does not have");
  require(channel.name != channel::normal || width == 3, "needs 3 numbers for each value");
  require(channel.name != channel::uv || width == 2 || width == 3,
          "needs 2 or 3 numbers for each value");
  require(channel.name != channel::color || width == 3 || width == 4,
          "needs 3 or 4 numbers for each value");
  require(channel.name != channel::tangent || width == 6, "needs 6 numbers for each value");
  require(channel.blend != Blend::skin || (width > 0 && width % 8 == 0),
          "needs joints and weights in fours");
  require((channel.name != channel::material && channel.name != channel::smoothing) ||
              (width == 1 && channel.domain == Domain::face),
          "needs one number for each face");
}

std::vector<std::uint8_t> used_vertices(const Soup& soup) {
  std::vector<std::uint8_t> used(soup.vertex_count());
  std::uint8_t* const marks = used.data();
  for (const std::span<const Index> vertices : vertex_references(soup))
    for (const Index vertex : vertices) marks[vertex] = 1;
  return used;
}

double round_positions(Soup& soup, const Vec3& origin) {
  soup.precision = Scalar::float32;
  const auto raise = [](double& most, double value) { most = std::fmax(most, value); };
  const auto round = [&](Index v, double& most) {
    Vec3& position = soup.positions[v];
    const Vec3 rounded = origin.isZero(0) ? rounded_to_float(position)
                                          : origin + rounded_to_float(position - origin);
    if (rounded == position) return;
    if (is_finite(position) && !is_finite(rounded))
      throw Error("the coordinates are too large for float32");
    raise(most, (std::exchange(position, rounded) - rounded).stableNorm());
  };
  return fold(soup.vertex_count(), 0.0, round, raise);
}

void keep_vertices(Soup& soup, std::span<const Index> kept) {
  std::vector<Index> renumbered = large_vector<Index>(soup.vertex_count(), none);
  parallel_for(count(kept), [&](Index i) { renumbered[kept[i]] = i; });
  for (const std::span<Index> vertices : vertex_references(soup))
    parallel_for(count(vertices), [&](Index i) { vertices[i] = renumbered[vertices[i]]; });
  soup.positions = gather(soup.positions, kept);
  for (Channel& channel : soup.attributes)
    if (channel.domain == Domain::vertex) channel.rows = gather(channel.rows, kept);
}

}  // namespace hem
