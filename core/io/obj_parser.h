#pragma once

// The statements of an OBJ file, parsed in pieces and in parallel.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "hem/core/soup/split.h"

namespace hem::obj {

/// What a corner can refer to, in the order of `v/vt/vn`.
enum Array : std::uint8_t { positions, uvs, normals };
using Counts = std::array<Index, 3>;

/// A statement that holds for the elements after it.
struct Directive {
  std::string_view keyword;
  std::string_view text;
  Section at;
};

/// What one piece of the file holds.
struct Piece {
  std::vector<Vec3> positions;
  std::vector<double> uvs, normals;  // three numbers each
  std::vector<double> colors;        // four numbers each,
  std::vector<Index> colored;        // for these vertices
  std::string polypaint;
  std::vector<Index> face_ends;
  std::array<std::vector<Index>, 3> corners;  // by table; may stop short where the rest are none
  Lists lines;
  std::vector<Index> points;
  std::vector<Directive> directives;
  std::vector<std::string> dropped;
  Index uv_width = 2;
  Index color_width = 3;
  std::array<std::int64_t, 3> highest{};  // a relative index counts as infinitely high

  Counts counts() const { return {count(positions), count(uvs) / 3, count(normals) / 3}; }
};

/// The pieces of a text, in order. Indices count from 0 in the whole file, and are in range.
std::vector<Piece> parse_pieces(std::string_view text);

}  // namespace hem::obj
