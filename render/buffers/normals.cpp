#include "hem/render/buffers/normals.h"

#include <numbers>
#include <numeric>

#include "hem/core/soup/measure.h"

namespace hem {
namespace {

using Normal = Eigen::Vector3f;

/// Coplanar faces stay together even when flat shading is asked for.
float cosine_of(double degrees) {
  return static_cast<float>(std::cos(std::min(degrees, 180.0) * std::numbers::pi / 180) - 4e-7);
}

/// Within 7e-5 (Abramowitz and Stegun 4.4.45), and several times quicker than std::acos.
float arc_cosine(float cosine) {
  const float x = std::min(std::abs(cosine), 0.9999999F);
  const float angle =
      std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - 0.0187293F * x)));
  constexpr float right = std::numbers::pi_v<float> / 2;
  return right - std::copysign(right - angle, cosine);
}

Index find_root(std::vector<Index>& parent, Index i) {
  while (parent[i] != i) i = parent[i] = parent[parent[i]];
  return i;
}

}  // namespace

CornerNormals::Limit::Limit(double degrees)
    : whole(cosine_of(degrees)), half(cosine_of(degrees / 2)) {}

CornerNormals::CornerNormals(const Soup& soup, std::span<const Index> corner_spots, NormalRule rule)
    : soup_(soup),
      corner_spots_(corner_spots),
      given_(rule.prefer_file ? soup.attributes.find(channel::normal) : nullptr),
      groups_(rule.prefer_file ? soup.attributes.find(channel::smoothing, Domain::face) : nullptr),
      crease_(rule.crease_degrees),
      face_normals_(large_vector<Normal>(soup.faces.size())),
      weights_(large_vector<float>(soup.faces.corner_count())) {
  const Faces& faces = soup.faces;
  // Areas are taken as shares of this, which keeps them in the range of floats.
  const double usual_area = rule.weighting == Weighting::area ? area(soup) / faces.size() : 1;
  parallel_for(faces.size(), [&](Index face) {
    const Index first = faces.first_corner(face);
    const Index end = faces.end_corner(face);
    const Vec3 across = soup.area_vector(face);
    face_normals_[face] = unit_or_zero(across);
    if (first == end) return;
    if (rule.weighting != Weighting::angle) {
      const double weight = rule.weighting == Weighting::area ? across.norm() / usual_area : 1;
      std::fill_n(&weights_[first], end - first,
                  std::isfinite(weight) ? static_cast<float>(weight) : 0);
      return;
    }
    const Normal last = unit_or_zero(soup.corner_position(first) - soup.corner_position(end - 1));
    Normal in = last;
    for (Index corner = first; corner < end; ++corner) {
      __builtin_prefetch(&soup.corner_position(std::min(corner + 24, faces.corner_count() - 1)));
      const Normal out =
          corner + 1 == end
              ? last
              : unit_or_zero(soup.corner_position(corner + 1) - soup.corner_position(corner));
      weights_[corner] = arc_cosine(-in.dot(out));
      in = out;
    }
  });
}

inline bool CornerNormals::is_smooth(Index corner, Index other, float Limit::* measure) const {
  const Limit* limit = &crease_;
  if (groups_ != nullptr) {
    const Index a = soup_.row_at_corner(*groups_, corner);
    const Index b = soup_.row_at_corner(*groups_, other);
    if (a != none || b != none) {
      if (!groups_->same_rows(a, b)) return false;
      limit = groups_->row(a)[0] != 0 ? &always_ : &never_;
    }
  }
  return face_normal(corner).dot(face_normal(other)) >= limit->*measure;
}

void CornerNormals::find_fans(std::span<const Index> corners, Scratch& scratch) const {
  std::vector<Index>& fan = scratch.fan;
  fan.assign(corners.size(), 0);
  // Mostly all faces are near the first, and so near each other.
  if (std::ranges::all_of(corners, [&](Index c) { return is_smooth(corners[0], c, &Limit::half); }))
    return;

  // Otherwise faces are joined across each edge that one of them leaves by and the other arrives
  // by.
  std::ranges::iota(fan, 0);
  std::vector<std::uint64_t>& arriving = scratch.sides;
  arriving.clear();
  for (Index i = 0; i < count(corners); ++i)
    arriving.push_back(std::uint64_t{corner_spots_[soup_.faces.previous(corners[i])]} << 32 | i);
  std::ranges::sort(arriving);
  for (Index i = 0; i < count(corners); ++i) {
    const std::uint64_t to = corner_spots_[soup_.faces.next(corners[i])];
    for (auto at = std::ranges::lower_bound(arriving, to << 32);
         at != arriving.end() && *at >> 32 == to; ++at) {
      const auto j = static_cast<Index>(*at);
      // A face and its own back cancel, however smooth the rule.
      const bool is_back = face_normal(corners[i]).dot(face_normal(corners[j])) < -0.9999F;
      if (is_back || !is_smooth(corners[i], corners[j], &Limit::whole)) continue;
      fan[find_root(fan, i)] = find_root(fan, j);
      break;
    }
  }
  for (Index i = 0; i < count(corners); ++i) fan[i] = find_root(fan, i);
}

void CornerNormals::average_fans(std::span<const Index> corners, Scratch& scratch) const {
  find_fans(corners, scratch);
  std::vector<Normal>& normals = scratch.normals;
  normals.assign(corners.size(), Normal::Zero());
  for (Index i = 0; i < count(corners); ++i) {
    normals[scratch.fan[i]] += weights_[corners[i]] * face_normal(corners[i]);
  }
  for (Index i = 0; i < count(corners); ++i) {
    if (scratch.fan[i] != i) continue;
    for (const Normal& choice : {normals[i], face_normal(corners[i]), Normal(Normal::UnitZ())})
      if (choice.squaredNorm() > 1e-20F) {
        normals[i] = choice.normalized();
        break;
      }
  }
  for (Index i = 0; i < count(corners); ++i) normals[i] = normals[scratch.fan[i]];
}

std::span<const Normal> CornerNormals::at(std::span<const Index> corners, Scratch& scratch) const {
  const auto given = [&](Index corner) -> Normal {
    const Index row = given_ == nullptr ? none : soup_.row_at_corner(*given_, corner);
    return row == none ? Normal::Zero() : unit_or_zero(Vec3(given_->row(row).data()));
  };
  scratch.normals.clear();
  for (const Index corner : corners)
    if (scratch.normals.emplace_back(given(corner)).isZero(0)) break;
  if (corners.empty() || !scratch.normals.back().isZero(0)) return scratch.normals;
  average_fans(corners, scratch);
  for (Index i = 0; i < count(corners) && given_ != nullptr; ++i)
    if (const Normal normal = given(corners[i]); !normal.isZero(0)) scratch.normals[i] = normal;
  return scratch.normals;
}

}  // namespace hem
