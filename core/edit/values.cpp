#include "hem/core/edit/values.h"

#include <map>

#include "hem/core/base/sets.h"
#include "hem/core/geometry/triangle.h"
#include "hem/core/mesh/query.h"
#include "hem/core/soup/directions.h"

namespace hem::edit {
namespace {

bool are_alike(const Soup& soup, const Channel& channel, Index corner, Index other) {
  return channel.close_rows(soup.row_at_corner(channel, corner),
                            soup.row_at_corner(channel, other));
}

bool differs_across(const Mesh& mesh, const Channel& channel, Index halfedge) {
  const Soup& soup = mesh.arrays();
  const Index left = mesh.corner(halfedge);
  const Index right = mesh.corner(Mesh::twin(halfedge));
  return !are_alike(soup, channel, left, soup.faces.next(right)) ||
         !are_alike(soup, channel, soup.faces.next(left), right);
}

/// New values for the corners of one channel.
struct Update {
  std::vector<Index> corners;
  std::vector<double> numbers;

  void set(Index corner, std::span<const double> value) {
    corners.push_back(corner);
    numbers.append_range(value);
  }
  void set(Index corner, const Vec3& direction) { set(corner, std::span(direction.data(), 3)); }
  void make(Mesh& mesh, const std::string& channel) const {
    if (!corners.empty()) mesh.set_values(channel, corners, numbers);
  }
};

/// Whether a face has its own normal at every corner. One without area is free to.
bool is_flat_shaded(const Mesh& mesh, Index face) {
  const Soup& soup = mesh.arrays();
  const Channel* normals = soup.attributes.find(channel::normal, Domain::corner);
  const Index first = soup.faces.first_corner(face);
  if (normals == nullptr || normals->rows[first] == none) return false;
  const Vec3 own = face_normal(mesh, face);
  if (own.isZero(0)) return true;
  const Channel* groups = soup.attributes.find(channel::smoothing, Domain::face);
  if (soup.attributes.find(channel::normal, Domain::vertex) != nullptr ||
      (groups != nullptr && groups->rows[face] != none && groups->at(face)[0] != 0))
    return false;
  return Vec3(normals->at(first).data()).normalized().dot(own) > 0.9999 &&
         std::ranges::all_of(soup.faces.corners(face),
                             [&](Index c) { return are_alike(soup, *normals, first, c); });
}

void shade_flat(Mesh& mesh, std::span<const Index> faces) {
  const Channel* normals = mesh.arrays().attributes.find(channel::normal, Domain::corner);
  Update update;
  for (const Index face : faces) {
    const Vec3 own = face_normal(mesh, face);
    for (const Index corner : mesh.arrays().faces.corners(face))
      if (!own.isZero(0) && (normals->rows[corner] == none ||
                             Vec3(normals->at(corner).data()).normalized().dot(own) < 1 - 1e-7))
        update.set(corner, own);
  }
  update.make(mesh, std::string(channel::normal));
}

/// Some faces that were reshaped, and what they were like before.
struct Reshaping {
  std::vector<Index> faces{}, flat{}, whole{};  // sets: all, the flat-shaded, and those moved whole
  std::vector<Vec3> normals{};                  // of `faces`
  Eigen::Matrix3d rigid;                        // for normals
};

/// Turns each direction at a vertex as the faces that share it have turned.
void turn_at(const Mesh& mesh, const FaceNormals& normals, const Channel& directions,
             const Reshaping& before, Index vertex, Update& update) {
  std::vector<Index> spokes = mesh.outgoing(vertex);
  std::erase_if(spokes, [&](Index h) {
    return mesh.corner(h) == none || directions.rows[mesh.corner(h)] == none ||
           (directions.name == channel::normal && contains(before.flat, mesh.face(h)));
  });
  const auto value = [&](Index h) {
    const std::span<const double> at = directions.at(mesh.corner(h));
    return std::array{at[0], at[1], at[2]};
  };
  std::ranges::stable_sort(spokes, {}, value);
  for_each_run(spokes, value, [&](std::span<Index> sharers) {
    Vec3 was = Vec3::Zero();
    Vec3 is = Vec3::Zero();
    bool is_rigid = true;
    for (const Index h : sharers) {
      const Index face = mesh.face(h);
      const Vec3 normal = normals(face);
      is += normal;
      was += contains(before.faces, face) ? before.normals[rank(before.faces, face)] : normal;
      is_rigid = is_rigid && contains(before.whole, face);
    }
    if (is_rigid ? before.rigid.isIdentity(0) : was == is || was.isZero() || is.isZero()) return;
    const Vec3 given(value(sharers[0]).data());
    const Vec3 axis = was.cross(is);
    const Vec3 turned =
        is_rigid
            ? Vec3(before.rigid * given)
            : Eigen::AngleAxisd(std::atan2(axis.norm(), was.dot(is)), axis.normalized()) * given;
    for (const Index h : sharers) update.set(mesh.corner(h), turned.normalized());
  });
}

/// The weights of three corners for a point near one corner of a face. A large polygon would cost
/// too much to search from each corner, so it stands in as a fan of ever wider triangles from
/// there.
std::array<Weight, 3> weights_near(const Mesh& mesh, Index corner, const Vec3& point) {
  const Faces& faces = mesh.arrays().faces;
  const Index face = faces.face_of(corner);
  const Index size = faces.degree(face);
  if (size <= 32) return barycentric(mesh, face, point);
  const Index first = faces.first_corner(face);
  const auto ahead = [&](Index steps) { return first + (corner - first + steps) % size; };
  std::vector<Triangle> fan;
  Index steps = 1;
  for (; 4 * steps < size; steps *= 2) {
    fan.push_back({corner, ahead(steps), ahead(2 * steps)});
    fan.push_back({corner, ahead(size - 2 * steps), ahead(size - steps)});
  }
  fan.push_back({corner, ahead(steps), ahead(size - steps)});
  return barycentric(mesh.arrays(), fan, point);
}

/// Finds the first sample that was like a corner, in one channel.
class SampleFinder {
 public:
  SampleFinder(const Channel& channel, std::span<const Sample> samples)
      : channel_(channel), best_(samples.first(std::min<std::size_t>(samples.size(), 32))) {
    // Each face of a huge fan may have its own value, so all but the best must match exactly.
    for (const Sample& sample : samples.subspan(best_.size()))
      rest_.try_emplace(value_at(sample.like), &sample);
  }

  const Sample* like(Index corner) const {
    for (const Sample& sample : best_)
      if (channel_.close_rows(channel_.rows[corner], channel_.rows[sample.like])) return &sample;
    const auto found = rest_.find(value_at(corner));
    return found == rest_.end() ? nullptr : found->second;
  }

 private:
  /// As bits, which have an order even for NaN.
  std::vector<std::uint64_t> value_at(Index corner) const {
    std::vector<std::uint64_t> bits;
    for (const double number : channel_.at(corner))
      bits.push_back(std::bit_cast<std::uint64_t>(number + 0));
    return bits;
  }

  const Channel& channel_;
  std::span<const Sample> best_;
  std::map<std::vector<std::uint64_t>, const Sample*> rest_;
};

}  // namespace

std::vector<Index> commit(Mesh& mesh, const Patch& patch) {
  mesh.begin_edits();
  const auto is_flat = [&](Index face) { return face != none && is_flat_shaded(mesh, face); };
  std::vector<Index> flat;
  for (const Patch::Corner& relink : patch.relinks())
    flat.push_back(mesh.arrays().faces.face_of(relink.source));
  flat = filter(as_set(std::move(flat)), is_flat);
  const std::vector<Index> flat_parents = filter(as_set(patch.parents()), is_flat);
  std::vector<Index> added = mesh.apply(patch);
  for (std::size_t i = 0; i < added.size(); ++i)
    if (contains(flat_parents, patch.parents()[i])) flat.push_back(added[i]);
  shade_flat(mesh, flat);
  return added;
}

void move_vertices(Mesh& mesh, const std::vector<Index>& vertices, std::span<const Vec3> positions,
                   const Eigen::Matrix3d& rigid) {
  mesh.begin_edits();
  const Soup& soup = mesh.arrays();
  Patch patch(soup);
  for (std::size_t i = 0; i < vertices.size(); ++i) patch.move_vertex(vertices[i], positions[i]);
  const std::vector<std::string> names = channel_names(soup, [](const Channel& channel) {
    return holds_directions(channel) && channel.domain == Domain::corner;
  });
  Reshaping before{.rigid = rigid.inverse().transpose()};
  if (!names.empty()) before.faces = faces_around(mesh, vertices);
  before.flat = filter(before.faces, [&](Index face) { return is_flat_shaded(mesh, face); });
  before.whole = filter(before.faces, [&](Index face) {
    return before.rigid.allFinite() &&
           std::ranges::all_of(mesh.vertices(face), [&](Index v) { return contains(vertices, v); });
  });
  before.normals = tabulate<Vec3>(count(before.faces),
                                  [&](Index i) { return face_normal(mesh, before.faces[i]); });
  mesh.apply(patch);

  std::vector<Index> reached;
  for (const Index face : before.faces) reached.append_range(mesh.vertices(face));
  reached = as_set(std::move(reached));
  const FaceNormals normals(mesh);
  for (const std::string& name : names) {
    Update update;
    for (const Index vertex : reached)
      turn_at(mesh, normals, *soup.attributes.find(name, Domain::corner), before, vertex, update);
    update.make(mesh, name);
  }
  shade_flat(mesh, before.flat);
}

Slide slide_to(const Mesh& mesh, std::span<const Index> spokes, const Vec3& point,
               Index new_vertex) {
  if (!std::ranges::contains(mesh.arrays().attributes, Domain::corner, &Channel::domain))
    return {new_vertex, {}};
  std::multimap<double, Sample> by_distance;
  for (const Index h : spokes) {
    if (mesh.face(h) == none) continue;
    const std::array<Weight, 3> blend = weights_near(mesh, mesh.corner(h), point);
    const auto at = [&](std::size_t k) -> const Vec3& {
      return mesh.arrays().corner_position(blend[k].element);
    };
    const Vec3 u = at(1) - at(0);
    const Vec3 v = at(2) - at(0);
    if (u.cross(v).norm() > 1e-7 * (u.squaredNorm() + v.squaredNorm()))  // else it spans no plane
      by_distance.emplace(distance_to_triangle(point, at(0), at(1), at(2)),
                          Sample{mesh.corner(h), {std::from_range, blend}});
  }
  const auto samples = std::views::values(by_distance);
  return {new_vertex, {std::from_range, samples}};
}

void resample(Mesh& mesh, std::span<const Slide> slides) {
  for (const Channel& channel : mesh.arrays().attributes) {
    if (channel.domain != Domain::corner || channel.width == 0) continue;
    Update update;
    for (const auto& [vertex, samples] : slides) {
      const SampleFinder finder(channel, samples);
      for (const Index h : mesh.outgoing(vertex)) {
        const Index corner = mesh.corner(h);
        if (corner == none || channel.rows[corner] == none) continue;
        const Sample* sample = finder.like(corner);
        if (sample == nullptr) continue;
        const std::vector<double> value = channel.interpolate(sample->blend);
        if (!value.empty() && !std::ranges::equal(value, channel.at(corner)))
          update.set(corner, value);
      }
    }
    update.make(mesh, channel.name);
  }
}

std::string seam_along(const Mesh& mesh, Index halfedge) {
  if (mesh.is_border_edge(halfedge)) return {};
  for (const Channel& channel : mesh.arrays().attributes) {
    const bool counts = channel.domain == Domain::corner ? !holds_directions(channel)
                                                         : channel.domain == Domain::face &&
                                                               (channel.name == channel::material ||
                                                                channel.name == channel::color);
    if (!counts || !differs_across(mesh, channel, halfedge)) continue;
    return channel.name == channel::uv         ? "a UV seam"
           : channel.name == channel::material ? "a boundary between materials"
           : channel.name == channel::color    ? "a boundary between colours"
                                               : "a seam in '" + channel.name + "'";
  }
  return {};
}

bool is_sharp(const Mesh& mesh, Index halfedge) {
  const Channel* normals = mesh.arrays().attributes.find(channel::normal);
  return normals != nullptr && differs_across(mesh, *normals, halfedge);
}

}  // namespace hem::edit
