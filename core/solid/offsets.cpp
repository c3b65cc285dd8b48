#include "hem/core/solid/offsets.h"

#include "hem/core/geometry/triangle.h"
#include "hem/core/geometry/triangle_pair.h"

namespace hem {
namespace {

/// Normals whose mean is shorter than this point too many ways for any offset to suit them all.
constexpr double least_agreement = 0.5;

struct MeanNormal {
  Vec3 total = Vec3::Zero();
  double weight = 0;

  void add(const MeanNormal& other, double share) {
    total += share * other.total;
    weight += share * other.weight;
  }
  Vec3 value() const { return weight > 0 ? Vec3(total / weight) : total; }
};

/// What the faces of a fan say.
struct FanNormals {
  MeanNormal by_angle;
  MeanNormal by_area;  // in which slivers, whose normals are noise, count for little
  bool is_fine = false;
};

std::vector<FanNormals> measure_fans(const Soup& soup, const Partition& fans, double thickness) {
  const Lists corners =
      group_by(soup.faces.corner_count(), fans.size(), [&](Index c) { return fans.class_of[c]; });
  return tabulate<FanNormals>(fans.size(), [&](Index fan) {
    FanNormals found;
    for (const Index corner : corners[fan]) {
      const Vec3 out = soup.side_vector(corner);
      const Vec3 back = -soup.side_vector(soup.faces.previous(corner));
      const Vec3 area = soup.area_vector(corner / 3);
      const MeanNormal own{area.normalized(), 1};
      const double angle = angle_between(out, back);
      found.by_angle.add(own, angle);
      found.by_area.add(own, angle * std::min(area.norm(), thickness * thickness));
      found.is_fine |= std::min(out.norm(), back.norm()) < thickness / 2;
    }
    return found;
  });
}

/// A normal at a point of a sheet.
struct Sample {
  Vec3 place;  // in cells
  Index sheet;
  MeanNormal normal;
};

/// Spreads each normal over the corners of its cell in a grid, and reads it back from there. The
/// result varies smoothly from cell to cell.
std::vector<Vec3> blurred(std::span<const Sample> samples) {
  const auto step = [](Index corner) -> Eigen::Array3d {
    return Eigen::Array<Index, 3, 1>(corner & 1, corner >> 1 & 1, corner >> 2 & 1).cast<double>();
  };
  const Partition nodes(first_equal(8 * count(samples), [&](Index i) {
    const Eigen::Array<Index, 3, 1> node =
        (samples[i / 8].place.array().floor() + step(i)).cast<std::int64_t>().cast<Index>();
    return std::array{node.x(), node.y(), node.z(), samples[i / 8].sheet};
  }));
  const auto share = [&](Index i) {
    const Eigen::Array3d place = samples[i / 8].place;
    return (1 - (place - place.floor() - step(i)).abs()).prod();
  };
  std::vector<MeanNormal> totals(nodes.size());
  for (Index i = 0; i < 8 * count(samples); ++i)
    totals[nodes.class_of[i]].add(samples[i / 8].normal, share(i));
  return tabulate<Vec3>(count(samples), [&](Index sample) {
    MeanNormal mean;
    for (Index i = 8 * sample; i < 8 * sample + 8; ++i)
      mean.add(totals[nodes.class_of[i]], share(i));
    return mean.value();
  });
}

/// The axis along which a sheet is to move, if rounding would turn over many of its triangles on
/// any other way, and if it faces along one. Otherwise zero.
Vec3 safe_axis(const Soup& soup, std::span<const Index> faces, double grain) {
  constexpr std::ptrdiff_t easily_mended = 100;
  const auto corners = [&](Index face) {
    return corners_of(soup.positions, soup.faces.triangles()[face]);
  };
  const auto is_low = [&](Index f) { return std::apply(triangle_height, corners(f)) < 2 * grain; };
  if (std::ranges::count_if(faces, is_low) <= easily_mended) return Vec3::Zero();
  Vec3 facing = Vec3::Zero();
  for (const Index face : faces) facing += soup.area_vector(face);
  const View view = View::facing(facing);
  Vec3 axis = Vec3::Unit(view.axis()).cwiseProduct(facing.cwiseSign());
  double steep_area = 0;  // which would get too thin
  for (const Index face : faces) {
    const auto [a, b, c] = corners(face);
    if (view.orientation(a, b, c) <= 0) return Vec3::Zero();
    const Vec3 area = soup.area_vector(face);
    if (area.dot(axis) < least_agreement * area.norm()) steep_area += area.norm();
  }
  return steep_area < 1e-3 * facing.norm() ? axis : Vec3::Zero();
}

}  // namespace

std::vector<Vec3> find_offsets(const Soup& soup, const Partition& sheets, const Partition& fans,
                               double thickness, double grain) {
  const std::vector<FanNormals> measured = measure_fans(soup, fans, thickness);
  std::vector<Vec3> normals =
      tabulate<Vec3>(fans.size(), [&](Index fan) { return measured[fan].by_angle.value(); });
  const auto sheet_of = [&](Index fan) { return sheets.class_of[fans.leaders[fan] / 3]; };
  const Lists members =
      group_by(soup.faces.size(), sheets.size(), [&](Index f) { return sheets.class_of[f]; });
  const auto axes =
      tabulate<Vec3>(sheets.size(), [&](Index s) { return safe_axis(soup, members[s], grain); });

  const std::vector<Index> fine =
      indices_where(fans.size(), [&](Index fan) { return measured[fan].is_fine; });
  const std::vector<Vec3> means = blurred(tabulate<Sample>(count(fine), [&](Index i) -> Sample {
    return {(soup.corner_position(fans.leaders[fine[i]]) - soup.corner_position(0)) / thickness,
            sheet_of(fine[i]), measured[fine[i]].by_area};
  }));
  parallel_for(count(fine), [&](Index i) {
    Vec3& normal = normals[fine[i]];
    if (means[i].norm() > least_agreement &&
        (means[i].dot(normal) > 0 || !axes[sheet_of(fine[i])].isZero(0)))
      normal = means[i];
  });

  return tabulate<Vec3>(fans.size(), [&](Index fan) -> Vec3 {
    const Vec3& axis = axes[sheet_of(fan)];
    const Vec3 way = axis.isZero(0) ? normals[fan].normalized() : axis;
    const double cosine = std::fmax(way.dot(normals[fan]), least_agreement);  // creases go deeper
    return -thickness / cosine * way;
  });
}

}  // namespace hem
