#include "hem/core/repair/mend_faces.h"

#include <unordered_map>
#include <unordered_set>

#include "hem/core/base/partition.h"
#include "hem/core/base/sets.h"
#include "hem/core/detect/faces.h"
#include "hem/core/repair/split_sides.h"
#include "hem/core/soup/triangulate.h"

namespace hem {
namespace {

using Ring = std::vector<Index>;  // corners of one face

/// Replaces faces by rings of their own corners, on vertices that may have been merged.
class Rewriter {
 public:
  Rewriter(const Survey& survey, std::span<const Index> malformed, Patch& patch)
      : survey_(survey), faces_(survey.faces), patch_(patch) {
    merge_across_empty_sides(malformed);
    for (const Index face : malformed) rewrite(face);
  }

  /// Whether the patch changes this face.
  bool changes(Index face) const {
    return survey_.is_malformed(face) ||
           std::ranges::any_of(faces_[face], [&](Index v) { return merged(v) != v; });
  }

 private:
  Index merged(Index vertex) const { return merged_.empty() ? vertex : merged_[vertex]; }

  void merge_across_empty_sides(std::span<const Index> malformed) {
    if (!survey_.has_shared_spots()) return;
    DisjointSets sets(survey_.soup.vertex_count());
    std::vector<Index> spots;
    for (const Index face : malformed)
      for (const Index side : faces_.corners(face))
        if (survey_.from(side) == survey_.to(side)) {
          sets.join(faces_.vertex(side), faces_.vertex(faces_.next(side)));
          spots.push_back(survey_.from(side));
        }
    merged_ = sets.leaders();
    for (const Index spot : as_set(std::move(spots)))
      for (const Index corner : survey_.adjacency().corners_at[spot])
        if (const Index vertex = faces_.vertex(corner); merged(vertex) != vertex)
          patch_.relink(corner, merged(vertex));
  }

  /// The simple loops of a face: one is closed each time that it comes back to a spot.
  std::vector<Ring> loops_of(Index face) const {
    std::vector<Ring> loops;
    Ring path;
    std::unordered_map<Index, Index> place;
    for (const Index c : faces_.corners(face)) {
      if (const auto found = place.find(survey_.from(c)); found != place.end()) {
        const Ring& loop = loops.emplace_back(path.begin() + found->second, path.end());
        path.resize(path.size() - loop.size());
        for (const Index corner : loop) place.erase(survey_.from(corner));
      }
      place[survey_.from(c)] = count(path);
      path.push_back(c);
    }
    loops.insert(loops.begin(), path);
    std::erase_if(loops, [](const Ring& loop) { return loop.size() < 3; });
    return loops;
  }

  Vec3 area_of(const Ring& ring) const {
    return area_vector(
        count(ring), [&](Index i) -> const Vec3& { return survey_.soup.corner_position(ring[i]); });
  }

  /// Simple polygons that cover a face with holes: its triangles, joined for as long as no spot
  /// comes twice.
  std::vector<Ring> pieces_of(Index face) const {
    std::vector<Triangle> triangles;
    append_corner_triangles(survey_.soup, face, triangles);
    const auto key = [](Index from, Index to) { return std::uint64_t{from} << 32 | to; };
    std::unordered_map<std::uint64_t, Index> apex_beyond;  // of each side of an unused triangle
    const auto for_each_side = [&](const Triangle& t, const auto& visit) {
      for (Index k = 0; k < 3; ++k) visit(key(t[k], t[(k + 1) % 3]), t[(k + 2) % 3]);
    };
    const auto use = [&](const Triangle& t) {
      for_each_side(t, [&](std::uint64_t side, Index) { apex_beyond.erase(side); });
    };
    for (const Triangle& t : triangles)
      if (survey_.from(t[0]) != survey_.from(t[1]) && survey_.from(t[1]) != survey_.from(t[2]) &&
          survey_.from(t[2]) != survey_.from(t[0]))
        for_each_side(t, [&](std::uint64_t side, Index apex) { apex_beyond[side] = apex; });

    std::vector<Ring> pieces;
    for (const Triangle& seed : triangles) {
      if (!apex_beyond.contains(key(seed[0], seed[1]))) continue;
      use(seed);
      std::unordered_set<Index> spots{survey_.from(seed[0]), survey_.from(seed[1]),
                                      survey_.from(seed[2])};
      Ring& done = pieces.emplace_back(Ring{seed[0]});
      for (Ring ahead{seed[0], seed[2], seed[1]}; !ahead.empty();) {
        const auto found = apex_beyond.find(key(ahead.back(), done.back()));
        if (found != apex_beyond.end() && spots.insert(survey_.from(found->second)).second) {
          ahead.push_back(found->second);
          use({ahead[ahead.size() - 2], done.back(), ahead.back()});
        } else {
          done.push_back(ahead.back());
          ahead.pop_back();
        }
      }
      done.pop_back();
    }
    return pieces;
  }

  void rewrite(Index face) {
    patch_.remove_face(face);
    std::vector<Ring> rings = loops_of(face);
    const Vec3 normal = survey_.soup.area_vector(face);
    if (std::ranges::any_of(rings, [&](const Ring& ring) { return area_of(ring).dot(normal) < 0; }))
      rings = pieces_of(face);
    for (const Ring& ring : rings) {
      std::vector<Patch::Corner> corners;
      for (Index i = 0; i < count(ring); ++i) {
        const bool is_old_side = survey_.to(ring[i]) == survey_.from(ring[(i + 1) % count(ring)]);
        corners.push_back({merged(faces_.vertex(ring[i])), ring[i], is_old_side ? ring[i] : none});
      }
      patch_.add_face(face, corners);
    }
  }

  const Survey& survey_;
  const Faces& faces_;
  Patch& patch_;
  std::vector<Index> merged_;
};

/// The insertions that close the slit left by flat faces which hang together, and so share a line.
void close_slit(const Survey& survey, std::span<const Index> flat, std::span<const Index> beside,
                std::vector<TJunction>& insertions) {
  const Soup& soup = survey.soup;
  int axis = 0;
  soup.side_vector(survey.faces.first_corner(flat[0])).cwiseAbs().maxCoeff(&axis);
  const auto height = [&](Index vertex) { return soup.positions[vertex][axis]; };
  std::vector<Index> line;
  for (const Index face : flat) line.append_range(soup.faces[face]);
  std::ranges::stable_sort(line, {}, height);
  line.erase(std::ranges::unique(line, {}, height).begin(), line.end());
  for (const Index side : beside) {
    const double from = height(soup.faces.vertex(side));
    const double to = height(soup.faces.vertex(soup.faces.next(side)));
    for (auto at = std::ranges::upper_bound(line, std::min(from, to), {}, height);
         at != line.end() && height(*at) < std::max(from, to); ++at)
      if (survey.spot_of(*at) != survey.from(side) && survey.spot_of(*at) != survey.to(side))
        insertions.push_back({side, (height(*at) - from) / (to - from), *at});
  }
}

void dissolve_flat_faces(const Survey& survey, std::span<const Index> flat,
                         const Rewriter& rewriter, Patch& patch) {
  const Faces& faces = survey.faces;
  DisjointSets sets(count(flat));
  std::vector<std::pair<Index, Index>> neighbours;  // a side of a sound face, and its flat face
  std::unordered_set<Index> seen;
  for (Index i = 0; i < count(flat); ++i)
    for (const Index side : faces.corners(flat[i])) {
      if (seen.contains(side)) continue;
      survey.adjacency().for_each_on_edge(side, [&](Index other) {
        seen.insert(other);
        const auto found = std::ranges::lower_bound(flat, faces.face_of(other));
        if (found != flat.end() && *found == faces.face_of(other))
          sets.join(i, static_cast<Index>(found - flat.begin()));
        else
          neighbours.emplace_back(other, i);
      });
    }
  const std::vector<Index> slit = sets.leaders();
  Lists members = group_by(count(flat), count(flat), [&](Index i) { return slit[i]; });
  for (Index& item : members.items) item = flat[item];
  Lists beside =
      group_by(count(neighbours), count(flat), [&](Index i) { return slit[neighbours[i].second]; });
  for (Index& item : beside.items) item = neighbours[item].first;

  std::vector<TJunction> insertions;
  const auto is_busy = [&](Index face) { return rewriter.changes(face); };
  for (Index s = 0; s < members.size(); ++s) {
    if (members[s].empty() || std::ranges::any_of(members[s], is_busy) ||
        std::ranges::any_of(beside[s], is_busy, [&](Index side) { return faces.face_of(side); }))
      continue;
    for (const Index face : members[s]) patch.remove_face(face);
    close_slit(survey, members[s], beside[s], insertions);
  }
  std::ranges::sort(insertions);
  split_sides(survey.soup, insertions, patch);
}

}  // namespace

Patch drop_corners_at(const Soup& soup, std::span<const Index> vertices) {
  const Faces& faces = soup.faces;
  std::vector<std::uint8_t> dropped(soup.vertex_count());
  for (const Index vertex : vertices) dropped[vertex] = 1;
  Patch patch(soup);
  std::vector<Patch::Corner> rest;
  for (Index face = 0; face < faces.size(); ++face) {
    rest.clear();
    for (const Index c : faces.corners(face))
      if (dropped[faces.vertex(c)] == 0) rest.push_back(same_corner(faces, c));
    if (rest.size() == faces.degree(face)) continue;
    patch.remove_face(face);
    if (rest.size() >= 3) patch.add_face(face, rest);
  }
  return patch;
}

Patch mend_degenerate_faces(const Survey& survey, std::span<const Index> faces) {
  std::vector<Index> malformed;
  std::vector<Index> flat;
  for (const Index face : faces) (survey.is_malformed(face) ? malformed : flat).push_back(face);
  std::ranges::sort(flat);
  Patch patch(survey.soup);
  const Rewriter rewriter(survey, malformed, patch);
  dissolve_flat_faces(survey, flat, rewriter, patch);
  return patch;
}

}  // namespace hem
