#include "hem/render/buffers/insights.h"

#include <numbers>

#include "hem/core/base/parallel.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/soup/adjacency.h"
#include "hem/core/soup/measure.h"
#include "hem/core/soup/triangulate.h"
#include "hem/render/buffers/marks.h"

namespace hem {
namespace {

void mark_edges(const Soup& soup, const Insights& wanted, Marks& marks) {
  const Faces& faces = soup.faces;
  const Adjacency adjacency(faces, faces.vertices(), soup.vertex_count());
  const Channel* uvs = wanted.seams ? soup.attributes.find(channel::uv) : nullptr;
  const auto differ = [&](Index a, Index b) {
    return !uvs->close_rows(soup.row_at_corner(*uvs, a), soup.row_at_corner(*uvs, b));
  };
  for (Index side = 0; side < faces.corner_count(); ++side) {
    std::array other{adjacency.radial[side], faces.next(adjacency.radial[side])};
    if (faces.vertex(other[0]) != faces.vertex(side)) std::swap(other[0], other[1]);
    const bool is_border = wanted.borders && adjacency.is_alone(side);
    if (!is_border && !(uvs != nullptr && adjacency.is_last(side) &&
                        (differ(side, other[0]) || differ(faces.next(side), other[1]))))
      continue;
    marks.color = is_border ? Eigen::Vector3f(0.05F, 0.9F, 0.3F) : Eigen::Vector3f(1, 0.04F, 0.04F);
    marks.add(Primitive::lines,
              {soup.corner_position(side), soup.corner_position(faces.next(side))});
  }
}

void mark_quality(const Soup& soup, Marks& marks) {
  for (const Triangle& t : corner_triangles(soup)) {
    const Vec3 &a = soup.corner_position(t[0]), &b = soup.corner_position(t[1]),
               &c = soup.corner_position(t[2]);
    const auto quality = static_cast<float>(std::fmax(triangle_quality(a, b, c), 0));
    marks.color = {std::min(1.F, 2 - 2 * quality), std::min(1.F, 2 * quality * quality), 0};
    marks.add(Primitive::triangles, {a, b, c});
  }
}

/// Large triangles are halved until a piece may have one colour.
void mark_distance(const Soup& soup, const Reference& reference, Marks& marks) {
  using Piece = std::array<Vec3, 3>;
  const double size = reference.surface->bounds().diagonal().norm();
  const double finest = size / scale_of(reference.placement) / 200;  // for a small part among many
  const double largest = std::fmax(area(soup) / 20'000, finest * finest);
  const std::vector<Triangle> triangles = corner_triangles(soup);
  const auto pieces = collect<Piece>(count(triangles), [&](Index t, std::vector<Piece>& out) {
    std::size_t at = out.size();
    out.push_back({soup.corner_position(triangles[t][0]), soup.corner_position(triangles[t][1]),
                   soup.corner_position(triangles[t][2])});
    while (at < out.size()) {
      Piece piece = out[at];
      const auto& [a, b, c] = piece;
      if (const double own = (b - a).cross(c - a).norm() / 2;
          !(own > largest && std::isfinite(own))) {
        ++at;
        continue;
      }
      while ((b - a).squaredNorm() < std::max((c - b).squaredNorm(), (a - c).squaredNorm()))
        std::ranges::rotate(piece, piece.begin() + 1);
      out[at] = {a, (a + b) / 2, c};
      out.push_back({(a + b) / 2, b, c});
    }
  });
  const double too_near_to_show = 1e-4 * size;
  std::vector<float> levels(pieces.size());
  for_each_block(count(pieces), [&](Index, Index begin, Index end) {
    for (Index i = begin, hint = 0; i < end; ++i) {
      const Vec3 middle = reference.placement * ((pieces[i][0] + pieces[i][1] + pieces[i][2]) / 3);
      const double gap = reference.surface->distance_to(middle, hint, too_near_to_show);
      levels[i] =
          static_cast<float>(std::fmin(std::fmax(std::log10(gap / too_near_to_show) - 1, -1), 1));
    }
  });
  for (Index i = 0; i < count(pieces); ++i) {
    const float level = levels[i];
    marks.color =
        Eigen::Vector3f(2 * level, 2 - 2 * std::abs(level), -2 * level).cwiseMax(0).cwiseMin(1);
    marks.add(Primitive::triangles, {pieces[i][0], pieces[i][1], pieces[i][2]});
  }
}

void mark_split_vertices(const Soup& soup, const Insights& wanted, const FlattenOptions& options,
                         Marks& marks) {
  std::vector<Triangle> corners;
  const RenderBuffers buffers =
      flatten_in_order(soup, options.normals, bounds(soup).center(), corners);
  const double stroke = 0.4 * std::sqrt(area(soup) / std::max<Index>(soup.faces.size(), 100));
  std::vector<bool> is_seen(buffers.vertex_count());
  std::vector<Index> copies(soup.vertex_count());
  marks.color = {0.1F, 0.45F, 1};
  for (Index at = 0; at < buffers.index_count(); ++at) {
    const std::size_t split = buffers.index(at);
    if (is_seen[split]) continue;
    is_seen[split] = true;
    const Index vertex = soup.faces.vertex(corners[at / 3][at % 3]);
    ++copies[vertex];
    const Vec3 normal = Eigen::Vector3f(&buffers.normals[3 * split]).cast<double>();
    if (wanted.normals)
      marks.add(Primitive::lines,
                {soup.positions[vertex], soup.positions[vertex] + stroke * normal});
  }
  for (Index vertex = 0; vertex < soup.vertex_count() && wanted.splits; ++vertex) {
    marks.color =
        copies[vertex] > 2 ? Eigen::Vector3f(1, 0.05F, 0.8F) : Eigen::Vector3f(1, 0.8F, 0);
    if (copies[vertex] > 1) marks.add(Primitive::points, {soup.positions[vertex]});
  }
}

}  // namespace

RenderBuffers insight_marks(const Soup& soup, const Insights& wanted, const FlattenOptions& options,
                            const Reference& reference) {
  Marks marks;
  if (wanted.distance && reference.surface != nullptr) mark_distance(soup, reference, marks);
  if (wanted.quality) mark_quality(soup, marks);
  if (wanted.borders || wanted.seams) mark_edges(soup, wanted, marks);
  if (wanted.normals || wanted.splits) mark_split_vertices(soup, wanted, options, marks);
  return std::move(marks).finish();
}

}  // namespace hem
