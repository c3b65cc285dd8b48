#include "hem/core/io/3mf/paint.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace hem::three_mf {
namespace {

using Corners = std::array<Vec2, 3>;

constexpr int deepest_tree = 40;
constexpr int deepest_resampling = 9;

/// A triangle that has one paint all over, with the digits that say so.
struct Leaf {
  Corners corners;
  std::string_view digits;
};

/// The children of a node, in the order in which they are written.
std::vector<Corners> pieces(const Corners& whole, int halved_sides, int first) {
  const Vec2 &a = whole[first % 3], &b = whole[(first + 1) % 3], &c = whole[(first + 2) % 3];
  const Vec2 ab = (a + b) / 2, bc = (b + c) / 2, ca = (c + a) / 2;
  if (halved_sides == 1) return {{bc, c, a}, {a, b, bc}};
  if (halved_sides == 2) return {{b, c, ca}, {ab, b, ca}, {a, ab, ca}};
  return {{ab, bc, ca}, {bc, c, ca}, {ab, b, bc}, {a, ab, ca}};
}

class TreeReader {
 public:
  TreeReader(std::string_view digits, bool is_prusa) : rest_(digits), is_prusa_(is_prusa) {}

  /// Whether the digits are exactly one tree.
  bool run() { return read({Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)}, 0) && rest_.empty(); }

  std::vector<Leaf> leaves;
  int depth = 0;

 private:
  /// -1 if there is none.
  int digit() {
    int value = -1;
    if (rest_.empty()) return value;
    std::from_chars(rest_.begin(), rest_.begin() + 1, value, 16);
    rest_.remove_prefix(1);
    return value;
  }

  bool read(const Corners& corners, int level) {
    const std::string_view start = rest_;
    int code = digit();
    depth = std::max(depth, level);
    if (code < 0 || level > deepest_tree) return false;
    if (code % 4 != 0)
      return std::ranges::all_of(pieces(corners, code % 4, code / 4),
                                 [&](const Corners& piece) { return read(piece, level + 1); });
    if (code == 0xC) {  // the two families differ in how they go on for high numbers
      code = digit();
      if (is_prusa_ && code == 0xE) code = std::min(digit(), digit());
      while (!is_prusa_ && code == 0xF) code = digit();
    }
    leaves.push_back({corners, start.substr(0, start.size() - rest_.size())});
    return code >= 0;
  }

  std::string_view rest_;
  bool is_prusa_;
};

/// How far `points` reach in behind the sides of `triangle`; not positive if a side parts them.
double reach_into(const Corners& triangle, std::span<const Vec2> points) {
  double least = 1;
  for (int k = 0; k < 3; ++k) {
    const Vec2 side = triangle[(k + 1) % 3] - triangle[k];
    Vec2 inward = Vec2(-side.y(), side.x()).normalized();
    if (inward.dot(triangle[(k + 2) % 3] - triangle[k]) < 0) inward = -inward;
    double most = -1;
    for (const Vec2& point : points) most = std::max(most, inward.dot(point - triangle[k]));
    least = std::min(least, most);
  }
  return least;
}

double area_of(const Corners& t) {
  const Vec2 b = t[1] - t[0], c = t[2] - t[0];
  return std::abs(b.x() * c.y() - b.y() * c.x()) / 2;
}

std::string main_paint(const std::vector<Leaf>& leaves) {
  std::map<std::string_view, double> areas;
  for (const Leaf& leaf : leaves) areas[leaf.digits] += area_of(leaf.corners);
  return std::string(
      std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first);
}

/// The tree of a triangle over some leaves. It is quartered until it has one paint.
std::string resample(const Corners& corners, const std::vector<Leaf>& leaves, int levels) {
  std::vector<Leaf> under;
  std::ranges::copy_if(leaves, std::back_inserter(under), [&](const Leaf& leaf) {
    return std::min(reach_into(leaf.corners, corners), reach_into(corners, leaf.corners)) > 1e-9;
  });
  if (levels == 0 || std::ranges::all_of(
                         under, [&](const Leaf& leaf) { return leaf.digits == under[0].digits; })) {
    const Vec2 centre = (corners[0] + corners[1] + corners[2]) / 3;
    return std::string(std::ranges::max(under.empty() ? leaves : under, {}, [&](const Leaf& leaf) {
                         return reach_into(leaf.corners, {&centre, 1});
                       }).digits);
  }
  std::string tree = "3";
  for (const Corners& piece : pieces(corners, 3, 0)) tree += resample(piece, under, levels - 1);
  return tree;
}

}  // namespace

bool is_paint(std::string_view attribute) {
  return attribute.starts_with("slic3rpe:") || attribute.starts_with("paint_");
}

std::string moved_paint(std::string_view attribute, const std::string& paint,
                        const Corners& corners) {
  if (corners == Corners{Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)}) return paint;
  const std::string digits(paint.rbegin(), paint.rend());
  TreeReader tree(digits, attribute.starts_with("slic3rpe:"));
  if (!tree.run()) return paint;
  // The lid of a hole is no piece of the triangle that it takes after, and gets its main paint.
  const std::string moved =
      area_of(corners) < 1e-12
          ? main_paint(tree.leaves)
          : resample(corners, tree.leaves, std::min(tree.depth + 4, deepest_resampling));
  return {moved.rbegin(), moved.rend()};
}

}  // namespace hem::three_mf
