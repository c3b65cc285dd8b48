#include "hem/core/detect/junctions.h"

#include <numbers>
#include <tuple>

namespace hem {
namespace {

/// Faces this close in angle about an edge count as lying on each other.
constexpr double touching_angle = 1e-4;

class JunctionPairing {
 public:
  JunctionPairing(const Survey& survey, const Lists& junctions, Sheets& sheets,
                  std::vector<Index>& twin)
      : survey_(survey),
        faces_(survey.faces),
        junctions_(junctions),
        sheets_(sheets),
        twin_(twin) {}

  void run() {
    // Sheets that may yet close choose first, so that a fin never takes the place of a wall.
    const std::vector<std::uint8_t> dangles = find_dangling_sides();
    const auto closable = [&](Index item) { return dangles[item] == 0; };
    const auto any = [](Index) { return true; };
    sweep(closable, &JunctionPairing::pair_if_balanced);
    sweep(closable, &JunctionPairing::pair_opposites);
    sweep(closable, &JunctionPairing::pair_by_reversing);
    sweep(any, &JunctionPairing::pair_if_balanced);
    sweep(any, &JunctionPairing::pair_opposites);
  }

 private:
  using Sides = std::vector<Index>;

  /// A side with what is asked about it most. Joining sheets outdates it.
  struct Member {
    Index sheet, place, side;
    bool ascends, is_back = false;
  };
  /// A side's face, as seen along the edge.
  struct Blade {
    double angle;
    std::array<std::int64_t, 3> layer;  // nests stacked faces the same way at every edge
    Index side;
    bool opens;
  };

  Index sheet(Index side) const { return sheets_.sheet_of(faces_.face_of(side)); }

  /// The direction of a side once its face is wound like its sheet.
  bool ascends(Index side) const {
    return survey_.ascends(side) != sheets_.is_reversed(faces_.face_of(side));
  }

  void sweep(const auto& takes_part, void (JunctionPairing::*pair)(const Sides&)) {
    Sides sides;
    for (Index j = 0; j < junctions_.size(); ++j) {
      sides.clear();
      for (Index item = junctions_.starts[j]; item < junctions_.starts[j + 1]; ++item)
        if (takes_part(item) && twin_[junctions_.items[item]] == none)
          sides.push_back(junctions_.items[item]);
      if (sides.size() >= 2) (this->*pair)(sides);
    }
  }

  bool try_pair(Index a, Index b) {
    if (survey_.are_stacked(a, b) || !sheets_.join(a, b)) return false;
    twin_[a] = b;
    twin_[b] = a;
    return true;
  }

  /// For each item of `junctions_`, 1 if its sheet cannot close: it has a side without a possible
  /// partner, once all such sheets are set aside.
  std::vector<std::uint8_t> find_dangling_sides() const {
    const std::vector<Index>& sides = junctions_.items;
    std::vector<Index> junction_of(sides.size());
    std::vector<std::uint8_t> at_junction(faces_.corner_count());
    for (Index j = 0; j < junctions_.size(); ++j)
      for (Index item = junctions_.starts[j]; item < junctions_.starts[j + 1]; ++item) {
        junction_of[item] = j;
        at_junction[sides[item]] = 1;
      }
    std::vector<std::uint8_t> dangles(sheets_.capacity());
    std::vector<Index> pending;
    const auto mark = [&](Index side) {
      if (std::exchange(dangles[sheet(side)], 1) == 0) pending.push_back(sheet(side));
    };
    Lists left = junctions_;  // sides that dangle are moved before the starts, and not seen again
    const auto inspect = [&](Index j) {
      Index first = none;
      for (Index item = left.starts[j]; item < junctions_.starts[j + 1]; ++item) {
        const Index side = left.items[item];
        if (dangles[sheet(side)] != 0) {
          std::swap(left.items[item], left.items[left.starts[j]++]);
          continue;
        }
        if (first != none && !survey_.are_stacked(first, side)) return;
        first = side;
      }
      for (; left.starts[j] < junctions_.starts[j + 1]; ++left.starts[j])
        mark(left.items[left.starts[j]]);
    };
    for (const Index side : survey_.suspect_sides())
      if (twin_[side] == none && at_junction[side] == 0) mark(side);
    for (Index j = 0; j < junctions_.size(); ++j) inspect(j);
    const Lists items_of =
        group_by(count(sides), sheets_.capacity(), [&](Index item) { return sheet(sides[item]); });
    while (!pending.empty()) {
      const Index next = pending.back();
      pending.pop_back();
      for (const Index item : items_of[next]) inspect(junction_of[item]);
    }
    return tabulate<std::uint8_t>(count(sides), [&](Index i) { return dangles[sheet(sides[i])]; });
  }

  /// Pairs the sides of each sheet that passes the edge just once, and lists the others in
  /// `members_`. Returns how many more of those ascend than descend.
  std::ptrdiff_t pair_within_sheets(const Sides& sides) {
    members_.clear();
    for (const Index side : sides)
      members_.push_back({sheet(side), count(members_), side, ascends(side)});
    std::ranges::sort(members_, {}, [](const Member& m) { return std::pair(m.sheet, m.place); });
    for_each_run(members_, &Member::sheet, [&](std::span<Member> run) {
      if (run.size() == 2) try_pair(run[0].side, run[1].side);
    });
    std::erase_if(members_, [&](const Member& m) { return twin_[m.side] != none; });
    return 2 * std::ranges::count_if(members_, &Member::ascends) - std::ssize(members_);
  }

  void pair_if_balanced(const Sides& sides) {
    if (pair_within_sheets(sides) == 0) pair_around_edge();
  }

  /// Leaves out what one direction has too many of: backs of other faces, then the least sheets.
  void pair_opposites(const Sides& sides) {
    const std::ptrdiff_t extra = pair_within_sheets(sides);
    for (Member& member : members_)
      member.is_back =
          members_.size() <= 16 && std::ranges::any_of(members_, [&](const Member& other) {
            return other.ascends != member.ascends && survey_.are_stacked(member.side, other.side);
          });
    std::ranges::sort(members_, {}, [&](const Member& m) {
      return std::tuple(m.ascends == (extra > 0), m.is_back,
                        -static_cast<float>(sheets_.area(m.sheet)), m.sheet, m.side);
    });
    members_.resize(members_.size() - static_cast<std::size_t>(std::abs(extra)));
    pair_around_edge();
  }

  /// What is left between sheets that could close runs one way; one of them is wound wrongly.
  void pair_by_reversing(const Sides& sides) {
    for (std::size_t i = 0; i + 1 < sides.size(); ++i)
      if (try_pair(sides[i], sides[i + 1])) ++i;
  }

  /// Goes round the edge and matches the members like brackets: a descending side opens a wedge of
  /// solid and an ascending one closes it. Where faces touch, closing comes first.
  void pair_around_edge() {
    if (members_.empty()) return;
    const Soup& soup = survey_.soup;
    const Index first = members_[0].side;
    const Vec3 axis = soup.side_vector(first).normalized() * (survey_.ascends(first) ? 1.0 : -1.0);
    const Vec3 x = axis.unitOrthogonal();
    const Vec3 y = axis.cross(x);
    blades_.clear();
    for (const Member& member : members_) {
      const Index side = member.side;
      const Index face = faces_.face_of(side);
      const Vec3 inward = soup.area_vector(face).cross(soup.side_vector(side));
      const bool opens = !member.ascends;
      const int sign = opens ? 1 : -1;
      const double turns = (std::atan2(inward.dot(y), inward.dot(x)) + sign * touching_angle) /
                           (2 * std::numbers::pi);
      const auto label = [&](const Channel* c) { return c == nullptr ? 0 : c->rows[face]; };
      blades_.push_back({std::isfinite(turns) ? static_cast<float>(turns - std::floor(turns)) : 0,
                         {sign * std::int64_t{label(materials_)},
                          sign * std::int64_t{label(groups_)}, sign * std::int64_t{face}},
                         side,
                         opens});
    }
    std::ranges::sort(blades_, {}, [](const Blade& b) { return std::tie(b.angle, b.layer); });
    open_.clear();
    for (const bool first_lap : {true, false})
      for (const Blade& blade : blades_) {
        if (blade.opens && first_lap) open_.push_back(blade.side);
        if (!blade.opens && twin_[blade.side] == none && !open_.empty() &&
            try_pair(open_.back(), blade.side))
          open_.pop_back();
      }
  }

  const Survey& survey_;
  const Faces& faces_;
  const Lists& junctions_;
  Sheets& sheets_;
  std::vector<Index>& twin_;
  const Channel* materials_ = survey_.soup.attributes.find(channel::material, Domain::face);
  const Channel* groups_ = survey_.soup.attributes.find(channel::group, Domain::face);
  // Of the junction in hand. A two-sided model has one at every edge, so they are used again.
  std::vector<Member> members_;
  std::vector<Blade> blades_;
  Sides open_;
};

}  // namespace

void pair_at_junctions(const Survey& survey, const Lists& junctions, Sheets& sheets,
                       std::vector<Index>& twin) {
  if (!junctions.empty()) JunctionPairing(survey, junctions, sheets, twin).run();
}

}  // namespace hem
